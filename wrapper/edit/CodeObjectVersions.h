// AMD code records a code object version, and LLVM will not link two that
// differ. Each ROCm needs its own, so a link can have several.

#ifndef OFFLOAD_WRAPPER_EDIT_CODEOBJECTVERSIONS_H
#define OFFLOAD_WRAPPER_EDIT_CODEOBJECTVERSIONS_H

#include "wrapper/select/MemberSelection.h"

namespace offload {

/// If the inputs of \p Device differ, gives its bitcode the version of its
/// machine code, or else the oldest of them that its targets allow.
Error reconcileCodeObjectVersions(LinkContext &Link, DeviceLink &Device);

} // namespace offload

#endif
