// Adds CUDA's device runtime to a link whose kernels call it, as those that
// launch kernels do.

#ifndef OFFLOAD_WRAPPER_SELECT_DEVICERUNTIME_H
#define OFFLOAD_WRAPPER_SELECT_DEVICERUNTIME_H

#include "wrapper/select/MemberSelection.h"

namespace offload {

/// \p Archive is the toolkit's libcudadevrt.a. If the runtime is added, the
/// host link must take Link.Inputs.DeviceRuntime too.
Error addDeviceRuntime(LinkContext &Link, Selection &Chosen, StringRef Archive);

} // namespace offload

#endif
