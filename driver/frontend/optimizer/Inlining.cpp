// On a GPU, a call keeps the caller's arrays out of registers, hides the state
// space of pointers, and makes ptxas serialize wgmma. So nvcc inlines all that
// it may, until a caller has grown by about 20,000 instructions.

#include "driver/frontend/optimizer/Passes.h"
#include "llvm/Analysis/InlineAdvisor.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace offload {

/// The instructions that a caller may take in. We count them before they are
/// simplified. The large budget is for calls that are sure to cost much more
/// than their size: those of small functions, and those that pin a variable.
static constexpr unsigned UsualBudget = 40000, LargeBudget = 200000;
static constexpr unsigned SmallFunction = 100;

static bool isLocal(const Value *Passed) {
  const Value *Object = getUnderlyingObject(Passed);
  const auto *Parameter = dyn_cast<Argument>(Object);
  return isa<AllocaInst>(Object) || (Parameter && Parameter->hasByValAttr());
}

namespace {

class BudgetAdvisor : public InlineAdvisor {
public:
  BudgetAdvisor(Module &M, FunctionAnalysisManager &Analyses,
                InlineContext Context)
      : InlineAdvisor(M, Analyses, Context) {}

private:
  void onPassEntry(LazyCallGraph::SCC *) override { Spent.clear(); }

  std::unique_ptr<InlineAdvice> getAdviceImpl(CallBase &Call) override {
    return std::make_unique<InlineAdvice>(this, Call, getCallerORE(Call),
                                          shouldInline(Call));
  }

  bool shouldInline(CallBase &Call) {
    Function &Callee = *Call.getCalledFunction();
    if (std::optional<InlineResult> Forced = getAttributeBasedInliningDecision(
            Call, &Callee, FAM.getResult<TargetIRAnalysis>(Callee),
            [&](Function &F) -> const TargetLibraryInfo & {
              return FAM.getResult<TargetLibraryAnalysis>(F);
            }))
      return Forced->isSuccess();
    if (!isInlineViable(Callee).isSuccess())
      return false;
    unsigned Size = Callee.getInstructionCount();
    unsigned &Sum = Spent[Call.getCaller()];
    if (Sum + Size > (Size <= SmallFunction || any_of(Call.args(), isLocal)
                          ? LargeBudget
                          : UsualBudget)) {
      // The next run of the inliner would have a fresh budget.
      Call.setIsNoInline();
      return false;
    }
    Sum += Size;
    return true;
  }

  DenseMap<const Function *, unsigned> Spent;
};

} // namespace

void inlineWithinBudget(ModuleAnalysisManager &Analyses) {
  Analyses.registerPass([] {
    return PluginInlineAdvisorAnalysis(
        [](Module &M, FunctionAnalysisManager &Functions, InlineParams,
           InlineContext Context) -> InlineAdvisor * {
          return new BudgetAdvisor(M, Functions, Context);
        });
  });
}

} // namespace offload
