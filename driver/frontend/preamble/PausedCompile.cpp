#include "driver/frontend/preamble/PausedCompile.h"
#include "driver/cache/FileWatch.h"
#include "driver/frontend/DependencyList.h"
#include "driver/frontend/ObservedCompile.h"
#include "driver/frontend/internals/DebugFileSwap.h"
#include "driver/frontend/internals/HeldDiagnostics.h"
#include "driver/frontend/internals/HostEntries.h"
#include "driver/frontend/internals/MainFileSwap.h"
#include "driver/frontend/internals/PrivateAccess.h"
#include "driver/frontend/internals/SearchPathSwap.h"
#include "driver/frontend/nvcc/corrections/Corrections.h"
#include "driver/frontend/sharing/OtherPreprocessor.h"
#include "support/process/Fork.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"
#include <list>

using namespace clang;

namespace offload {
namespace {

using WaitForOrder = llvm::function_ref<Continuation(const Pause &)>;

class PausedCompile : public ObservedCompile {
public:
  PausedCompile(CompilerInstance &Compiler, ArrayRef<std::string> Args,
                ArrayRef<OtherPass> OtherPasses, CompileObserver &Observer,
                StringRef Folder, Placeholder &Main, WaitForOrder Wait)
      : ObservedCompile(
            Compiler, Args, OtherPasses, Observer,
            [this](CompilerInstance &Theirs) { return prepareOther(Theirs); }),
        Folder(Folder), Main(Main), Wait(Wait),
        Held(HeldDiagnostics::install(Compiler.getDiagnostics())) {}

private:
  BeginOtherPass prepareOther(CompilerInstance &Theirs);
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef Name) override;
  void ExecuteAction() override;
  void pause();
  Pause describePause() const;
  Attempt<> adopt(ArrayRef<std::string> Args, const Pause &Now);
  Attempt<> resume(std::list<MainFileSwap> &Swaps);
  void endParse(ASTContext &Context) override;

  StringRef Folder;
  Placeholder &Main;
  WaitForOrder Wait;
  HeldDiagnostics &Held;
  /// What Clang has printed about its options.
  std::pair<std::string, std::string> Opening;
  std::list<Placeholder> OtherFiles;
  /// Main, and those of the other passes that have come as far as the pause.
  std::vector<Placeholder *> Waiting;
  /// Of the first source, for OpenMP's device pass.
  std::string HostCode;
  bool HasResumed = false;
};

} // namespace

BeginOtherPass PausedCompile::prepareOther(CompilerInstance &Theirs) {
  Placeholder &File = OtherFiles.emplace_back(Theirs, Folder);
  return [this, &File, &Theirs](DependencyList *List) {
    File.begin(List, [this, &File, &Theirs] {
      Waiting.push_back(&File);
      OtherPreprocessor::pause(Theirs.getPreprocessor());
    });
  };
}

std::unique_ptr<ASTConsumer>
PausedCompile::CreateASTConsumer(CompilerInstance &, StringRef Name) {
  FileWatch Own(nullptr);
  Opening = printedSoFar();
  discardMessages();
  // Clang would read it through the recording file system.
  HostCode = std::exchange(Compiler.getLangOpts().OMPHostIRFile, "");
  Main.begin(Dependencies.get(), [this] { pause(); });
  FileWatch Clangs(&Observer.Found.Files);
  return ObservedCompile::CreateASTConsumer(Compiler, Name);
}

void PausedCompile::ExecuteAction() {
  {
    FileWatch Own(nullptr);
    if (Attempt<> Done = loadHostEntries(Compiler, generator(), HostCode);
        !Done)
      Observer.giveUp(Done.declined().Why);
  }
  ObservedCompile::ExecuteAction();
}

Pause PausedCompile::describePause() const {
  auto Limited = [&](PreambleScope Scope, const Twine &Why) {
    return Pause{Scope, Why.str(), Main.size(), searchesOf(Compiler)};
  };
  if (Compiler.getDiagnostics().hasErrorOccurred())
    return Limited(PreambleScope::OneCompile, "its headers have errors");
  if (StringRef Why = Observer.Found.Files.WhyUncacheable; !Why.empty())
    return Limited(PreambleScope::OneCompile, Why);
  if (hasUsedCompilationID(Compiler.getASTContext()))
    return Limited(PreambleScope::OneSource,
                   "its headers name a symbol after the source");
  for (const Placeholder *Each : Waiting)
    if (!Each->NamesSource.empty())
      return Limited(PreambleScope::OneSource, Each->NamesSource);
  return Limited(PreambleScope::AnySource, "");
}

void PausedCompile::pause() {
  FileWatch Own(nullptr);
  if (bytesPrinted())
    Observer.giveUp("Clang prints something while it reads the headers");
  Waiting = {&Main};
  Others.compare();
  for (const Placeholder *Each : Waiting)
    if (!Each->Obstacle.empty())
      Observer.giveUp(Each->Obstacle);

  std::list<MainFileSwap> Swaps;
  auto Prepare = [&] {
    for (Placeholder *Each : Waiting)
      Swaps.emplace_back(*Each, Each == &Main ? &Held : nullptr);
  };
  Pause Now = describePause();
  Now.PrepareCopies = Prepare;
  Continuation Next = Wait(Now);
  if (Attempt<> Done = adopt(Next.Args, Now); !Done)
    Observer.reject(Done.declined().Why);
  if (Next.Step) {
    for (Placeholder *Each : Waiting)
      Each->add(*Next.Step);
    return;
  }
  if (Attempt<> Done = resume(Swaps); !Done)
    Observer.reject(Done.declined().Why);
  HasResumed = true;
  Observer.Found.Times = {};
}

/// Takes the options that a preamble's key leaves out.
Attempt<> PausedCompile::adopt(ArrayRef<std::string> Args, const Pause &Now) {
  if (Args.empty())
    return Success();
  IgnoringDiagConsumer Silence;
  std::unique_ptr<CompilerInstance> Given =
      makeCompiler(Args, Observer.Files, &Silence);
  if (!Given)
    return decline("its options are wrong");
  StringRef Source = Given->getFrontendOpts().Inputs.front().getFile();
  std::string &ID = Compiler.getLangOpts().CUID;
  if (Now.Scope != PreambleScope::AnySource &&
      (Source != Main.Source || ID != Given->getLangOpts().CUID))
    return decline(Now.Why);
  for (Placeholder *Each : Waiting) {
    Each->Source = Source;
    if (Attempt<> Done =
            swapSearchPath(Each->Compiler, Given->getHeaderSearchOpts());
        !Done)
      return Done;
  }
  ID = Given->getLangOpts().CUID;
  Compiler.getFrontendOpts().OutputFile = Given->getFrontendOpts().OutputFile;
  Compiler.getDependencyOutputOpts().Targets =
      Given->getDependencyOutputOpts().Targets;
  CodeGenOptions &Code = Compiler.getCodeGenOpts();
  const CodeGenOptions &Theirs = Given->getCodeGenOpts();
  Code.MainFileName = Theirs.MainFileName;
  Code.ObjectFilenameForDebug = Theirs.ObjectFilenameForDebug;
  Code.CudaGpuBinaryFileName = Theirs.CudaGpuBinaryFileName;
  Code.OffloadObjects = Theirs.OffloadObjects;
  Code.CommandLineArgs = Theirs.CommandLineArgs;
  return loadHostEntries(Compiler, generator(),
                         Given->getLangOpts().OMPHostIRFile);
}

Attempt<> PausedCompile::resume(std::list<MainFileSwap> &Swaps) {
  llvm::Module &M = *generator().GetModule();
  M.setModuleIdentifier(Main.Source);
  M.setSourceFileName(Main.Source);
  for (MainFileSwap &Each : Swaps)
    if (Attempt<> Done = Each.swapIn(Main.Source); !Done)
      return Done;
  llvm::outs() << Opening.first;
  llvm::errs() << Opening.second;
  Held.release();
  return swapDebugFile(Compiler, generator());
}

void PausedCompile::endParse(ASTContext &Context) {
  FileWatch Own(nullptr);
  if (!HasResumed)
    Observer.giveUp("its headers have errors");
  // Its diagnostics depend on what came first in the file.
  if (Compiler.getPreprocessor().isInNamedModule())
    Observer.giveUp("the source declares a module");
  FileWatch Clangs(&Observer.Found.Files);
  ObservedCompile::endParse(Context);
}

void compilePaused(ArrayRef<std::string> Args, ArrayRef<OtherPass> OtherPasses,
                   StringRef Folder, CompileObserver &Observer,
                   WaitForOrder Wait) {
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, Observer.Files);
  if (!Compiler)
    Observer.fail();
  Placeholder Main(*Compiler, Folder);
  PausedCompile Action(*Compiler, Args, OtherPasses, Observer, Folder, Main,
                       Wait);
  Corrections Corrected(Args);
  Action.run(Corrected);
  if (Corrected.startAgain())
    Observer.giveUp("the source needs corrections");
  Observer.fail();
}

} // namespace offload
