// Plans the container of several linked device images.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_FATBINARY_H
#define OFFLOAD_DRIVER_PLAN_LINK_FATBINARY_H

#include "driver/plan/link/DeviceLink.h"

namespace offload {

/// Puts CUDA or HIP \p Images into the container that their runtime loads.
void planFatBinary(Planner &P, StringRef Unit, ArrayRef<LinkedImage> Images,
                   StringRef Output);

/// Passes --offload-compress on to the bundle step. \p IsLoaded says that the
/// runtime is to read the bundle, and not a link.
void addCompression(BundleStep &Bundle, Planner &P, bool IsLoaded);

} // namespace offload

#endif
