// Runs the device link of a split program's parts. Unless that succeeds in
// silence, the whole program is linked in its place, and has the last word.

#ifndef OFFLOAD_DRIVER_REUSE_PARTSLINK_H
#define OFFLOAD_DRIVER_REUSE_PARTSLINK_H

#include "driver/reuse/Reuse.h"

namespace offload {

/// Returns the exit status, or nothing if \p Link is still to be run like any
/// other job.
std::optional<int> linkParts(const Run &Link);

} // namespace offload

#endif
