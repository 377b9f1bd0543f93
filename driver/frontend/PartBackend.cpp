#include "driver/frontend/PartBackend.h"
#include "bundler/targets/TargetRules.h"
#include "driver/frontend/optimizer/Pipeline.h"
#include "driver/frontend/targets/TargetFrontend.h"
#include "support/process/Fork.h"
#include "wrapper/compile/OtherCallers.h"
#include "wrapper/partition/PartModule.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/BackendUtil.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace offload {

namespace {

struct Listener : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (std::optional<BackendWarning> Warning = BackendWarning::of(Info))
      Warnings.push_back(std::move(*Warning));
    else
      SaidMore |= !isUnwantedRemark(Info);
    return true;
  }

  BackendWarnings Warnings;
  bool SaidMore = false;
};

/// A copy of an exported function is of no use once all of its calls are
/// inlined.
struct DropCopies : PassInfoMixin<DropCopies> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    const NamedMDNode *Copies = M.getNamedMetadata(CopiesList);
    if (!Copies)
      return PreservedAnalyses::all();
    for (size_t Before = 0; Before != M.size();) {
      Before = M.size();
      for (const MDNode *Name : Copies->operands())
        if (Function *Copy =
                M.getFunction(cast<MDString>(Name->getOperand(0))->getString());
            Copy && Copy->use_empty())
          Copy->eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

struct FinishPart : PassInfoMixin<FinishPart> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    return TargetFrontend::of(M.getTargetTriple()).finishPart(M)
               ? PreservedAnalyses::none()
               : PreservedAnalyses::all();
  }
};

} // namespace

static constexpr StringLiteral ProcessorNote = "offload.processor";

StringRef processorIn(ArrayRef<std::string> Args) {
  for (auto [Flag, Value] : zip(Args, drop_begin(Args)))
    if (Flag == "-target-cpu")
      return Value;
  return "";
}

void chooseProcessor(Module &Part, StringRef Own) {
  const Triple &Target = Part.getTargetTriple();
  StringRef Chosen = TargetRules::ofTriple(Target)->commonProcessor(Own);
  if (Chosen.empty())
    return;
  if (!TargetFrontend::of(Target).suitsCommonProcessor(Part))
    Chosen = Own;
  for (Function &F : Part)
    for (StringRef Name : {"target-cpu", "target-features"})
      if (Attribute Old = F.getFnAttribute(Name); Old.isValid())
        F.addFnAttr(Name, join(split(Old.getValueAsString(), Own), Chosen));
  LLVMContext &Context = Part.getContext();
  Part.getOrInsertNamedMetadata(ProcessorNote)
      ->addOperand(MDNode::get(Context, MDString::get(Context, Chosen)));
}

/// Does what chooseProcessor() has asked for.
static void switchProcessor(clang::TargetOptions &Options, const Module &Part) {
  const NamedMDNode *Note = Part.getNamedMetadata(ProcessorNote);
  if (!Note)
    return;
  std::string Chosen =
      cast<MDString>(Note->getOperand(0)->getOperand(0))->getString().str();
  replace(Options.Features, "+" + Options.CPU, "+" + Chosen);
  Options.CPU = Chosen;
}

PartBackend::PartBackend(ArrayRef<std::string> Args)
    : Said(std::make_unique<clang::DiagnosticConsumer>()),
      Compiler(makeCompiler(Args, vfs::getRealFileSystem(), Said.get())) {
  if (!Compiler || !Compiler->createTarget() || !printIntoMemory()) {
    Compiler.reset();
    return;
  }
  // The compile has printed what there was to say of the options.
  Said->clear();
  // Clang would otherwise leak a target machine for each part.
  Compiler->getCodeGenOpts().DisableFree = false;
  cl::ResetAllOptionOccurrences();
  applyTuning(*Compiler);
}

PartBackend::~PartBackend() = default;

std::optional<CompiledModule> PartBackend::compile(StringRef Bitcode) {
  if (!Compiler)
    return std::nullopt;
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  Context.setDiagnosticHandler(std::make_unique<Listener>());
  std::unique_ptr<Module> M =
      expectedToOptional(parseBitcodeFile({Bitcode, "part"}, Context))
          .value_or(nullptr);
  if (!M)
    return std::nullopt;
  switchProcessor(Compiler->getTargetOpts(), *M);
  // For the functions that passes add.
  Context.setDefaultTargetCPU(Compiler->getTargetOpts().CPU);
  Context.setDefaultTargetFeatures(
      join(Compiler->getTargetOpts().Features, ","));

  // What else makeCompiler() asks for has been done to the whole module.
  clang::CodeGenOptions &Options = Compiler->getCodeGenOpts();
  Options.PassBuilderCallbacks = {[&](PassBuilder &Builder) {
    simulateOtherCallers(*Builder.getPassInstrumentationCallbacks(), *M);
    Builder.registerOptimizerEarlyEPCallback(
        [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
          Passes.addPass(DropCopies());
        });
  }};
  addOwnPasses(*Compiler);
  Options.PassBuilderCallbacks.emplace_back([](PassBuilder &Builder) {
    Builder.registerOptimizerLastEPCallback(
        [](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase) {
          Passes.addPass(FinishPart());
        });
  });
  SmallString<0> Code;
  bool MakesObject =
      Compiler->getFrontendOpts().ProgramAction == clang::frontend::EmitObj;
  clang::emitBackendOutput(
      *Compiler, Options, Compiler->getTarget().getDataLayoutString(), M.get(),
      MakesObject ? clang::Backend_EmitObj : clang::Backend_EmitAssembly,
      Compiler->getVirtualFileSystemPtr(),
      std::make_unique<raw_svector_ostream>(Code));
  const auto &Heard =
      static_cast<const Listener &>(*Context.getDiagHandlerPtr());
  if (Heard.SaidMore || Said->getNumErrors() || Said->getNumWarnings() ||
      bytesPrinted())
    return std::nullopt;
  return CompiledModule{Code.str().str(), Heard.Warnings};
}

} // namespace offload
