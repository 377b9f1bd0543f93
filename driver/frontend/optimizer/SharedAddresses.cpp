// An address in shared memory has 32 bits, and LLVM computes it in 64. ptxas
// drops the upper half, but by then it has missed its scaled addressing modes.
// (LLVM 22's own short pointers crash its code generator.)

#include "driver/frontend/optimizer/Passes.h"
#include "driver/frontend/targets/nvidia/BackendRepairs.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace offload {

static bool isSharedAddress(const Value &Each) {
  return Each.getType()->isPointerTy() &&
         Each.getType()->getPointerAddressSpace() ==
             NVPTXAS::ADDRESS_SPACE_SHARED;
}

/// The low 32 bits of an address or an index.
static Value *lowBits(IRBuilder<> &B, Value *Wide) {
  using namespace PatternMatch;
  if (Value *Narrow = nullptr;
      match(Wide, m_CombineOr(m_IntToPtr(m_SExt(m_Value(Narrow))),
                              m_ZExtOrSExt(m_Value(Narrow)))) &&
      Narrow->getType()->isIntegerTy(32))
    return Narrow;
  // As an instruction, since PTX has no constants of this kind.
  if (Wide->getType()->isPointerTy())
    return B.Insert(new PtrToIntInst(Wide, B.getInt32Ty()));
  return B.CreateSExtOrTrunc(Wide, B.getInt32Ty());
}

/// Null if the offset is a constant, which goes into the instruction.
static Value *narrowSum(IRBuilder<> &B, GetElementPtrInst &Old) {
  SmallMapVector<Value *, APInt, 4> Terms;
  APInt Offset(64, 0);
  if (!Old.collectOffset(Old.getDataLayout(), 64, Terms, Offset) ||
      Terms.empty())
    return nullptr;
  Value *Sum = lowBits(B, Old.getPointerOperand());
  for (const auto &[Index, Scale] : Terms)
    Sum = B.CreateAdd(
        Sum, B.CreateMul(lowBits(B, Index), B.getInt(Scale.trunc(32))));
  return Offset.isZero() ? Sum : B.CreateAdd(Sum, B.getInt(Offset.trunc(32)));
}

/// Inline PTX often takes a generic address. LLVM converts each one by itself,
/// where neighbours can share a conversion.
static bool shareConversions(BasicBlock &Block) {
  const DataLayout &Layout = Block.getDataLayout();
  DenseMap<Value *, Value *> Generic;
  for (Instruction &Old : make_early_inc_range(Block)) {
    auto *Address = isa<AddrSpaceCastInst>(Old)
                        ? dyn_cast<GetElementPtrInst>(Old.getOperand(0))
                        : nullptr;
    APInt Offset(64, 0);
    if (!Address || !isSharedAddress(*Address) ||
        Old.getType()->getPointerAddressSpace() !=
            NVPTXAS::ADDRESS_SPACE_GENERIC ||
        !Address->accumulateConstantOffset(Layout, Offset) ||
        !isAfterItsVariable(Address, Layout))
      continue;
    IRBuilder<> B(&Old);
    Value *Base = Address->getPointerOperand(), *&Converted = Generic[Base];
    if (!Converted)
      Converted = B.CreateAddrSpaceCast(Base, Old.getType());
    Old.replaceAllUsesWith(B.Insert(
        GetElementPtrInst::Create(B.getInt8Ty(), Converted, B.getInt(Offset))));
    Old.eraseFromParent();
  }
  return !Generic.empty();
}

bool narrowSharedAddresses(Function &F) {
  bool Changed = false;
  for (BasicBlock &Block : F)
    Changed |= shareConversions(Block);
  SmallVector<WeakTrackingVH> Replaced;
  for (BasicBlock *Block : ReversePostOrderTraversal<Function *>(&F))
    for (Instruction &Each : *Block) {
      auto *Old = dyn_cast<GetElementPtrInst>(&Each);
      IRBuilder<> B(&Each);
      Value *Sum = Old && isSharedAddress(*Old) ? narrowSum(B, *Old) : nullptr;
      if (!Sum)
        continue;
      // It is negative in p[i + 1] if i is -1.
      Old->replaceAllUsesWith(
          B.CreateIntToPtr(B.CreateSExt(Sum, B.getInt64Ty()), Old->getType()));
      Replaced.emplace_back(Old);
    }
  Changed |= !Replaced.empty();
  RecursivelyDeleteTriviallyDeadInstructions(Replaced);
  return Changed;
}

} // namespace offload
