#include "driver/frontend/sharing/Sharing.h"
#include "driver/frontend/DependencyList.h"
#include "driver/frontend/ModuleBytes.h"
#include "driver/frontend/sharing/OtherPreprocessor.h"
#include "clang/AST/Attr.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

Sharing::Sharing(ArrayRef<std::string> Args, ArrayRef<OtherPass> OtherPasses,
                 CompileObserver &Observer, OtherPassSetup Prepare)
    : Args(Args), Observer(Observer), Prepare(std::move(Prepare)) {
  for (auto [Number, Each] : llvm::enumerate(OtherPasses))
    Candidates.push_back({Number, Each});
}

Sharing::~Sharing() = default;

void Sharing::watch(CompilerInstance &Compiler, const DependencyList *List) {
  Own = &Compiler;
  Dependencies = List;
  if (!Candidates.empty())
    Trace = std::make_unique<TokenTrace>(Compiler.getPreprocessor());
}

std::string Sharing::obstacleTo(Candidate &Other) {
  if (Trace->SuggestsCode)
    return "a diagnostic suggests code, which may be spelt with a macro";
  bool IsNew = !Other.Reader;
  // It lives as long as the process, which ends without tidying up.
  if (IsNew)
    Other.Reader =
        OtherPreprocessor::start(Other.Who.Args, Observer, Prepare).release();
  if (!Other.Reader)
    return "its compile does not start";
  const CompilerInstance &Theirs = Other.Reader->compiler();
  if (!haveSameTraits(*Own, Theirs))
    return "their types or wavefronts differ";
  for (auto [ID, Where] : Trace->Builtins)
    if (!haveSameBuiltin(*Own, Theirs, ID))
      return Own->getPreprocessor().getBuiltinInfo().getName(ID) +
             " is used at " + Trace->describe(Where);
  if (std::string Why = Other.Reader->compare(*Trace); !Why.empty())
    return Why;
  if (Dependencies &&
      Dependencies->getDependencies() != Other.Reader->dependencies())
    return "they depend on different files";
  if (!IsNew)
    return "";

  if (!OwnTrial)
    OwnTrial = compileTrial(Args);
  std::optional<TrialCode> Trial = compileTrial(Other.Who.Args);
  if (!OwnTrial || !Trial || Trial->Rest != OwnTrial->Rest)
    return "their code differs in more than the processor";
  Other.Trial = std::move(*Trial);
  return "";
}

void Sharing::compare() {
  if (!Trace)
    return;
  bool Any = false;
  for (Candidate &Each : Candidates) {
    if (Each.Obstacle.empty())
      Each.Obstacle = obstacleTo(Each);
    Any |= Each.Obstacle.empty();
  }
  Trace->restart();
  if (!Any)
    Trace->stop();
}

bool Sharing::dropHindered() {
  llvm::erase_if(Candidates, [&](const Candidate &Each) {
    if (Each.Obstacle.empty())
      return false;
    Attempt<SharedModule> Nothing = decline(Each.Obstacle);
    Observer.share(Each.Number, Nothing);
    return true;
  });
  return !Candidates.empty();
}

bool Sharing::isWanted() {
  llvm::erase_if(Candidates, [&](const Candidate &Each) {
    return !Observer.wantsParse(Each.Number);
  });
  return dropHindered();
}

void Sharing::abandon() {
  for (Candidate &Each : Candidates)
    Each.Obstacle = "Clang crashed on the way";
  dropHindered();
}

bool Sharing::prove() {
  compare();
  return dropHindered();
}

/// Even if that is the target of this compile, it is not the others'.
static bool namesTarget(const Decl *Function) {
  return Function && llvm::any_of(Function->redecls(), [](const Decl *Each) {
           return Each->hasAttr<TargetAttr>() ||
                  Each->hasAttr<TargetVersionAttr>() ||
                  Each->hasAttr<TargetClonesAttr>();
         });
}

void Sharing::handOver(CodeGenerator &Generator, unsigned Warnings) {
  llvm::Module &M = *Generator.GetModule();
  std::vector<llvm::Function *> Targeted;
  for (llvm::Function &F : M) {
    if (llvm::none_of(TargetAttributes,
                      [&](StringRef Name) { return F.hasFnAttribute(Name); }))
      continue;
    bool HasOwn = namesTarget(Generator.GetDeclForMangledName(F.getName()));
    for (auto [Name, Usual] : llvm::zip(TargetAttributes, OwnTrial->Attributes))
      HasOwn |= F.getFnAttribute(Name).getValueAsString() != Usual;
    if (HasOwn)
      for (Candidate &Each : Candidates)
        Each.Obstacle = ("'" + F.getName() + "' has a target of its own").str();
    Targeted.push_back(&F);
  }
  dropHindered();

  for (const Candidate &Each : Candidates) {
    for (llvm::Function *F : Targeted) {
      for (auto [Name, Value] :
           llvm::zip(TargetAttributes, Each.Trial.Attributes)) {
        F->removeFnAttr(Name);
        if (!Value.empty())
          F->addFnAttr(Name, Value);
      }
    }
    Attempt<SharedModule> Shared = SharedModule{saveModule(M), Warnings};
    Observer.share(Each.Number, Shared);
  }
}

} // namespace offload
