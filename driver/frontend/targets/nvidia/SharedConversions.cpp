// Code may move a pointer to before its shared array, in order to use a global
// index with it. LLVM does that arithmetic in the shared space and converts the
// result, but from sm_90 on, the conversion drops the sign.

#include "driver/frontend/targets/nvidia/BackendRepairs.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace offload {

bool isAfterItsVariable(const Value *Address, const DataLayout &Layout) {
  while (const auto *Step = dyn_cast<GEPOperator>(Address)) {
    if (!all_of(Step->indices(), [&](const Value *Index) {
          return isKnownNonNegative(Index, Layout);
        }))
      return false;
    Address = Step->getPointerOperand();
  }
  return isa<GlobalVariable>(Address);
}

/// An address that is accessed as it is must be a valid one.
static bool isOnlyAccessed(const Instruction &Address) {
  return all_of(Address.users(), [&](const User *Each) {
    const auto *Call = dyn_cast<CallBase>(Each);
    return Call ? Call->isInlineAsm() || Call->getIntrinsicID()
                : getLoadStorePointerOperand(Each) == &Address;
  });
}

bool convertBeforeOffsets(Function &F) {
  bool Changed = false;
  for (Instruction &Each : make_early_inc_range(instructions(F))) {
    auto *Old = dyn_cast<AddrSpaceCastInst>(&Each);
    if (!Old || Old->getSrcAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED ||
        Old->getDestAddressSpace() != NVPTXAS::ADDRESS_SPACE_GENERIC ||
        !isa<GEPOperator>(Old->getOperand(0)) || isOnlyAccessed(*Old) ||
        isAfterItsVariable(Old->getOperand(0), F.getDataLayout()))
      continue;
    SmallVector<GEPOperator *> Steps;
    Value *Address = Old->getOperand(0);
    for (; isa<GEPOperator>(Address);
         Address = Steps.back()->getPointerOperand())
      Steps.push_back(cast<GEPOperator>(Address));
    IRBuilder<> B(Old);
    Address = B.Insert(new AddrSpaceCastInst(Address, Old->getType()));
    for (GEPOperator *Step : reverse(Steps))
      Address = B.CreateGEP(Step->getSourceElementType(), Address,
                            SmallVector<Value *>(Step->indices()));
    Old->replaceAllUsesWith(Address);
    Old->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

} // namespace offload
