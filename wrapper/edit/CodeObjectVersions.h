// AMD bitcode records a code object version, and LLVM will not link two that
// differ. Version 6, Clang's default, only adds generic targets to version 5,
// which an older ROCm needs, so a link can have both.

#ifndef OFFLOAD_WRAPPER_EDIT_CODEOBJECTVERSIONS_H
#define OFFLOAD_WRAPPER_EDIT_CODEOBJECTVERSIONS_H

#include "wrapper/select/MemberSelection.h"

namespace offload {

/// If \p Device has inputs of both versions, gives them all the older one that
/// its targets allow.
Error reconcileCodeObjectVersions(LinkContext &Link, DeviceLink &Device);

} // namespace offload

#endif
