// Besides the stubs for the other side, this takes back what Clang tells LLVM
// that a program never does, where nvcc's code gives it a meaning.

#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/targets/nvidia/BackendRepairs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace offload {

static void defineOtherSide(Function &F) {
  F.removeFnAttr(OtherSideAttribute);
  F.removeFnAttr(Attribute::Memory);
  F.removeFnAttr(Attribute::WillReturn);
  F.setSubprogram(nullptr);
  F.setLinkage(F.hasFnAttribute(ExportedAttribute)
                   ? GlobalValue::WeakAnyLinkage
                   : GlobalValue::InternalLinkage);
  F.removeFnAttr(ExportedAttribute);
  IRBuilder<> B(BasicBlock::Create(F.getContext(), "", &F));
  B.CreateIntrinsic(Intrinsic::trap, {});
  B.CreateUnreachable();
}

/// The GPU's conversion saturates, and makes 0 of a NaN. nvcc converts to 32
/// bits for the narrower types too.
static Value *saturate(IRBuilder<> &B, IntrinsicInst &Cast) {
  static constexpr Intrinsic::ID Conversions[2][2][2] = {
      {{Intrinsic::nvvm_f2ui_rz, Intrinsic::nvvm_f2i_rz},
       {Intrinsic::nvvm_f2ull_rz, Intrinsic::nvvm_f2ll_rz}},
      {{Intrinsic::nvvm_d2ui_rz, Intrinsic::nvvm_d2i_rz},
       {Intrinsic::nvvm_d2ull_rz, Intrinsic::nvvm_d2ll_rz}}};
  Value *Number = Cast.getOperand(0);
  Type *From = Number->getType(), *To = Cast.getType();
  if (!To->isIntegerTy() || To->getIntegerBitWidth() > 64 ||
      From->getPrimitiveSizeInBits() > 64)
    return nullptr;
  if (From->is16bitFPTy())
    Number = B.CreateFPExt(Number, B.getFloatTy());
  return B.CreateTrunc(
      B.CreateIntrinsic(
          Conversions[From->isDoubleTy()][To->getIntegerBitWidth() > 32]
                     [Cast.getIntrinsicID() == Intrinsic::fptosi_sat],
          {Number}),
      To);
}

/// GCC saturates a constant that is out of range, as in int(INFINITY), and
/// leaves any other number to the processor.
static void saturateOnlyConstants(Module &M) {
  for (Function &F : M) {
    bool IsSigned = F.getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!IsSigned && F.getIntrinsicID() != Intrinsic::fptoui_sat)
      continue;
    for (User *Each : make_early_inc_range(F.users())) {
      auto *Call = cast<CallInst>(Each);
      IRBuilder<> B(Call);
      Value *New = ConstantFoldInstruction(Call, M.getDataLayout());
      if (!New)
        New = B.CreateFreeze(
            B.CreateCast(IsSigned ? Instruction::FPToSI : Instruction::FPToUI,
                         Call->getArgOperand(0), Call->getType()));
      Call->replaceAllUsesWith(New);
      Call->eraseFromParent();
    }
  }
}

/// Pastes the text of each operand that had the constraint "C" in the source.
static Value *pasteText(IRBuilder<> &B, CallInst &Call, const InlineAsm &Old) {
  SmallVector<StringRef> Constraints(split(Old.getConstraintString(), ','));
  SmallVector<Value *> Arguments(Call.args());
  AttributeList Attributes = Call.getAttributes();
  std::string Text = Old.getAsmString().str();
  unsigned Index = 0;
  for (auto [Number, Constraint] : enumerate(Constraints)) {
    if (StringRef Pasted; Constraint.ltrim('*') == "X" &&
                          getConstantStringInfo(Arguments[Index], Pasted)) {
      std::string Operand = "$" + utostr(Number);
      for (size_t At = 0; (At = Text.find(Operand, At)) != std::string::npos;)
        if (isDigit(Text[At + Operand.size()]))
          ++At;
        else
          Text.replace(At, Operand.size(), Pasted);
      Constraint = "n";
      Arguments[Index] = B.getInt32(0);
      Attributes = Attributes.removeParamAttributes(B.getContext(), Index);
    }
    Index += Constraint.starts_with("=*") ||
             (!Constraint.starts_with("=") && !Constraint.starts_with("~"));
  }
  auto Types = to_vector(map_range(Arguments, std::mem_fn(&Value::getType)));
  CallInst *New = B.CreateCall(
      InlineAsm::get(FunctionType::get(Call.getType(), Types, false), Text,
                     join(Constraints, ","), Old.hasSideEffects()),
      Arguments);
  New->setAttributes(Attributes);
  New->copyMetadata(Call);
  return New;
}

/// Null if \p Old already means what it does with nvcc.
static Value *replacementFor(Instruction &Old) {
  IRBuilder<> B(&Old);
  // Clang writes these for -fno-strict-float-cast-overflow.
  if (auto *Cast = dyn_cast<IntrinsicInst>(&Old);
      Cast && is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
                           Cast->getIntrinsicID()))
    return saturate(B, *Cast);
  if (auto *Call = dyn_cast<CallInst>(&Old))
    if (auto *Text = dyn_cast<InlineAsm>(Call->getCalledOperand());
        Text && Text->getConstraintString().contains('X'))
      return pasteText(B, *Call, *Text);
  // A bool is true if any bit of its byte is set, as after a memset.
  if (auto *Load = isa<TruncInst>(Old) && Old.getType()->isIntegerTy(1)
                       ? dyn_cast<LoadInst>(Old.getOperand(0))
                       : nullptr;
      Load && Load->getType()->isIntegerTy(8)) {
    Load->setMetadata(LLVMContext::MD_range, nullptr);
    return B.CreateIsNotNull(Load);
  }
  return nullptr;
}

/// A reference may be null, or lie past the end of an array, until it is read.
template <class FunctionOrCall>
static void distrustReferences(FunctionOrCall &Site) {
  AttributeMask Promises;
  Promises.addAttribute(Attribute::NonNull)
      .addAttribute(Attribute::Dereferenceable)
      .addAttribute(Attribute::DereferenceableOrNull);
  Site.removeRetAttrs(Promises);
  for (unsigned Index = 0; Index < Site.arg_size(); ++Index)
    Site.removeParamAttrs(Index, Promises);
}

void applyNvccDialect(Module &M) {
  for (Function &F : M)
    if (F.hasFnAttribute(OtherSideAttribute))
      defineOtherSide(F);
  if (!M.getTargetTriple().isGPU())
    return saturateOnlyConstants(M);
  lowerIndexVariables(M);
  lowerTextureCalls(M);
  // Code casts dynamic shared memory to vectors, whatever its declared type.
  for (GlobalVariable &Each : M.globals())
    if (Each.isDeclaration() &&
        Each.getAddressSpace() == NVPTXAS::ADDRESS_SPACE_SHARED &&
        M.getDataLayout().getTypeAllocSize(Each.getValueType()).isZero())
      Each.setAlignment(std::max(Each.getAlign().valueOrOne(), Align(16)));
  for (Function &F : M) {
    if (!F.isIntrinsic())
      distrustReferences(F);
    if (!F.isDeclaration()) {
      F.addFnAttr(FusesOnlySums);
      // LLVM would change the sign bit of a float's bits with an instruction
      // for floats, which flushes subnormals and loses a NaN's payload.
      F.addFnAttr(Attribute::NoImplicitFloat);
    }
    for (Instruction &Each : make_early_inc_range(instructions(F))) {
      if (auto *Call = dyn_cast<CallBase>(&Each))
        distrustReferences(*Call);
      // An unsigned index may stand for a negative one.
      if (auto *Address = dyn_cast<GetElementPtrInst>(&Each);
          Address && !Address->hasAllConstantIndices())
        Address->setNoWrapFlags(
            Address->getNoWrapFlags().withoutNoUnsignedWrap());
      if (isa<LoadInst>(Each))
        Each.setMetadata(LLVMContext::MD_nonnull, nullptr);
      if (Value *New = replacementFor(Each)) {
        Each.replaceAllUsesWith(New);
        Each.eraseFromParent();
      }
    }
    keepMemoryOrder(F);
  }
}

} // namespace offload
