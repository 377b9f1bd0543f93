// A load of memory that the kernel never writes can use the read-only cache,
// and ptxas may move it above any store.

#include "driver/frontend/optimizer/Passes.h"
#include "driver/frontend/repairs/RestrictedPointers.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace offload {

static bool pointsOnlyAt(const Value *Address,
                         function_ref<bool(const Value &)> Matches) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, /*MaxLookup=*/0);
  return all_of(Objects, [&](const Value *Each) { return Matches(*Each); });
}

static bool isRestricted(const Value &Object) {
  const auto *Parameter = dyn_cast<Argument>(&Object);
  return Parameter && Parameter->hasNoAliasAttr();
}

/// Whether \p Each leaves alone all global memory but that of restricted
/// parameters, and waits for nobody else's writes.
static bool writesOnlyRestricted(const Instruction &Each) {
  const auto *Store = dyn_cast<StoreInst>(&Each);
  if (Store && Store->isSimple())
    return pointsOnlyAt(Store->getPointerOperand(), [](const Value &Object) {
      return isRestricted(Object) || isa<AllocaInst>(Object) ||
             Object.getType()->getPointerAddressSpace() ==
                 NVPTXAS::ADDRESS_SPACE_SHARED;
    });
  return !Each.mayWriteToMemory() ||
         isa<AssumeInst, NoAliasScopeDeclInst, LifetimeIntrinsic>(Each);
}

bool markReadOnlyParameters(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (Argument &Each : F.args()) {
    if (!Each.hasByValAttr() || Each.hasNoAliasAttr() || !isOnlyRead(Each))
      continue;
    Each.addAttr(Attribute::NoAlias);
    if (!Each.onlyReadsMemory()) {
      Each.removeAttr(Attribute::WriteOnly);
      Each.addAttr(Attribute::ReadOnly);
    }
    Changed = true;
  }
  return Changed;
}

bool markReadOnlyLoads(Function &F, FunctionAnalysisManager &) {
  if (!F.hasKernelCallingConv())
    return false;
  bool WritesOnlyRestricted = all_of(instructions(F), writesOnlyRestricted);
  SmallPtrSet<const Value *, 8> ReadOnly;
  for (Argument &Each : F.args())
    if (Each.getType()->isPointerTy() && !Each.hasByValAttr() &&
        (isRestricted(Each) ? isOnlyRead(Each) : WritesOnlyRestricted))
      ReadOnly.insert(&Each);
  if (ReadOnly.empty())
    return false;
  bool Changed = false;
  for (Instruction &Each : instructions(F))
    if (auto *Load = dyn_cast<LoadInst>(&Each);
        Load && Load->isSimple() &&
        pointsOnlyAt(Load->getPointerOperand(), [&](const Value &Object) {
          return ReadOnly.contains(&Object);
        })) {
      Load->setMetadata(LLVMContext::MD_invariant_load,
                        MDNode::get(F.getContext(), {}));
      Changed = true;
    }
  return Changed;
}

} // namespace offload
