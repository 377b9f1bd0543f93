#include "wrapper/compile/PartCompiler.h"
#include "bundler/ImageContents.h"
#include "wrapper/compile/OtherCallers.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/CodeGen/CommandFlags.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/GlobalDCE.h"
#include "llvm/Transforms/IPO/OpenMPOpt.h"

using namespace llvm;

namespace offload {
namespace {

struct MessageLog : DiagnosticHandler {
  MessageLog(Strings &Messages, bool Warns)
      : Messages(Messages), Warns(Warns) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    if (!Warns && Info.getSeverity() == DS_Warning)
      return true;
    raw_string_ostream Out(Messages.emplace_back());
    Out << LLVMContext::getDiagnosticMessagePrefix(Info.getSeverity()) << ": ";
    DiagnosticPrinterRawOStream Printer(Out);
    Info.print(Printer);
    return true;
  }

  Strings &Messages;
  bool Warns;
};

/// Makes the copies of exported functions private.
struct HideCopies : PassInfoMixin<HideCopies> {
  static PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    for (const MDNode *Name : M.getNamedMetadata(CopiesList)->operands())
      if (GlobalValue *Copy =
              M.getNamedValue(cast<MDString>(Name->getOperand(0))->getString()))
        Copy->setLinkage(GlobalValue::InternalLinkage);
    return PreservedAnalyses::none();
  }
};

} // namespace

/// OpenMP's optimizer clones exported functions, and puts the clone even where
/// the address is a call's argument. It leaves those alone that a linker may
/// replace, so while it runs, a function whose address is taken is one of them.
static void keepAddressesUnique(PassInstrumentationCallbacks &Hooks,
                                Module &M) {
  auto Linkages = std::make_shared<
      std::vector<std::pair<Function *, GlobalValue::LinkageTypes>>>();
  Hooks.registerBeforeNonSkippedPassCallback(
      [&M, Linkages](StringRef Pass, const Any &) {
        if (Pass != OpenMPOptPass::name() || !omp::isOpenMPDevice(M))
          return;
        for (Function &F : M) {
          if (F.isDeclaration() || F.hasLocalLinkage() || isKernel(F) ||
              !F.hasAddressTaken())
            continue;
          Linkages->emplace_back(&F, F.getLinkage());
          F.setLinkage(GlobalValue::WeakAnyLinkage);
        }
      });
  Hooks.registerAfterPassCallback(
      [Linkages](StringRef Pass, const Any &, const PreservedAnalyses &) {
        if (Pass == OpenMPOptPass::name())
          for (auto [F, Linkage] : std::exchange(*Linkages, {}))
            F->setLinkage(Linkage);
      });
}

static void optimize(Module &M, TargetMachine &Machine, unsigned Level) {
  LoopAnalysisManager Loops;
  FunctionAnalysisManager Functions;
  CGSCCAnalysisManager Cycles;
  ModuleAnalysisManager Modules;
  PassInstrumentationCallbacks Hooks;
  OptNoneInstrumentation SkipsOptNone(/*DebugLogging=*/false);
  SkipsOptNone.registerCallbacks(Hooks);
  simulateOtherCallers(Hooks, M);
  keepAddressesUnique(Hooks, M);

  PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = Tuning.SLPVectorization = Level > 1;
  PassBuilder Builder(&Machine, Tuning, std::nullopt, &Hooks);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Cycles);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Cycles, Modules);

  const OptimizationLevel Levels[] = {
      OptimizationLevel::O0, OptimizationLevel::O1, OptimizationLevel::O2,
      OptimizationLevel::O3};
  ModulePassManager Passes =
      Builder.buildLTODefaultPipeline(Levels[Level], nullptr);
  if (M.getNamedMetadata(CopiesList)) {
    Passes.addPass(HideCopies());
    Passes.addPass(GlobalDCEPass());
  }
  Passes.run(M, Modules);
}

PartCompiler::PartCompiler() = default;
PartCompiler::PartCompiler(PartCompiler &&) noexcept = default;
PartCompiler::~PartCompiler() = default;

Expected<PartCompiler> PartCompiler::create(const CodeOptions &Options) {
  Triple Device(Options.Triple);
  std::string Problem;
  const Target *Backend = TargetRegistry::lookupTarget(Device, Problem);
  if (!Backend)
    return createStringError(Problem);
  TargetOptions Settings = codegen::InitTargetOptionsFromCodeGenFlags(Triple());
  Settings.FunctionSections = Settings.DataSections = true;
  PartCompiler Made;
  Made.WritesAssembly = !Options.rules().Traits.Assembler.empty();
  Made.Level = Options.Level;
  Made.Warns = Options.Warns;
  Made.Machine.reset(Backend->createTargetMachine(
      Device, Options.Processor, join(Options.Features, ","), Settings,
      Reloc::PIC_, std::nullopt,
      static_cast<CodeGenOptLevel>(Options.CodegenLevel)));
  return Made;
}

Expected<CompiledPart> PartCompiler::compile(StringRef Bitcode) {
  CompiledPart Result;
  LLVMContext Context;
  Context.setDiscardValueNames(true);
  Context.enableDebugTypeODRUniquing();
  Context.setDiagnosticHandler(
      std::make_unique<MessageLog>(Result.Messages, Warns),
      /*RespectFilters=*/true);
  Expected<std::unique_ptr<Module>> M =
      parseBitcodeFile({Bitcode, "part"}, Context);
  if (!M)
    return M.takeError();
  optimize(**M, *Machine, Level);

  SmallString<0> Bytes;
  raw_svector_ostream Out(Bytes);
  const Triple &Device = Machine->getTargetTriple();
  legacy::PassManager Passes;
  Passes.add(new TargetLibraryInfoWrapperPass(Device));
  if (Machine->addPassesToEmitFile(Passes, Out, nullptr,
                                   WritesAssembly
                                       ? CodeGenFileType::AssemblyFile
                                       : CodeGenFileType::ObjectFile))
    return createStringError("cannot generate code for " + Device.str());
  Passes.run(**M);
  if (!Context.getDiagHandlerPtr()->HasErrors)
    Result.Bytes = Bytes.str();
  return Result;
}

} // namespace offload
