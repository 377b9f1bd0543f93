// Emits a set of host addresses, with which the registration code tells the
// first entry for an address from its repeats. Each object that uses a template
// or an inline variable has an entry for it, and linkers keep them all.

#ifndef OFFLOAD_RUNTIME_GLUE_ADDRESSSET_H
#define OFFLOAD_RUNTIME_GLUE_ADDRESSSET_H

#include "support/LLVM.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace offload {

/// Returns `i1 (ptr Address, i1 IsKernel)`, which adds to the set and says
/// whether that was new. A variable of no size passes for a kernel, and may be
/// at the next variable's address, so the two kinds are kept apart. The set has
/// room for at least \p Count, and once it is full everything else is new.
llvm::Function *emitAddressSet(llvm::Module &M, const Twine &Name,
                               uint64_t Count);

} // namespace offload

#endif
