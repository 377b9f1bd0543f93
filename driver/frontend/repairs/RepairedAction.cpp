#include "driver/frontend/repairs/RepairedAction.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/internals/VariableOrder.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "driver/frontend/targets/TargetFrontend.h"
#include "driver/toolchain/PassSettings.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/FrontendTool/Utils.h"

using namespace clang;

namespace offload {

struct RepairedAction::Listener : ASTConsumer {
  explicit Listener(RepairedAction &Action) : Action(Action) {}

  bool HandleTopLevelDecl(DeclGroupRef) override {
    Action.poll();
    return true;
  }
  void HandleTranslationUnit(ASTContext &Context) override {
    Action.endParse(Context);
  }

  RepairedAction &Action;
};

/// Clang refuses a long double of 16 bytes on a target without __float128.
/// LongDouble.cpp deals with both.
static void acceptLongDouble(TargetInfo &Target) {
  struct Opened : TargetInfo {
    using TargetInfo::HasFloat128;
  };
  Target.*&Opened::HasFloat128 |= Target.getLongDoubleWidth() == 128;
}

/// With fast math, GCC still computes with an infinity or a NaN that the code
/// names, as at the start of a maximum. LLVM would make anything of that. The
/// macros have been defined by now, and stay GCC's.
static void allowInfinities(LangOptions &Language) {
  Language.NoHonorInfs = Language.NoHonorNaNs = false;
}

RepairedAction::RepairedAction(CompilerInstance &Compiler,
                               HostInterface &Interface)
    : WrapperFrontendAction(CreateFrontendAction(Compiler)), Compiler(Compiler),
      Interface(Interface),
      MakesCode(llvm::is_contained({frontend::EmitObj, frontend::EmitAssembly,
                                    frontend::EmitBC, frontend::EmitLLVM},
                                   Compiler.getFrontendOpts().ProgramAction) &&
                !Compiler.getFrontendOpts().UseClangIRPipeline) {}

CodeGenerator &RepairedAction::generator() const {
  return *static_cast<CodeGenAction &>(*WrappedAction).getCodeGenerator();
}

std::unique_ptr<ASTConsumer>
RepairedAction::CreateASTConsumer(CompilerInstance &, StringRef Name) {
  std::vector<std::unique_ptr<ASTConsumer>> All;
  auto Add = [&](OwnedRepair Repair) {
    Repairs.push_back(Repair.get());
    All.push_back(std::move(Repair));
  };
  const LangOptions &Language = Compiler.getLangOpts();
  if (Language.CUDA) {
    Add(deviceVariables(Compiler));
    Add(lambdaNumbers());
  }
  if (hasSetting(Compiler, NvccSetting)) {
    Add(executionSpaces(Compiler));
    Add(deviceBodies(Compiler));
    Add(enumRanges());
    Add(pairAssignment());
  }
  if (Language.CUDAIsDevice) {
    for (OwnedRepair &Each :
         TargetFrontend::of(Compiler.getTarget().getTriple()).sourceRepairs())
      Add(std::move(Each));
    acceptLongDouble(Compiler.getTarget());
  } else if (Language.CUDA) {
    Add(hostInterface(Compiler, Interface));
    Add(hostSymbols(Compiler));
    if (hasSetting(Compiler, GccSetting)) {
      Add(gccNames());
      allowInfinities(Compiler.getLangOpts());
    }
  }
  if (MakesCode && !Repairs.empty()) {
    // Clang would free the tree just before its passes, and so too early.
    bool Frees = Compiler.getCodeGenOpts().ClearASTBeforeBackend;
    Compiler.getCodeGenOpts().ClearASTBeforeBackend = false;
    beforePasses(Compiler, [this, Frees](llvm::Module &) {
      afterModule();
      if (Frees) {
        Compiler.getASTContext().cleanup();
        Compiler.getASTContext().getAllocator().Reset();
      }
    });
    auto &Callbacks = Compiler.getCodeGenOpts().PassBuilderCallbacks;
    std::rotate(Callbacks.begin(), Callbacks.end() - 1, Callbacks.end());
  }
  All.push_back(std::make_unique<Listener>(*this));
  All.push_back(WrapperFrontendAction::CreateASTConsumer(Compiler, Name));
  if (!All.back())
    return nullptr;
  return std::make_unique<MultiplexConsumer>(std::move(All));
}

void RepairedAction::endParse(ASTContext &Context) {
  if (!MakesCode || Context.getDiagnostics().hasErrorOccurred())
    return;
  for (SourceRepair *Each : Repairs)
    Each->beforeModule(generator());
  orderHostOnlyVariables(Context, generator());
}

void RepairedAction::afterModule() {
  for (SourceRepair *Each : Repairs)
    Each->afterModule(generator(), *generator().GetModule());
}

} // namespace offload
