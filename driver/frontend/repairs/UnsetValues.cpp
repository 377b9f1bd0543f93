#include "driver/frontend/repairs/UnsetValues.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace offload {

template <class FunctionOrCall> static void allowUnset(FunctionOrCall &Site) {
  Site.removeRetAttr(Attribute::NoUndef);
  for (unsigned Index = 0; Index < Site.arg_size(); ++Index)
    Site.removeParamAttr(Index, Attribute::NoUndef);
}

void allowUnsetValues(Module &M) {
  for (Function &F : M) {
    // The host passes a kernel's arguments as bytes, so those have a value.
    if (!F.isIntrinsic() && !F.hasKernelCallingConv())
      allowUnset(F);
    for (Instruction &Each : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&Each))
        allowUnset(*Call);
      Each.setMetadata(LLVMContext::MD_noundef, nullptr);
    }
  }
}

static void settle(Use &Operand) {
  if (isa<UndefValue>(Operand) && !Operand->getType()->isAggregateType())
    Operand = Constant::getNullValue(Operand->getType());
}

static void settleConditions(Function &F) {
  SmallVector<Instruction *> Left;
  SmallPtrSet<Instruction *, 32> Seen;
  for (Instruction &Each : instructions(F)) {
    if (Each.isTerminator() && !isa<CallBase>(Each) &&
        Each.getNumSuccessors() > 1)
      Left.push_back(&Each);
    // LLVM hands a constant argument on to the callee's branches.
    else if (auto *Call = dyn_cast<CallBase>(&Each))
      if (const Function *Callee = Call->getCalledFunction();
          Callee && !Callee->isDeclaration())
        for_each(Call->args(), settle);
  }
  while (!Left.empty()) {
    for (Use &Operand : Left.pop_back_val()->operands()) {
      settle(Operand);
      if (auto *Source = dyn_cast<Instruction>(Operand);
          Source && !isa<LoadInst>(Source) && Seen.insert(Source).second)
        Left.push_back(Source);
    }
  }
}

/// A GPU divides by zero without a fault, so a kernel may divide first and test
/// afterwards. LLVM would take the division as proof that the test fails.
static void keepTestsOfDivisors(Function &F) {
  using namespace PatternMatch;
  std::optional<DominatorTree> Blocks;
  for (Instruction &Division : instructions(F)) {
    if (!Division.isIntDivRem() || isa<Constant>(Division.getOperand(1)))
      continue;
    Value *Divisor = Division.getOperand(1);
    if (!Blocks)
      Blocks.emplace(F);
    auto IsLaterTest = [&](const User *Each) {
      const auto *Test = dyn_cast<ICmpInst>(Each);
      return Test && match(Test->getOperand(1), m_Zero()) &&
             Blocks->dominates(&Division, Test);
    };
    if (any_of(Divisor->users(), IsLaterTest))
      Division.setOperand(1, IRBuilder<>(&Division).CreateBinaryIntrinsic(
                                 Intrinsic::umax, Divisor,
                                 ConstantInt::get(Divisor->getType(), 1)));
  }
}

void settleUnsetConditions(PassBuilder &Builder) {
  // SROA is what turns variables into values. The pipeline has no place for a
  // pass of ours between it and the passes that exploit them.
  Builder.getPassInstrumentationCallbacks()->registerAfterPassCallback(
      [](StringRef Pass, const Any &Unit, const PreservedAnalyses &) {
        if (const auto *F = any_cast<const Function *>(&Unit);
            F && Pass == "SROAPass") {
          settleConditions(const_cast<Function &>(**F));
          keepTestsOfDivisors(const_cast<Function &>(**F));
        }
      });
}

} // namespace offload
