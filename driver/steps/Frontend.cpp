// Runs Clang's front end in this process, as clang -cc1 would.

#include "driver/steps/DeviceRepairs.h"
#include "driver/steps/Steps.h"
#include "driver/toolchain/Installation.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/Stack.h"
#include "clang/CodeGen/ObjectFilePCHContainerWriter.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Options/OptionUtils.h"
#include "clang/Serialization/ObjectFilePCHContainerReader.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/TimeProfiler.h"
#include "llvm/Support/Timer.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <sys/resource.h>

using namespace clang;

namespace offload {
namespace {

/// The host pass opens the device image only once it has parsed the source, so
/// it can run beside the device passes and wait here.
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
    Succeeded = ExecuteCompilerInvocation(&Compiler);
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

int runFrontend(ArrayRef<const char *> Args, AwaitFile Await) {
  growStackLimit();
  llvm::sys::PrintStackTraceOnErrorSignal(ClangPath);
  llvm::EnablePrettyStackTrace();
  initializeTargets();

  // The options say how to print diagnostics, so their own have to wait.
  DiagnosticOptions EarlyOptions;
  TextDiagnosticBuffer Early;
  DiagnosticsEngine EarlyDiags(DiagnosticIDs::create(), EarlyOptions, &Early,
                               /*ShouldOwnClient=*/false);
  auto Invocation = std::make_shared<CompilerInvocation>();
  bool Parsed = CompilerInvocation::CreateFromArgs(*Invocation, Args,
                                                   EarlyDiags, ClangProgram);

  // These listings live in the clang program, and not in its libraries.
  const FrontendOptions &Options = Invocation->getFrontendOpts();
  if (Options.PrintSupportedCPUs || Options.PrintSupportedExtensions ||
      Options.PrintEnabledExtensions) {
    Strings Command = {ClangPath.str(), "-cc1"};
    llvm::append_range(Command, Args);
    std::string Problem = toString(execute(Command));
    llvm::errs() << "error: " << Problem << '\n';
    return 1;
  }
  HeaderSearchOptions &Headers = Invocation->getHeaderSearchOpts();
  if (Headers.UseBuiltinIncludes && Headers.ResourceDir.empty())
    Headers.ResourceDir = GetResourcesPath(ClangPath);

  if (llvm::Triple(Invocation->getTargetOpts().Triple).isGPU())
    Invocation->getCodeGenOpts().PassBuilderCallbacks.emplace_back(
        registerDeviceRepairs);

  auto Containers = std::make_shared<PCHContainerOperations>();
  Containers->registerWriter(std::make_unique<ObjectFilePCHContainerWriter>());
  Containers->registerReader(std::make_unique<ObjectFilePCHContainerReader>());
  auto Compiler = std::make_unique<CompilerInstance>(Invocation, Containers);
  Compiler->createVirtualFileSystem(
      llvm::makeIntrusiveRefCnt<WaitingFileSystem>(Await), &Early);
  Compiler->createDiagnostics();
  Early.FlushDiagnostics(Compiler->getDiagnostics());
  if (!Parsed)
    return 1;

  llvm::ScopedFatalErrorHandler OnFatal(reportBackendError,
                                        &Compiler->getDiagnostics());
  bool Succeeded = compile(*Compiler);
  if (Options.DisableFree)
    llvm::BuryPointer(std::move(Compiler));
  return Succeeded ? 0 : 1;
}

} // namespace offload
