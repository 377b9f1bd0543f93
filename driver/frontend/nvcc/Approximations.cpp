#include "driver/frontend/nvcc/Approximations.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace offload {
namespace {

struct Approximate : PassInfoMixin<Approximate> {
  /// Without and with flushing. Zero keeps the exact operation.
  using Choice = std::array<Intrinsic::ID, 2>;
  Choice Division{}, Root{};

  static bool isRequired() { return true; }
  void rewrite(Function &F) const;
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) const;
};

} // namespace

static Value *callForEach(Instruction &Old, Intrinsic::ID ID,
                          ArrayRef<Value *> Operands) {
  IRBuilder<> B(&Old);
  auto *Vector = dyn_cast<FixedVectorType>(Old.getType());
  if (!Vector)
    return B.CreateIntrinsic(ID, Operands);
  Value *All = PoisonValue::get(Vector);
  for (unsigned Lane = 0; Lane < Vector->getNumElements(); ++Lane) {
    SmallVector<Value *> Own;
    for (Value *Each : Operands)
      Own.push_back(B.CreateExtractElement(Each, Lane));
    All = B.CreateInsertElement(All, B.CreateIntrinsic(ID, Own), Lane);
  }
  return All;
}

void Approximate::rewrite(Function &F) const {
  bool Flushes = F.getDenormalMode(APFloat::IEEEsingle()).Output ==
                 DenormalMode::PreserveSign;
  for (Instruction &Each : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<IntrinsicInst>(&Each);
    bool IsRoot = Call && (Call->getIntrinsicID() == Intrinsic::sqrt ||
                           Call->getIntrinsicID() == Intrinsic::nvvm_sqrt_f);
    Intrinsic::ID ID = (IsRoot ? Root : Division)[Flushes];
    if (!ID || !Each.getType()->getScalarType()->isFloatTy() ||
        (!IsRoot && Each.getOpcode() != Instruction::FDiv))
      continue;
    SmallVector<Value *> Operands(Each.operand_values());
    Operands.resize(IsRoot ? 1 : 2);
    Each.replaceAllUsesWith(callForEach(Each, ID, Operands));
    Each.eraseFromParent();
  }
}

PreservedAnalyses Approximate::run(Module &M, ModuleAnalysisManager &) const {
  for (Function &F : M)
    rewrite(F);
  // libdevice has read it by now, and two values could not be linked.
  M.setModuleFlag(Module::Override, "nvvm-reflect-ftz", 0U);
  return PreservedAnalyses::none();
}

void spellOutApproximations(clang::CompilerInstance &Compiler) {
  Approximate Pass;
  for (StringRef Option : Compiler.getFrontendOpts().LLVMArgs) {
    if (Option == "-nvptx-prec-divf32=0")
      Pass.Division = {Intrinsic::nvvm_div_approx_f,
                       Intrinsic::nvvm_div_approx_ftz_f};
    else if (Option == "-nvptx-prec-divf32=1")
      Pass.Division = {Intrinsic::nvvm_div_full, Intrinsic::nvvm_div_full_ftz};
    else if (Option == "-nvptx-prec-sqrtf32=0")
      Pass.Root = {Intrinsic::nvvm_sqrt_approx_f,
                   Intrinsic::nvvm_sqrt_approx_ftz_f};
  }
  Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
      [Pass](PassBuilder &Builder) {
        Builder.registerOptimizerLastEPCallback(
            [Pass](ModulePassManager &Passes, OptimizationLevel,
                   ThinOrFullLTOPhase) { Passes.addPass(Approximate(Pass)); });
      });
}

} // namespace offload
