#include "wrapper/edit/ImplicitArguments.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsAMDGPU.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

/// The offsets in versions 4 and 5 of the three global offsets, the buffer for
/// calls to the host, the default queue, the completion action and the state
/// for several grids. Each has 8 bytes.
static constexpr std::pair<unsigned, unsigned> InBoth[] = {
    {0, 40}, {8, 48}, {16, 56}, {24, 80}, {32, 104}, {40, 112}, {48, 88}};
/// In version 5.
static constexpr unsigned BlockCounts = 0, BlockSizes = 12, Remainders = 18,
                          Dimensions = 64, FirstPointer = 72, Length = 256;
/// In HSA's dispatch packet.
static constexpr unsigned PacketSetup = 2, PacketBlockSizes = 4,
                          PacketGridSizes = 12;

static Value *makeCopy(Function &F, bool ToVersion4) {
  IRBuilder<> B(F.getContext());
  B.SetInsertPointPastAllocas(&F);
  AllocaInst *Copy = B.CreateAlloca(ArrayType::get(B.getInt64Ty(), Length / 8));
  auto Load = [&](unsigned Bits, Value *Block, unsigned Offset) {
    return B.CreateLoad(B.getIntNTy(Bits),
                        B.CreateConstGEP1_32(B.getInt8Ty(), Block, Offset));
  };
  auto Store = [&](unsigned Offset, Value *Field) {
    B.CreateStore(Field, B.CreateConstGEP1_32(B.getInt8Ty(), Copy, Offset));
  };
  Value *Real = B.CreateIntrinsic(Intrinsic::amdgcn_implicitarg_ptr, {});
  for (auto [In4, In5] : InBoth)
    Store(ToVersion4 ? In5 : In4, Load(64, Real, ToVersion4 ? In4 : In5));
  if (ToVersion4) {
    Value *Packet = B.CreateIntrinsic(Intrinsic::amdgcn_dispatch_ptr, {});
    Store(Dimensions, B.CreateAnd(Load(16, Packet, PacketSetup), 3));
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Value *Size = Load(16, Packet, PacketBlockSizes + 2 * Axis);
      Value *Wide = B.CreateZExt(Size, B.getInt32Ty());
      Value *Grid = Load(32, Packet, PacketGridSizes + 4 * Axis);
      Store(BlockCounts + 4 * Axis, B.CreateUDiv(Grid, Wide));
      Store(BlockSizes + 2 * Axis, Size);
      Store(Remainders + 2 * Axis,
            B.CreateTrunc(B.CreateURem(Grid, Wide), B.getInt16Ty()));
    }
  }
  return B.CreateAddrSpaceCast(Copy, B.getPtrTy());
}

static bool isMissingFromVersion4(const LoadInst &Load, const Value &Start) {
  APInt Offset(64, 0);
  return Load.getPointerOperand()->stripAndAccumulateConstantOffsets(
             Load.getDataLayout(), Offset, /*AllowNonInbounds=*/true) ==
             &Start &&
         Offset.uge(FirstPointer) &&
         !is_contained(make_second_range(InBoth), Offset.getZExtValue());
}

/// Adds the pointers that are computed from \p Start.
static Error followPointers(Instruction &Start, bool ToVersion4,
                            SetVector<Instruction *> &Pointers) {
  size_t Next = Pointers.size();
  for (Pointers.insert(&Start); Next < Pointers.size(); ++Next) {
    for (User *Each : Pointers[Next]->users()) {
      auto *Load = dyn_cast<LoadInst>(Each);
      if (isa<GetElementPtrInst, SelectInst, PHINode>(Each))
        Pointers.insert(cast<Instruction>(Each));
      else if (!Load)
        return createStringError("it hands on the address of a kernel's "
                                 "implicit arguments");
      else if (ToVersion4 && isMissingFromVersion4(*Load, Start))
        return createStringError("it needs an argument that version 4 lacks, "
                                 "such as the heap for malloc");
      else
        Load->setMetadata(LLVMContext::MD_invariant_load, nullptr);
    }
  }
  return Error::success();
}

/// The copy is in private memory, so the pointers to it must be generic.
static void makeGeneric(Instruction &Pointer) {
  auto *Generic = PointerType::get(Pointer.getContext(), 0);
  auto *Phi = dyn_cast<PHINode>(&Pointer);
  for (Use &Operand : Pointer.operands())
    if (Operand->getType()->isPointerTy() && Operand->getType() != Generic)
      Operand =
          IRBuilder<>(Phi ? Phi->getIncomingBlock(Operand)->getTerminator()
                          : &Pointer)
              .CreateAddrSpaceCast(Operand, Generic);
}

Error convertImplicitArguments(Module &M, bool ToVersion4) {
  SmallVector<Instruction *> Calls;
  if (Function *Intrinsic = Intrinsic::getDeclarationIfExists(
          &M, Intrinsic::amdgcn_implicitarg_ptr))
    for (User *Each : Intrinsic->users())
      Calls.push_back(cast<Instruction>(Each));
  SetVector<Instruction *> Pointers;
  for (Instruction *Call : Calls)
    if (Error E = followPointers(*Call, ToVersion4, Pointers))
      return E;
  for (Instruction *Each : Pointers)
    Each->mutateType(PointerType::get(M.getContext(), 0));
  for (Instruction *Call : Calls) {
    Pointers.remove(Call);
    Call->replaceAllUsesWith(makeCopy(*Call->getFunction(), ToVersion4));
    Call->eraseFromParent();
  }
  for (Instruction *Each : Pointers)
    makeGeneric(*Each);
  // The link works out afresh what each function does without.
  for (Function &F : M)
    for (Attribute Each : F.getAttributes().getFnAttrs())
      if (Each.isStringAttribute() &&
          Each.getKindAsString().starts_with("amdgpu-no-"))
        F.removeFnAttr(Each.getKindAsString());
  return Error::success();
}

} // namespace offload
