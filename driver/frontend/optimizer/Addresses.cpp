// LLVM turns p[a + b] into (p + a)[b], in the hope of sharing the first half.
// Where nothing does, that costs a GPU a 64-bit shift for each term.

#include "driver/frontend/optimizer/Passes.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;

namespace offload {

/// The size of an element, if \p Address is that of p[i] for a 64-bit variable.
static uint64_t strideOf(const Value &Address) {
  const auto *Element = dyn_cast<GetElementPtrInst>(&Address);
  if (!Element || Element->getNumIndices() != 1 ||
      Element->hasAllConstantIndices() ||
      !Element->getOperand(1)->getType()->isIntegerTy(64) ||
      !Element->getType()->isPointerTy())
    return 0;
  return Element->getDataLayout().getTypeAllocSize(
      Element->getSourceElementType());
}

bool mergeIndices(Function &F, FunctionAnalysisManager &Analyses) {
  LoopInfo &Loops = Analyses.getResult<LoopAnalysis>(F);
  bool Changed = false;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &Each : *Block) {
      if (strideOf(Each) <= 1 ||
          strideOf(*Each.getOperand(0)) != strideOf(Each))
        continue;
      auto &Outer = cast<GetElementPtrInst>(Each);
      auto &Inner = *cast<GetElementPtrInst>(Outer.getPointerOperand());
      Value *Index = Outer.getOperand(1);
      // A 32-bit index is widened, scaled and added in one instruction.
      if (!Inner.hasOneUse() || isa<SExtInst, ZExtInst>(Index) ||
          Loops.getLoopFor(Inner.getParent()) != Loops.getLoopFor(Block))
        continue;
      Outer.setOperand(0, Inner.getPointerOperand());
      Outer.setOperand(
          1, IRBuilder<>(&Outer).CreateAdd(Inner.getOperand(1), Index));
      Outer.setNoWrapFlags(
          Outer.getNoWrapFlags().intersectForOffsetAdd(Inner.getNoWrapFlags()));
      Inner.eraseFromParent();
      Changed = true;
    }
  return Changed;
}

} // namespace offload
