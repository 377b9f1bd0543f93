// LLVM works out the state space of plain loads and stores, but not of wmma's.
// From shared memory, ptxas then makes four generic loads in place of one LDSM.

#include "driver/frontend/targets/nvidia/BackendRepairs.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;

namespace offload {

static unsigned spaceOfObject(const Value *Object) {
  const auto *Parameter = dyn_cast<Argument>(Object);
  // The host can only give a kernel pointers to global memory.
  if (Parameter && !Parameter->hasByValAttr() &&
      Parameter->getParent()->getCallingConv() == CallingConv::PTX_Kernel)
    return ADDRESS_SPACE_GLOBAL;
  return Object->getType()->getPointerAddressSpace();
}

static unsigned spaceOf(const Value *Address) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, /*MaxLookup=*/0);
  return !Objects.empty() && all_equal(map_range(Objects, spaceOfObject))
             ? spaceOfObject(Objects.front())
             : ADDRESS_SPACE_GENERIC;
}

bool giveMatricesTheirSpaces(Function &F) {
  bool Changed = false;
  for (Instruction &Each : instructions(F)) {
    auto *Call = dyn_cast<IntrinsicInst>(&Each);
    // Those that access memory have the address first.
    if (!Call ||
        !Call->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma.") ||
        Call->getArgOperand(0)->getType() !=
            PointerType::getUnqual(F.getContext()))
      continue;
    unsigned Space = spaceOf(Call->getArgOperand(0));
    if (Space != ADDRESS_SPACE_GLOBAL && Space != ADDRESS_SPACE_SHARED)
      continue;
    Type *Pointer = PointerType::get(F.getContext(), Space);
    Call->setArgOperand(0, IRBuilder<>(Call).CreateAddrSpaceCast(
                               Call->getArgOperand(0), Pointer));
    Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        F.getParent(), Call->getIntrinsicID(), Pointer));
    Changed = true;
  }
  return Changed;
}

} // namespace offload
