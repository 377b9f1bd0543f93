// Marks the constants of which each group of kernels may have its own copy.

#ifndef OFFLOAD_DRIVER_FRONTEND_TARGETS_NVIDIA_COPIEDCONSTANTS_H
#define OFFLOAD_DRIVER_FRONTEND_TARGETS_NVIDIA_COPIEDCONSTANTS_H

#include "llvm/IR/Module.h"

namespace offload {

/// Names a constant after its content, with the CopiedPrefix, if the optimized
/// code of \p M only reads it. Says whether there was one.
bool markCopiedConstants(llvm::Module &M);

} // namespace offload

#endif
