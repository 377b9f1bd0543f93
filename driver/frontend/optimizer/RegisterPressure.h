// An estimate of the registers that ptxas will need for a function.

#ifndef OFFLOAD_DRIVER_FRONTEND_OPTIMIZER_REGISTERPRESSURE_H
#define OFFLOAD_DRIVER_FRONTEND_OPTIMIZER_REGISTERPRESSURE_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Function.h"

namespace offload {

/// ptxas reads such a value from constant memory wherever it needs it.
bool isConstantToPtxas(const llvm::Value *Each);

/// Of 32 bits each. A predicate takes none.
unsigned registersOf(const llvm::Instruction &Each);

/// Where the value of \p Operand has to be in a register.
llvm::Instruction *placeOf(const llvm::Use &Operand);

/// What the function's launch bounds leave to each thread.
unsigned registerLimit(const llvm::Function &F);

struct RegisterPressure {
  explicit RegisterPressure(llvm::Function &F);

  unsigned Peak = 0;
  /// The values that are live on entry to a block that comes near the peak.
  llvm::SetVector<llvm::Instruction *> Crowding;
};

} // namespace offload

#endif
