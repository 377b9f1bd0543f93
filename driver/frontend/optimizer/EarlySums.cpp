// LLVM moves the terms of an address down to the access. If long code lies in
// between, each term holds its registers all the way, where one sum would do.

#include "driver/frontend/optimizer/Passes.h"
#include "driver/frontend/optimizer/RegisterPressure.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace offload {

/// A constant offset is none, since it goes into the access.
static bool isIndexArithmetic(const Instruction &Each) {
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&Each);
      Address && Address->hasAllConstantIndices())
    return false;
  return Each.getType()->isIntOrPtrTy() && !Each.isIntDivRem() &&
         isa<BinaryOperator, GetElementPtrInst>(Each);
}

/// The block in which all operands of \p Each are at hand, if they then have no
/// other use and have no fewer registers than their result.
static BasicBlock *earliestBlock(Instruction &Each,
                                 const DominatorTree &Blocks) {
  BasicBlock *Earliest = nullptr;
  SmallSetVector<Instruction *, 2> Operands;
  for (Value *Operand : Each.operands())
    if (!isConstantToPtxas(Operand))
      Operands.insert(cast<Instruction>(Operand));
  for (Instruction *Operand : Operands)
    if (!Earliest || Blocks.dominates(Earliest, Operand->getParent()))
      Earliest = Operand->getParent();
  unsigned Freed = 0;
  for (Instruction *Operand : Operands)
    if (all_of(Operand->uses(), [&](const Use &Other) {
          return Other.getUser() == &Each ||
                 Blocks.dominates(placeOf(Other)->getParent(), Earliest);
        }))
      Freed += registersOf(*Operand);
  bool HasAll =
      Earliest && all_of(Each.operands(), [&](const Use &Operand) {
        return Blocks.dominates(Operand.get(), Earliest->getTerminator());
      });
  return HasAll && Freed >= registersOf(Each) ? Earliest : nullptr;
}

bool hoistSums(Function &F) {
  DominatorTree Blocks(F);
  PostDominatorTree Exits(F);
  LoopInfo Loops(Blocks);
  bool Changed = false;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &Each : make_early_inc_range(*Block)) {
      BasicBlock *Earliest =
          isIndexArithmetic(Each) ? earliestBlock(Each, Blocks) : nullptr;
      if (!Earliest || Earliest == Block || !Exits.dominates(Block, Earliest) ||
          Loops.getLoopFor(Earliest) != Loops.getLoopFor(Block))
        continue;
      Each.moveBefore(Earliest->getTerminator()->getIterator());
      Changed = true;
    }
  return Changed;
}

} // namespace offload
