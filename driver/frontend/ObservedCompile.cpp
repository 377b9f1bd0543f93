// Compiles a source as Clang would, perhaps from a preamble, and offers the
// parse to other architectures on the way.

#include "driver/exec/process/Apart.h"
#include "driver/exec/process/Child.h"
#include "driver/frontend/BackendWatch.h"
#include "driver/frontend/SourceWatch.h"
#include "driver/frontend/preamble/Preamble.h"
#include "driver/frontend/repairs/VariableOrder.h"
#include "driver/frontend/sharing/Sharing.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/FrontendTool/Utils.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {
namespace {

class ObservedCompile : public WrapperFrontendAction {
public:
  ObservedCompile(CompilerInstance &Compiler, const CompileRequest &Request,
                  CompileObserver &Observer)
      : WrapperFrontendAction(CreateFrontendAction(Compiler)),
        Compiler(Compiler), Request(Request), Observer(Observer),
        Others(Request.Args, Request.Peers,
               Request.Preamble.empty() ? "" : Request.Preamble[SharingField]) {
    if (!Request.Preamble.empty())
      configurePreamble(Compiler, Request.Preamble);
  }

  /// Gives up if the preamble may have made a difference so far.
  void vet(const llvm::Module *M) const;

private:
  struct Listener;
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef Name) override;
  CodeGenerator &generator() const {
    return *static_cast<CodeGenAction &>(*WrappedAction).getCodeGenerator();
  }
  void offerParse(ASTContext &Context);

  CompilerInstance &Compiler;
  const CompileRequest &Request;
  CompileObserver &Observer;
  Sharing Others;
  SourceWatch *Watch = nullptr;
};

struct ObservedCompile::Listener : ASTConsumer {
  explicit Listener(ObservedCompile &Action) : Action(Action) {}

  bool HandleTopLevelDecl(DeclGroupRef) override {
    Action.Observer.poll();
    return true;
  }
  void HandleTranslationUnit(ASTContext &Context) override {
    Action.vet(nullptr);
    orderHostOnlyVariables(Context, Action.generator());
    Action.offerParse(Context);
  }

  ObservedCompile &Action;
};

} // namespace

/// Has the include stacks that have been printed start from the source's own
/// lines, and gives up if the preamble's file shows in any other way.
static void mendMessages(const CompileRequest &Request,
                         CompileObserver &Observer) {
  if (Request.Preamble.empty())
    return;
  std::string Said = contentOf(STDERR_FILENO);
  if (StringRef(Said).contains("\033["))
    Observer.giveUp("Clang would not colour the source in its diagnostics");
  if (!StringRef(Said).contains(PreambleFile))
    return;
  // Clang has the source's first line include the preamble's file.
  std::string Outermost =
      "In file included from " + Request.Args.back() + ":1:";
  ArrayRef<unsigned> Places = Request.Skipped.Lines;
  Strings Lines;
  for (StringRef Line : llvm::split(Said, '\n')) {
    auto [Before, After] = Line.split(PreambleFile);
    size_t Number = 0;
    if (Before == Line)
      Lines.emplace_back(Line);
    else if (!Lines.empty() && Lines.back().ends_with(Outermost) &&
             llvm::to_integer(After.trim(':'), Number) &&
             Number - 1 < Places.size())
      Lines.back().replace(Lines.back().size() - 2, 1,
                           llvm::utostr(Places[Number - 1]));
    else
      Observer.giveUp("a diagnostic points into the preamble");
  }
  discardMessages();
  llvm::errs() << llvm::join(Lines, "\n");
}

void ObservedCompile::vet(const llvm::Module *M) const {
  if (Request.Preamble.empty())
    return;
  if (Watch->PopsPreamble)
    Observer.giveUp("a pragma pops what the preamble pushed");
  if (Compiler.getDiagnostics().hasErrorOccurred())
    Observer.giveUp("there are errors");
  mendMessages(Request, Observer);
  // Such types are numbered in the order in which their names are first needed.
  if (M && llvm::any_of(M->global_values(), [](const llvm::GlobalValue &Each) {
        return Each.getName().starts_with("_Z") &&
               Each.getName().contains("$_");
      }))
    Observer.giveUp("a symbol's name holds an unnamed type");
}

std::unique_ptr<ASTConsumer>
ObservedCompile::CreateASTConsumer(CompilerInstance &, StringRef Name) {
  Preprocessor &PP = Compiler.getPreprocessor();
  auto Owned = std::make_unique<SourceWatch>(PP, Observer.Found);
  Watch = Owned.get();
  PP.addPPCallbacks(std::move(Owned));
  Others.watch(PP);
  Consumers Both;
  Both.push_back(std::make_unique<Listener>(*this));
  Both.push_back(WrapperFrontendAction::CreateASTConsumer(Compiler, Name));
  if (!Both.back())
    return nullptr;
  if (Request.Preamble.empty())
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  return preambleConsumer(Compiler, Request.Preamble, Request.Skipped.Size,
                          std::move(Both));
}

void ObservedCompile::offerParse(ASTContext &Context) {
  if (Compiler.getDiagnostics().hasErrorOccurred())
    return;
  std::vector<const Sharing::Candidate *> Wanted;
  for (Sharing::Candidate &Each : Others.Candidates) {
    if (Observer.wantsParse(Each.Who))
      Wanted.push_back(&Each);
    else
      Each.Obstacle = "it is not needed";
  }
  bool Any = Others.prove();
  for (const Sharing::Candidate *Each : Wanted)
    if (!Each->Obstacle.empty())
      Observer.share(Each->Who, createStringError(Each->Obstacle));
  if (!Any)
    return;

  // Clang goes from finishing the module to linking the device libraries, which
  // differ among architectures, with no stop. So a copy of this process
  // finishes it too, and this one goes on undisturbed.
  runApart([&] {
    keepMessagesApart();
    generator().HandleTranslationUnit(Context);
    llvm::Module *M = generator().GetModule();
    if (!M || Compiler.getDiagnostics().hasErrorOccurred())
      return 1;
    vet(M);
    Compiler.getPreprocessor().EndSourceFile();
    unsigned Warnings = Compiler.getDiagnosticClient().getNumWarnings();
    for (const Sharing::Candidate *Each : Wanted)
      if (Each->Obstacle.empty())
        Observer.share(Each->Who, Others.handOver(*M, *Each, Warnings));
    return 0;
  });
}

void compileSource(const CompileRequest &Request, CompileObserver &Observer) {
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Request.Args, Observer.Files);
  if (!Compiler)
    return;
  Observer.Found.UsesArchList |= Compiler->getCodeGenOpts().MacroDebugInfo;
  const LangOptions &Language = Compiler->getLangOpts();
  Observer.Found.Files.NamesInodes =
      offloadsOpenMP(Language) ||
      (Language.GPURelocatableDeviceCode && Language.CUID.empty());

  ObservedCompile Action(*Compiler, Request, Observer);
  beforePasses(*Compiler, [&](llvm::Module &M) { Action.vet(&M); });
  BackendWatch Backend(*Compiler, Observer, [&] {
    if (Compiler->hasPreprocessor())
      Compiler->getPreprocessor().EndSourceFile();
    Compiler->clearOutputFiles(/*EraseFiles=*/true);
    Compiler->printDiagnosticStats();
    Action.vet(nullptr);
    if (Compiler->getDiagnostics().hasErrorOccurred())
      leave(1);
  });
  bool Succeeded =
      runGuarded(*Compiler, [&] { return Compiler->ExecuteAction(Action); });
  if (!Request.Preamble.empty() && !Succeeded)
    Observer.giveUp("there are errors");
  mendMessages(Request, Observer);
  if (Succeeded)
    Backend.finish();
  leave(1);
}

} // namespace offload
