// Has a host module register each of the fat binaries that it embeds.

#ifndef OFFLOAD_DRIVER_FRONTEND_TARGETS_NVIDIA_GROUPREGISTRATION_H
#define OFFLOAD_DRIVER_FRONTEND_TARGETS_NVIDIA_GROUPREGISTRATION_H

#include "support/LLVM.h"
#include "llvm/IR/Module.h"

namespace offload {

/// Clang takes its device code for one fat binary. If that is several, or their
/// stub, each later one gets a wrapper and a handle of its own, and its kernels
/// are registered with that handle.
void registerKernelGroups(llvm::Module &M);

} // namespace offload

#endif
