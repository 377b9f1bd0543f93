#include "driver/frontend/ObservedCompile.h"
#include "driver/cache/FileWatch.h"
#include "driver/frontend/DependencyList.h"
#include "driver/frontend/HeaderWatch.h"
#include "driver/frontend/SourceWatch.h"
#include "driver/frontend/nvcc/corrections/Corrections.h"
#include "support/process/Fork.h"
#include "clang/CodeGen/ModuleBuilder.h"

using namespace clang;

namespace offload {

ObservedCompile::ObservedCompile(CompilerInstance &Compiler,
                                 ArrayRef<std::string> Args,
                                 ArrayRef<OtherPass> OtherPasses,
                                 CompileObserver &Observer,
                                 OtherPassSetup Prepare)
    : RepairedAction(Compiler, Observer.Found.Interface), Observer(Observer),
      Others(Args, OtherPasses, Observer, std::move(Prepare)),
      Dependencies(DependencyList::attach(Compiler)),
      Backend(Compiler, Observer),
      FirstName(Compiler.getFrontendOpts().Inputs.front().getFile()) {
  const LangOptions &Language = Compiler.getLangOpts();
  Observer.Found.UsesArchList |= Compiler.getCodeGenOpts().MacroDebugInfo;
  Observer.Found.Files.NamesInodes =
      offloadsOpenMP(Language) ||
      (Language.GPURelocatableDeviceCode && Language.CUID.empty());
}

void ObservedCompile::poll() {
  FileWatch Own(nullptr);
  Observer.poll();
}

std::unique_ptr<ASTConsumer>
ObservedCompile::CreateASTConsumer(CompilerInstance &, StringRef Name) {
  watchSource(Compiler.getPreprocessor(), Observer.Found);
  watchHeaders(Compiler.getPreprocessor(), Observer.Found);
  std::unique_ptr<ASTConsumer> All =
      RepairedAction::CreateASTConsumer(Compiler, Name);
  Others.watch(Compiler, Dependencies.get());
  return All;
}

void ObservedCompile::endParse(ASTContext &Context) {
  if (Dependencies)
    Observer.Found.Dependencies = Dependencies->text(Compiler, FirstName);
  RepairedAction::endParse(Context);
  if (!Compiler.getDiagnostics().hasErrorOccurred())
    shareParse(Context);
  Backend.begin();
}

void ObservedCompile::shareParse(ASTContext &Context) {
  FileWatch Own(nullptr);
  if (!Others.isWanted())
    return;
  // Clang goes from finishing the module to linking the device libraries, which
  // differ among architectures, with no stop. So a copy of this process
  // finishes it too, and this one goes on undisturbed.
  Ending End = runInFork([&] {
    forkMessages();
    if (!Others.prove())
      return 0;
    {
      FileWatch Clangs(&Observer.Found.Files);
      generator().HandleTranslationUnit(Context);
    }
    if (generator().GetModule())
      afterModule();
    if (generator().GetModule() &&
        !Compiler.getDiagnostics().hasErrorOccurred())
      Others.handOver(generator(),
                      Compiler.getDiagnosticClient().getNumWarnings());
    return 0;
  });
  if (End.Signal)
    Others.abandon();
}

void ObservedCompile::ExecuteAction() {
  WrapperFrontendAction::ExecuteAction();
  Backend.end();
}

void ObservedCompile::run(Corrections &Corrected) {
  Corrected.watch(Compiler);
  if (runGuarded(Compiler, [&] {
        FileWatch Clangs(&Observer.Found.Files);
        return Compiler.ExecuteAction(*this);
      }))
    Backend.finish();
}

void compileSource(ArrayRef<std::string> Args, ArrayRef<OtherPass> OtherPasses,
                   CompileObserver &Observer) {
  Corrections Corrected(Args);
  do {
    Strings Now = Corrected.arguments();
    if (std::unique_ptr<CompilerInstance> Compiler =
            makeCompiler(Now, Observer.Files))
      ObservedCompile(*Compiler, Now, OtherPasses, Observer).run(Corrected);
    // They may need other corrections.
    OtherPasses = {};
  } while (Corrected.startAgain());
  Observer.fail();
}

} // namespace offload
