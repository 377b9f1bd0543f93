// OpenMP's runtime for GPUs, which few packages of LLVM have.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_OPENMPRUNTIME_H
#define OFFLOAD_DRIVER_TOOLCHAIN_OPENMPRUNTIME_H

#include "support/LLVM.h"

namespace offload {

/// The path of libompdevice.a for \p Triple, or empty. \p Folders come before
/// the usual places.
std::string findOpenMPRuntime(StringRef Triple,
                              ArrayRef<std::string> Folders = {});

/// How to get one.
std::string openMPRuntimeCure();

/// Builds it for both vendors from LLVM's source tree or tarball. If \p Folder
/// is empty, it goes to the user's own place.
Error buildOpenMPRuntime(StringRef Source, StringRef Folder);

} // namespace offload

#endif
