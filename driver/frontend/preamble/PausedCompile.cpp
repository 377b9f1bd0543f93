// A preamble is a compiler that has read the directives which sources start
// with, and waits. A copy of it compiles the rest of each source. Nothing is
// saved or restored, so nothing can be lost; all that has to be put right is
// what the compiler knew of the source before it had one.

#include "driver/cache/FileWatch.h"
#include "driver/frontend/ObservedCompile.h"
#include "driver/frontend/internals/DebugFileSwap.h"
#include "driver/frontend/internals/MainFileSwap.h"
#include "driver/frontend/internals/PrivateAccess.h"
#include "driver/frontend/sharing/OtherPreprocessor.h"
#include "support/process/Fork.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/Module.h"
#include <list>

using namespace clang;

namespace offload {
namespace {

class PausedCompile : public ObservedCompile {
public:
  PausedCompile(CompilerInstance &Compiler, ArrayRef<std::string> Args,
                ArrayRef<OtherPass> OtherPasses, CompileObserver &Observer,
                const PreambleText &Start, MainFileSwap &Main,
                llvm::function_ref<Strings()> Pause)
      : ObservedCompile(
            Compiler, Args, OtherPasses, Observer,
            [this](CompilerInstance &Theirs) { return prepareOther(Theirs); }),
        Start(Start), Main(Main), Pause(Pause) {}

private:
  std::function<void()> prepareOther(CompilerInstance &Theirs);
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef Name) override;
  void pause();
  Refusal resume(ArrayRef<std::string> Args);
  void endParse(ASTContext &Context) override;

  const PreambleText &Start;
  MainFileSwap &Main;
  llvm::function_ref<Strings()> Pause;
  /// Those of the other passes, and those that have come as far as the pause.
  std::list<MainFileSwap> OtherFiles;
  std::vector<MainFileSwap *> Waiting;
  bool HasResumed = false;
};

} // namespace

std::function<void()> PausedCompile::prepareOther(CompilerInstance &Theirs) {
  MainFileSwap &File = OtherFiles.emplace_back(Theirs, Start);
  return [this, &File, &Theirs] {
    File.begin([this, &File, &Theirs] {
      Waiting.push_back(&File);
      OtherPreprocessor::pause(Theirs.getPreprocessor());
    });
  };
}

std::unique_ptr<ASTConsumer>
PausedCompile::CreateASTConsumer(CompilerInstance &, StringRef Name) {
  Main.begin([this] { pause(); });
  return ObservedCompile::CreateASTConsumer(Compiler, Name);
}

void PausedCompile::pause() {
  FileWatch Own(nullptr);
  if (bytesPrinted())
    Observer.giveUp("its headers have diagnostics");
  if (hasUsedCompilationID(Compiler.getASTContext()))
    Observer.giveUp("its headers name a symbol after the source");
  Others.compare();
  for (const MainFileSwap &Each : OtherFiles)
    if (!Each.Obstacle.empty())
      Observer.giveUp(Each.Obstacle);
  for (const std::string &Why :
       {Main.Obstacle, Observer.Found.Files.WhyUncacheable})
    if (!Why.empty())
      Observer.giveUp(Why);

  if (Refusal Refused = resume(Pause()))
    Observer.giveUp(Refused->Why);
  HasResumed = true;
}

Refusal PausedCompile::resume(ArrayRef<std::string> Args) {
  // These are the options that a preamble's key leaves out.
  IgnoringDiagConsumer Silence;
  std::unique_ptr<CompilerInstance> Given =
      makeCompiler(Args, Observer.Files, &Silence);
  if (!Given)
    return decline("its options are wrong");
  Compiler.getLangOpts().CUID = Given->getLangOpts().CUID;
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

  StringRef Source = Given->getFrontendOpts().Inputs.front().getFile();
  llvm::Module &M = *generator().GetModule();
  M.setModuleIdentifier(Source);
  M.setSourceFileName(Source);
  if (Refusal Why = Main.swapIn(Source))
    return Why;
  for (MainFileSwap *Each : Waiting)
    if (Refusal Why = Each->swapIn(Source))
      return Why;
  return swapDebugFile(Compiler, generator());
}

void PausedCompile::endParse(ASTContext &Context) {
  FileWatch Own(nullptr);
  if (!HasResumed)
    Observer.giveUp("its headers have diagnostics");
  // Its diagnostics depend on what came first in the file.
  if (Compiler.getPreprocessor().isInNamedModule())
    Observer.giveUp("the source declares a module");
  FileWatch Clangs(&Observer.Found.Files);
  ObservedCompile::endParse(Context);
}

void compilePaused(ArrayRef<std::string> Args, ArrayRef<OtherPass> OtherPasses,
                   const PreambleText &Start, CompileObserver &Observer,
                   llvm::function_ref<Strings()> Pause) {
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, Observer.Files);
  if (!Compiler)
    Observer.fail();
  MainFileSwap Main(*Compiler, Start);
  PausedCompile(*Compiler, Args, OtherPasses, Observer, Start, Main, Pause)
      .run();
}

} // namespace offload
