#include "driver/frontend/Frontend.h"
#include "driver/frontend/ModuleBytes.h"
#include "driver/frontend/nvcc/Approximations.h"
#include "driver/frontend/nvcc/GompCalls.h"
#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/nvcc/Preprocessing.h"
#include "driver/frontend/nvcc/corrections/Corrections.h"
#include "driver/frontend/optimizer/Pipeline.h"
#include "driver/frontend/repairs/DeviceRepairs.h"
#include "driver/frontend/repairs/HostRepairs.h"
#include "driver/frontend/repairs/LibraryCalls.h"
#include "driver/frontend/repairs/LongDouble.h"
#include "driver/frontend/repairs/RepairedAction.h"
#include "driver/frontend/repairs/RestrictedPointers.h"
#include "driver/frontend/repairs/StableFileIDs.h"
#include "driver/frontend/repairs/UniqueNames.h"
#include "driver/frontend/repairs/UnsetValues.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/PassSettings.h"
#include "runtime-glue/SdkRecord.h"
#include "support/files/Arguments.h"
#include "support/files/FileBytes.h"
#include "support/process/Program.h"
#include "wrapper/partition/Unit.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/Stack.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/ObjectFilePCHContainerWriter.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Options/OptionUtils.h"
#include "clang/Serialization/ObjectFilePCHContainerReader.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/Timer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <mutex>
#include <sys/resource.h>

using namespace clang;

namespace offload {
namespace {

class WaitingFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  explicit WaitingFileSystem(AwaitFile Await)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), Await(Await) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const Twine &Path) override {
    Await(Path.str());
    return ProxyFileSystem::openFileForRead(Path);
  }

private:
  AwaitFile Await;
};

} // namespace

static void reportBackendError(void *Engine, const char *Message,
                               bool IsCrash) {
  constexpr int InternalError = 70;
  static_cast<DiagnosticsEngine *>(Engine)->Report(diag::err_fe_error_backend)
      << Message;
  llvm::sys::RunInterruptHandlers();
  llvm::sys::Process::Exit(IsCrash ? InternalError : 1);
}

static void growStackLimit() {
  noteBottomOfStack();
  rlimit Limit{};
  if (::getrlimit(RLIMIT_STACK, &Limit) == 0 &&
      Limit.rlim_cur < DesiredStackSize) {
    Limit.rlim_cur = std::min<rlim_t>(DesiredStackSize, Limit.rlim_max);
    ::setrlimit(RLIMIT_STACK, &Limit);
  }
}

void applyTuning(CompilerInstance &Compiler) {
  SmallVector<const char *, 0> Tuning =
      pointersTo(Compiler.getFrontendOpts().LLVMArgs);
  Tuning.insert(Tuning.begin(), "clang (LLVM option parsing)");
  if (Tuning.size() > 1)
    llvm::cl::ParseCommandLineOptions(static_cast<int>(Tuning.size()),
                                      Tuning.data());
}

static bool runAction(CompilerInstance &Compiler) {
  const FrontendOptions &Options = Compiler.getFrontendOpts();
  if (!Compiler.getLangOpts().CUDA || Options.ShowHelp || Options.ShowVersion)
    return ExecuteCompilerInvocation(&Compiler);
  Compiler.LoadRequestedPlugins();
  applyTuning(Compiler);
  HostInterface Interface;
  auto Action = std::make_unique<RepairedAction>(Compiler, Interface);
  bool Succeeded = !Compiler.getDiagnostics().hasErrorOccurred() &&
                   Compiler.ExecuteAction(*Action);
  llvm::BuryPointer(std::move(Action));
  return Succeeded;
}

static bool compile(CompilerInstance &Compiler) {
  const FrontendOptions &Options = Compiler.getFrontendOpts();
  if (!Options.TimeTracePath.empty())
    llvm::timeTraceProfilerInitialize(Options.TimeTraceGranularity, "clang",
                                      Options.TimeTraceVerbose);
  bool Succeeded = false;
  {
    llvm::TimeTraceScope Scope("ExecuteCompiler");
    bool IsTimed = Compiler.getCodeGenOpts().TimePasses ||
                   Compiler.getCodeGenOpts().TimePassesJson;
    if (IsTimed)
      Compiler.createFrontendTimer();
    llvm::TimeRegion Timer(IsTimed ? &Compiler.getFrontendTimer() : nullptr);
    Succeeded = runAction(Compiler);
  }

  std::unique_ptr<raw_ostream> Timings = llvm::CreateInfoOutputFile();
  if (Compiler.getCodeGenOpts().TimePassesJson) {
    *Timings << "{\n";
    llvm::TimerGroup::printAllJSONValues(*Timings, "");
    *Timings << "\n}\n";
  } else if (!Compiler.getCodeGenOpts().TimePassesStatsFile) {
    llvm::TimerGroup::printAll(*Timings);
  }
  llvm::TimerGroup::clearAll();

  if (llvm::timeTraceProfilerEnabled()) {
    if (Error E = llvm::timeTraceProfilerWrite(Options.TimeTracePath, "")) {
      llvm::errs() << "error: " << toString(std::move(E)) << '\n';
      Succeeded = false;
    }
    llvm::timeTraceProfilerCleanup();
  }
  return Succeeded;
}

static void recordSdk(const PreprocessorOptions &Options, llvm::Module &M) {
  for (const auto &[Definition, IsUndefined] : Options.Macros)
    if (auto [Name, Text] = StringRef(Definition).split('='); Name == SdkMacro)
      M.getOrInsertNamedMetadata("llvm.ident")
          ->addOperand(llvm::MDNode::get(
              M.getContext(), llvm::MDString::get(M.getContext(), Text)));
}

bool hasSetting(const CompilerInstance &Compiler, StringRef Macro) {
  return llvm::any_of(Compiler.getPreprocessorOpts().Macros,
                      [&](const auto &Each) { return Each.first == Macro; });
}

bool offloadsOpenMP(const LangOptions &Language) {
  return Language.OpenMPIsTargetDevice || !Language.OMPTargetTriples.empty();
}

FileSystem waitingFileSystem(AwaitFile Await) {
  return llvm::makeIntrusiveRefCnt<WaitingFileSystem>(Await);
}

void beforePasses(CompilerInstance &Compiler,
                  std::function<void(llvm::Module &)> Visit) {
  // A pass of our own would come after those that the target adds.
  Compiler.getCodeGenOpts().PassBuilderCallbacks.emplace_back(
      [Visit = std::move(Visit)](llvm::PassBuilder &Builder) {
        Builder.getPassInstrumentationCallbacks()
            ->registerBeforeNonSkippedPassCallback(
                [Visit, Done = false](StringRef,
                                      const llvm::Any &Unit) mutable {
                  if (const auto *M =
                          llvm::any_cast<const llvm::Module *>(&Unit);
                      M && !std::exchange(Done, true))
                    Visit(const_cast<llvm::Module &>(**M));
                });
      });
}

std::unique_ptr<CompilerInvocation> parseOptions(ArrayRef<std::string> Args) {
  DiagnosticOptions Usual;
  IgnoringDiagConsumer Silence;
  DiagnosticsEngine Engine(DiagnosticIDs::create(), Usual, &Silence,
                           /*ShouldOwnClient=*/false);
  auto Options = std::make_unique<CompilerInvocation>();
  return CompilerInvocation::CreateFromArgs(*Options, pointersTo(Args), Engine)
             ? std::move(Options)
             : nullptr;
}

std::unique_ptr<CompilerInstance> makeCompiler(ArrayRef<std::string> Args,
                                               FileSystem Files,
                                               DiagnosticConsumer *Listener) {
  growStackLimit();
  initializeTargets();

  // The options say how to print diagnostics, so their own have to wait.
  DiagnosticOptions EarlyOptions;
  TextDiagnosticBuffer Early;
  DiagnosticsEngine EarlyDiags(DiagnosticIDs::create(), EarlyOptions, &Early,
                               /*ShouldOwnClient=*/false);
  auto Invocation = std::make_shared<CompilerInvocation>();
  bool Parsed = CompilerInvocation::CreateFromArgs(
      *Invocation, pointersTo(Args), EarlyDiags, clangPath().c_str());
  HeaderSearchOptions &Headers = Invocation->getHeaderSearchOpts();
  if (Headers.UseBuiltinIncludes && Headers.ResourceDir.empty())
    Headers.ResourceDir = GetResourcesPath(clangPath());

  auto Containers = std::make_shared<PCHContainerOperations>();
  Containers->registerWriter(std::make_unique<ObjectFilePCHContainerWriter>());
  Containers->registerReader(std::make_unique<ObjectFilePCHContainerReader>());
  auto Compiler = std::make_unique<CompilerInstance>(Invocation, Containers);
  const LangOptions &Language = Compiler->getLangOpts();
  if (offloadsOpenMP(Language) && !Language.MacroPrefixMap.empty())
    Files = withStableFileIDs(std::move(Files), Language);
  Compiler->createVirtualFileSystem(std::move(Files), &Early);
  Compiler->createDiagnostics(Listener, /*ShouldOwnClient=*/!Listener);
  Early.FlushDiagnostics(Compiler->getDiagnostics());
  if (Listener)
    Compiler->setVerboseOutputStream(llvm::nulls());

  if (Language.CUDAIsDevice)
    beforePasses(*Compiler, [Owner = Compiler.get()](llvm::Module &M) {
      lowerLongDouble(M, Owner->getTarget().getLongDoubleFormat());
      supplyLibraryCalls(M, Owner->getCodeGenOpts());
      allowUnsetValues(M);
    });
  if (hasSetting(*Compiler, NvccSetting)) {
    warnAsNvccDoes(*Compiler);
    beforePasses(*Compiler, applyNvccDialect);
  }
  if (Language.CUDAIsDevice && Compiler->getCodeGenOpts().PrepareForLTO &&
      hasSetting(*Compiler, NvccSetting))
    spellOutApproximations(*Compiler);
  if (hasSetting(*Compiler, GompSetting))
    beforePasses(*Compiler, adaptToGomp);
  if (llvm::Triple(Compiler->getTargetOpts().Triple).isGPU())
    beforePasses(*Compiler, repairDeviceCode);
  if (Language.CUDAIsDevice && !Language.HIP)
    beforePasses(*Compiler, suspendRestrict);
  addOwnPasses(*Compiler);
  if ((Language.CUDA || offloadsOpenMP(Language)) &&
      Compiler->getFrontendOpts().ProgramAction == frontend::EmitBC)
    beforePasses(*Compiler, dropSourceOffsets);
  // Clang maps every name but the module's own, which bitcode records.
  if (!Language.MacroPrefixMap.empty() &&
      (Language.CUDA || offloadsOpenMP(Language)))
    beforePasses(*Compiler, [&Language](llvm::Module &M) {
      SmallString<128> Name(M.getModuleIdentifier());
      Language.remapPathPrefix(Name);
      M.setSourceFileName(Name);
      M.setModuleIdentifier(Name);
    });
  if (Language.CUDA || offloadsOpenMP(Language) || !Language.CUID.empty())
    beforePasses(*Compiler, [Owner = Compiler.get()](llvm::Module &M) {
      if (!Owner->getLangOpts().isTargetDevice())
        repairHostCode(M, Owner->getLangOpts().CUID);
      if (Owner->getLangOpts().CUDA &&
          Owner->getCodeGenOpts().EmitVersionIdentMetadata)
        recordSdk(Owner->getPreprocessorOpts(), M);
      makeNamesUnique(*Owner, M);
    });
  return Parsed ? std::move(Compiler) : nullptr;
}

static bool withHandlers(CompilerInstance &Compiler,
                         llvm::function_ref<bool()> Work) {
  static std::once_flag Once;
  std::call_once(Once,
                 [] { llvm::sys::PrintStackTraceOnErrorSignal(clangPath()); });
  llvm::EnablePrettyStackTrace();
  llvm::ScopedFatalErrorHandler OnFatal(reportBackendError,
                                        &Compiler.getDiagnostics());
  return Work();
}

bool runGuarded(CompilerInstance &Compiler, llvm::function_ref<bool()> Work) {
  return withHandlers(Compiler, [&] {
    applyTuning(Compiler);
    return !Compiler.getDiagnostics().hasErrorOccurred() && Work();
  });
}

/// Clang then runs its backend on nothing, and ends the compile as usual.
static void emptyModule(llvm::Module &M) {
  M.dropAllReferences();
  for (llvm::GlobalValue &Each :
       llvm::make_early_inc_range(M.global_values())) {
    Each.removeDeadConstantUsers();
    Each.eraseFromParent();
  }
  if (llvm::NamedMDNode *Units = M.getNamedMetadata("llvm.dbg.cu"))
    Units->eraseFromParent();
}

static int runRound(Corrections &Corrected, AwaitFile Await,
                    const std::function<void()> &BeginBackend,
                    const SplitBackend &Split) {
  Strings Args = Corrected.arguments();
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, waitingFileSystem(Await));
  if (!Compiler)
    return 1;
  Corrected.watch(*Compiler);
  if (BeginBackend)
    beforePasses(*Compiler, [&](llvm::Module &) { BeginBackend(); });
  std::optional<CompiledModule> FromParts;
  if (Split)
    beforePasses(*Compiler, [&](llvm::Module &M) {
      if (isHeavy(M))
        FromParts = Split([&] { return saveModule(M); });
      if (FromParts && !warnAgain(M, FromParts->Warnings))
        FromParts.reset();
      if (FromParts)
        emptyModule(M);
    });

  // These listings live in the clang program, and not in its libraries.
  const FrontendOptions &Options = Compiler->getFrontendOpts();
  if (Options.PrintSupportedCPUs || Options.PrintSupportedExtensions ||
      Options.PrintEnabledExtensions) {
    Strings Command = {clangPath(), "-cc1"};
    llvm::append_range(Command, Args);
    std::string Problem = toString(execute(Command));
    llvm::errs() << "error: " << Problem << '\n';
    return 1;
  }
  bool Succeeded = withHandlers(*Compiler, [&] { return compile(*Compiler); });
  if (Succeeded && FromParts) {
    if (Error E = replaceFile(Options.OutputFile, FromParts->Code)) {
      llvm::errs() << "error: " << toString(std::move(E)) << '\n';
      Succeeded = false;
    }
  }
  if (Options.DisableFree)
    llvm::BuryPointer(std::move(Compiler));
  return Succeeded ? 0 : 1;
}

int runFrontend(ArrayRef<std::string> Args, AwaitFile Await,
                const std::function<void()> &BeginBackend,
                const SplitBackend &Split) {
  for (Corrections Corrected(Args);;)
    if (int Status = runRound(Corrected, Await, BeginBackend, Split);
        Status == 0 || !Corrected.startAgain())
      return Status;
}

} // namespace offload
