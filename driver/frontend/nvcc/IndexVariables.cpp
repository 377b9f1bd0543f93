#include "driver/frontend/nvcc/NvccCode.h"
#include "wrapper/edit/HostReferences.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"

using namespace llvm;

namespace offload {

namespace {

struct IndexVariable {
  StringRef Name;
  /// One for each member.
  SmallVector<Intrinsic::ID, 3> Registers;
};

} // namespace

/// Replaces the loads of whole members through \p Address, which is \p Offset
/// bytes into the variable. Says whether it had no other use.
static bool replaceLoads(Value &Address, int64_t Offset,
                         const IndexVariable &Variable) {
  for (User *Each : make_early_inc_range(Address.users())) {
    auto *Use = dyn_cast<Instruction>(Each);
    auto *Member = dyn_cast_or_null<GetElementPtrInst>(Use);
    APInt Step(64, 0);
    if (isa_and_nonnull<LoadInst>(Use) && Use->getType()->isIntegerTy(32) &&
        Offset % 4 == 0 && size_t(Offset / 4) < Variable.Registers.size())
      Use->replaceAllUsesWith(
          IRBuilder<>(Use).CreateIntrinsic(Variable.Registers[Offset / 4], {}));
    else if (!(isa_and_nonnull<AddrSpaceCastInst>(Use) ||
               (Member && Member->accumulateConstantOffset(
                              Member->getDataLayout(), Step))) ||
             !replaceLoads(*Use, Offset + Step.getSExtValue(), Variable))
      continue;
    Use->eraseFromParent();
  }
  return Address.use_empty();
}

/// Whether a pointer that is made from \p Address is returned or stored.
static bool mayOutliveFunction(const Value &Address) {
  return any_of(Address.users(), [&](const User *Each) {
    const auto *Store = dyn_cast<StoreInst>(Each);
    return isa<ReturnInst, PHINode>(Each) ||
           (Store && Store->getValueOperand() == &Address) ||
           (Each->getType()->isPointerTy() && mayOutliveFunction(*Each));
  });
}

/// For code that binds a reference to the variable, or copies it whole.
static Value *copyOnStack(Function &F, const IndexVariable &Variable) {
  IRBuilder<> B(&F.getEntryBlock(), F.getEntryBlock().begin());
  Value *Copy =
      B.CreateAlloca(ArrayType::get(B.getInt32Ty(), Variable.Registers.size()));
  // With a start and no end, it lasts as long as the function's callers do once
  // that is inlined.
  B.CreateLifetimeStart(Copy);
  for (auto [Index, Register] : enumerate(Variable.Registers))
    B.CreateStore(B.CreateIntrinsic(Register, {}),
                  B.CreateConstGEP1_32(B.getInt32Ty(), Copy, Index));
  return Copy;
}

static void lower(GlobalVariable &Global, const IndexVariable &Variable) {
  convertUsersOfConstantsToInstructions(&Global);
  replaceLoads(Global, 0, Variable);
  DenseMap<Function *, Value *> Copies;
  for (User *Each : make_early_inc_range(Global.users())) {
    auto *Generic = dyn_cast<AddrSpaceCastInst>(Each);
    if (!Generic)
      continue;
    Function &F = *Generic->getFunction();
    Value *&Copy = Copies[&F];
    if (!Copy)
      Copy = copyOnStack(F, Variable);
    if (mayOutliveFunction(*Generic) && !F.hasKernelCallingConv()) {
      F.removeFnAttr(Attribute::OptimizeNone);
      F.removeFnAttr(Attribute::NoInline);
      F.addFnAttr(Attribute::AlwaysInline);
    }
    Generic->replaceAllUsesWith(Copy);
    Generic->eraseFromParent();
  }
  if (Global.use_empty())
    Global.eraseFromParent();
}

void lowerIndexVariables(Module &M) {
  using namespace Intrinsic;
  const IndexVariable Variables[] = {
      {"threadIdx",
       {nvvm_read_ptx_sreg_tid_x, nvvm_read_ptx_sreg_tid_y,
        nvvm_read_ptx_sreg_tid_z}},
      {"blockIdx",
       {nvvm_read_ptx_sreg_ctaid_x, nvvm_read_ptx_sreg_ctaid_y,
        nvvm_read_ptx_sreg_ctaid_z}},
      {"blockDim",
       {nvvm_read_ptx_sreg_ntid_x, nvvm_read_ptx_sreg_ntid_y,
        nvvm_read_ptx_sreg_ntid_z}},
      {"gridDim",
       {nvvm_read_ptx_sreg_nctaid_x, nvvm_read_ptx_sreg_nctaid_y,
        nvvm_read_ptx_sreg_nctaid_z}},
      {"warpSize", {nvvm_read_ptx_sreg_warpsize}}};
  for (const IndexVariable &Each : Variables) {
    GlobalVariable *Global = M.getNamedGlobal(Each.Name);
    if (!Global || !Global->isDeclaration())
      continue;
    dropHostReferences(M, [&](Value &Listed) { return &Listed == Global; });
    Global->removeDeadConstantUsers();
    lower(*Global, Each);
  }
}

} // namespace offload
