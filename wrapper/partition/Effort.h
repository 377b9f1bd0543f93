// Estimates how long the backend takes over a function, from its code before
// optimization. The unit is an instruction that is likely to survive.

#ifndef OFFLOAD_WRAPPER_PARTITION_EFFORT_H
#define OFFLOAD_WRAPPER_PARTITION_EFFORT_H

#include "llvm/ADT/DenseMap.h"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace offload {

class EffortEstimate {
public:
  /// With its calls inlined, and with the loops unrolled that ask for it.
  uint64_t of(llvm::Function &F);

private:
  uint64_t of(const llvm::Instruction &Step);

  llvm::DenseMap<const llvm::Function *, uint64_t> Known;
};

} // namespace offload

#endif
