#include "driver/frontend/optimizer/Pipeline.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/optimizer/Passes.h"
#include "driver/frontend/repairs/RestrictedPointers.h"
#include "driver/frontend/repairs/TailRecursion.h"
#include "driver/frontend/repairs/UnsetValues.h"
#include "driver/toolchain/PassSettings.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Transforms/IPO/Inliner.h"

using namespace llvm;

namespace offload {

// The pipeline, as `opt -passes` would take it. addNamedPass() has the names
// that are not LLVM's. What follows such a name in brackets runs if it made a
// change.

static constexpr StringLiteral BeforeInlining =
    "inferattrs,function(lower-expect,simplifycfg,sroa,early-cse),"
    "ipsccp<no-func-spec>,globalopt";

/// A function's arrays must become values before it is inlined into a loop, or
/// they would keep their elements from one trip to the next. instcombine has to
/// wait: it would turn copies of small structs into 64-bit integers.
static constexpr StringLiteral AfterEachInlining =
    "function(sroa,early-cse,tidy-branches,reassociate,"
    "loop-mssa(loop-rotate,licm),"
    "unroll-innermost(sroa,early-cse,tidy-branches,loop-mssa(licm)),dce),"
    "function-attrs";

/// Unrolls loops until arrays become values. Their pointers to functions may
/// then be known, so the inliner runs again.
static constexpr StringLiteral BetweenInlinings =
    "elim-avail-extern,deadargelim,globalopt,globaldce,rpo-function-attrs,"
    "function(mark-parameters,correlated-propagation,tidy-branches,"
    "tailcallelim,prepare-loops,combine,loop(indvars,loop-deletion),"
    "unroll-counted(fold-copies),unroll-uncovered(fold-copies))";

static constexpr StringLiteral AfterInlining =
    "globaldce,function("
    "sroa,memcpyopt,mark-parameters,combine,expand-copies(sroa),"
    // The usual scalar optimizations, without jump threading.
    "correlated-propagation,tidy-branches,combine,aggressive-instcombine,"
    "reassociate,constraint-elimination,mldst-motion,gvn,sccp,bdce,combine,"
    "correlated-propagation,adce,dse,"
    "loop-mssa(loop-simplifycfg,loop-rotate,licm,"
    "simple-loop-unswitch<nontrivial>),merge-branches,combine,"
    "lower-constant-intrinsics,loop(indvars,loop-deletion),"
    // The loops that are left.
    "unroll-uncovered(fold-copies),"
    "unroll-partly(early-cse<memssa>,tidy-branches),sroa,infer-alignment,"
    // LLVM knows the alignment of a shared array only in its own space.
    "infer-address-spaces,infer-alignment,combine,loop-mssa(licm),"
    "alignment-from-assumptions,instsimplify,div-rem-pairs,merge-branches,"
    "simplifycfg<switch-to-lookup>,"
    // Forms that suit ptxas, and that instcombine would undo.
    "merge-indices,hide-counters,shorten-idioms(adce),mark-read-only-loads,"
    "make-moves-generic,mark-as-tuned),globaldce,constmerge";

/// Empty if \p Name is not short for other passes.
static StringRef spelledOut(StringRef Name) {
  return StringSwitch<StringRef>(Name)
      .Case("combine", "instcombine<no-verify-fixpoint>")
      .Case("tidy-branches", "simplifycfg<switch-range-to-icmp>")
      .Case("merge-branches", "simplifycfg<switch-range-to-icmp;"
                              "hoist-common-insts;sink-common-insts>")
      .Case("mark-parameters", "restore-restrict,mark-read-only-parameters")
      .Case("prepare-loops", "loop-mssa(loop-instsimplify,loop-simplifycfg,"
                             "licm,loop-rotate),tidy-branches")
      .Case("fold-copies", "sroa,early-cse<memssa>,sccp,tidy-branches,combine,"
                           "prepare-loops,loop(indvars,loop-deletion)")
      .Default("");
}

/// The attribute of a function that has been through the pipeline.
static constexpr StringLiteral Tuned = "offload-nvcc-pipeline";

static bool markAsTuned(Function &F, FunctionAnalysisManager &) {
  F.addFnAttr(Tuned);
  return false;
}

bool finishNvccPipeline(Function &F) {
  if (!F.hasFnAttribute(Tuned))
    return false;
  bool Changed = testGenericPointers(F);
  Changed |= narrowSharedAddresses(F);
  Changed |= hoistSums(F);
  return recomputeCheapValues(F) || Changed;
}

namespace {

using Rewrite = bool (*)(Function &, FunctionAnalysisManager &);

/// Runs a rewrite, and then other passes if that changed the function.
struct RewritePass : PassInfoMixin<RewritePass> {
  explicit RewritePass(Rewrite Change) : Change(Change) {}

  PreservedAnalyses run(Function &F, FunctionAnalysisManager &Analyses) {
    while (Change(F, Analyses)) {
      Analyses.invalidate(F, PreservedAnalyses::none());
      Afterwards.run(F, Analyses);
      if (Change != unrollInnermost && Change != unrollUncovered)
        break;
    }
    return PreservedAnalyses::allInSet<AllAnalysesOn<Function>>();
  }

  Rewrite Change;
  FunctionPassManager Afterwards;
};

using Elements = ArrayRef<PassBuilder::PipelineElement>;

} // namespace

static std::string textOf(Elements Passes) {
  return join(map_range(Passes,
                        [](const PassBuilder::PipelineElement &Each) {
                          return Each.InnerPipeline.empty()
                                     ? Each.Name.str()
                                     : Each.Name.str() + "(" +
                                           textOf(Each.InnerPipeline) + ")";
                        }),
              ",");
}

template <class Manager>
static void add(PassBuilder &Builder, Manager &Passes, StringRef Text) {
  if (Error E = Builder.parsePassPipeline(Passes, Text))
    reportFatalInternalError(std::move(E));
}

static bool addNamedPass(PassBuilder &Builder, StringRef Name,
                         FunctionPassManager &Passes, Elements Inner) {
  if (StringRef Text = spelledOut(Name); !Text.empty()) {
    add(Builder, Passes, Text);
    return true;
  }
  if (Name == "restore-restrict") {
    Builder.invokePeepholeEPCallbacks(Passes, OptimizationLevel::O3);
    return true;
  }
  RewritePass Pass(
      StringSwitch<Rewrite>(Name)
          .Case("unroll-innermost", unrollInnermost)
          .Case("unroll-counted", unrollCounted)
          .Case("unroll-uncovered", unrollUncovered)
          .Case("unroll-partly", unrollPartly)
          .Case("expand-copies", expandCopies)
          .Case("make-moves-generic", makeMovesGeneric)
          .Case("mark-read-only-loads", markReadOnlyLoads)
          .Case("merge-indices", mergeIndices)
          .Case("hide-counters", hideCounters)
          .Case("mark-read-only-parameters", markReadOnlyParameters)
          .Case("shorten-idioms", shortenIdioms)
          .Case("mark-as-tuned", markAsTuned)
          .Default(nullptr));
  if (!Pass.Change)
    return false;
  if (!Inner.empty())
    add(Builder, Pass.Afterwards, textOf(Inner));
  Passes.addPass(std::move(Pass));
  return true;
}

static void addInliner(PassBuilder &Builder, ModulePassManager &Passes,
                       StringRef AfterEach) {
  // An indirect call that has become a direct one gets another turn.
  constexpr unsigned Turns = 4;
  ModuleInlinerWrapperPass Inliner(getInlineParams(), /*MandatoryFirst=*/false,
                                   {}, InliningAdvisorMode::Default, Turns);
  add(Builder, Inliner.getPM(), AfterEach);
  Passes.addPass(std::move(Inliner));
}

/// Clang is made to build its pipeline for -O0, which is little but the places
/// where others add passes. Its code generator has read the true level by now.
static void replacePipeline(PassBuilder &Builder,
                            clang::CodeGenOptions &Options) {
  unsigned Level = Options.OptimizationLevel;
  Options.OptimizationLevel = 0;
  Builder.registerAnalysisRegistrationCallback(inlineWithinBudget);
  Builder.registerPipelineParsingCallback(
      [&](StringRef Name, FunctionPassManager &Passes, Elements Inner) {
        return addNamedPass(Builder, Name, Passes, Inner);
      });
  Builder.registerPipelineEarlySimplificationEPCallback(
      [&, Level](ModulePassManager &Passes, OptimizationLevel,
                 ThinOrFullLTOPhase) {
        Options.OptimizationLevel = Level;
        add(Builder, Passes, BeforeInlining);
        addInliner(Builder, Passes, AfterEachInlining);
      });
  Builder.registerOptimizerEarlyEPCallback(
      [&](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
        add(Builder, Passes, BetweenInlinings);
        addInliner(Builder, Passes, "function-attrs");
        add(Builder, Passes, AfterInlining);
      });
}

void addOwnPasses(clang::CompilerInstance &Compiler) {
  const clang::LangOptions &Language = Compiler.getLangOpts();
  clang::CodeGenOptions &Options = Compiler.getCodeGenOpts();
  if (Language.CUDA)
    Options.PassBuilderCallbacks.emplace_back(keepRecursionByValue);
  if (!Language.CUDAIsDevice)
    return;
  Options.PassBuilderCallbacks.emplace_back(settleUnsetConditions);
  if (!Language.HIP)
    Options.PassBuilderCallbacks.emplace_back(restoreRestrict);
  if (hasSetting(Compiler, NvccSetting) && Options.OptimizationLevel >= 2 &&
      !Options.DisableLLVMPasses)
    Options.PassBuilderCallbacks.emplace_back(
        [&](PassBuilder &Builder) { replacePipeline(Builder, Options); });
}

} // namespace offload
