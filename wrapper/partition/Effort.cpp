#include "wrapper/partition/Effort.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace offload {

/// The number of turns is not known before optimization, so these are typical.
static uint64_t timesUnrolled(const Loop *Innermost) {
  constexpr uint64_t OneLoop = 4, Nest = 16;
  uint64_t Times = 1;
  for (const Loop *Each = Innermost; Each; Each = Each->getParentLoop())
    if (hasUnrollTransformation(Each) == TM_ForcedByUser)
      Times = std::min(Times * OneLoop, Nest);
  return Times;
}

uint64_t EffortEstimate::of(const Instruction &Step) {
  if (isa<AllocaInst, AddrSpaceCastInst, GetElementPtrInst, ReturnInst,
          LifetimeIntrinsic>(Step))
    return 0;
  if (const Value *Address = getLoadStorePointerOperand(&Step))
    return !isa<AllocaInst>(getUnderlyingObject(Address));
  if (Step.getNumOperands() == 1 && isa<BasicBlock>(Step.getOperand(0)))
    return 0; // A jump.
  const auto *Call = dyn_cast<CallBase>(&Step);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? of(*Callee) : 1;
}

uint64_t EffortEstimate::of(Function &F) {
  // The entry ends a recursion.
  if (auto [Entry, IsNew] = Known.try_emplace(&F, 1); !IsNew)
    return Entry->second;
  LoopInfo Loops;
  if (any_of(F, [](const BasicBlock &Block) {
        return Block.getTerminator()->hasMetadata(LLVMContext::MD_loop);
      }))
    Loops.analyze(DominatorTree(F));
  uint64_t Sum = 0;
  for (const BasicBlock &Block : F) {
    uint64_t Times = timesUnrolled(Loops.getLoopFor(&Block));
    for (const Instruction &Step : Block)
      Sum = std::min<uint64_t>(Sum + Times * of(Step), UINT32_MAX);
  }
  return Known[&F] = Sum;
}

} // namespace offload
