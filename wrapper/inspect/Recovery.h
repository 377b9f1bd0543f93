// LLVM trusts the bitcode that it reads, and the objects that it copies or
// archives. This turns what a damaged one makes it do into an error.

#ifndef OFFLOAD_WRAPPER_INSPECT_RECOVERY_H
#define OFFLOAD_WRAPPER_INSPECT_RECOVERY_H

#include "support/LLVM.h"

namespace offload {

/// Call it once, before guarded().
void enableRecovery();

/// Gives an error in place of a crash or an exit. If there is bitcode among the
/// \p Inputs of \p Read, it also gets memory only in proportion to them.
Error guarded(ArrayRef<StringRef> Inputs, llvm::function_ref<Error()> Read);

} // namespace offload

#endif
