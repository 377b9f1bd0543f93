// Gives __host__ and __device__ the meaning that they have with nvcc.
//
// Clang makes them part of a function's signature, and chooses overloads by
// them. With nvcc a function has one identity on both sides, and its space only
// says where its code goes. NVIDIA's headers are written for that. So Clang is
// told that every function is for both sides, and that the definitions for the
// other side are in another file: it then neither checks them for this side,
// nor emits them. CrossCalls.cpp deals with the calls that cross over.

#include "driver/frontend/Frontend.h"
#include "driver/frontend/nvcc/Preprocessing.h"
#include "driver/frontend/nvcc/Spaces.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/AttrSubjectMatchRules.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace offload {

/// Is applied to every function, after its own attributes.
static constexpr const char *EveryFunction = "offload_function";

/// Clang goes by explicit attributes when it matches a template's
/// specializations, so none is left.
template <class Attribute> static void addImplicitly(Decl &Function) {
  if (auto *Given = Function.getAttr<Attribute>())
    Given->setImplicit(true);
  else
    Function.addAttr(Attribute::CreateImplicit(Function.getASTContext()));
}

static void putOnBothSides(Decl &Function) {
  addImplicitly<CUDAHostAttr>(Function);
  addImplicitly<CUDADeviceAttr>(Function);
}

/// Clang takes the virtual destructor of an explicit instantiation to be needed
/// on every side that it is for, even if it is in another file. No overload
/// depends on a destructor, so one that may be the host's and virtual stays so.
static bool staysOnHost(const FunctionDecl &Function) {
  const auto *Destructor = dyn_cast<CXXDestructorDecl>(&Function);
  if (!Destructor || !Destructor->isDependentContext())
    return false;
  const CXXRecordDecl &Class = *Destructor->getParent();
  if (const CXXDestructorDecl *Declared = Class.getDestructor())
    return !Declared->hasAttr<CUDADeviceAttr>();
  return !writtenSpaces(Function).Device &&
         (Destructor->isVirtualAsWritten() || Class.getNumBases());
}

static void prepare(FunctionDecl &Function) {
  if (Function.hasAttr<CUDAGlobalAttr>())
    return Function.dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
  if (staysOnHost(Function))
    return;
  putOnBothSides(Function);
  // The toolkit declares some of Clang's builtins, such as __syncthreads.
  if (const IdentifierInfo *Name = Function.getIdentifier();
      Name && Name->getBuiltinID())
    for (NamedDecl *Each : Function.getTranslationUnitDecl()->lookup(Name))
      if (Each->isImplicit() && isa<FunctionDecl>(Each))
        putOnBothSides(*Each);
}

namespace {

/// nvcc.h defines __host__ and __device__ as the first two.
struct SpaceAttribute : ParsedAttrInfo {
  SpaceAttribute() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, "offload_host"},
                                         {ParsedAttr::AS_GNU, "offload_device"},
                                         {ParsedAttr::AS_GNU, EveryFunction}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *Declared,
                                   const ParsedAttr &Given) const override {
    bool IsDevice = Given.getAttrName()->isStr("offload_device");
    auto *Function = dyn_cast<FunctionDecl>(Declared);
    const auto *Variable = dyn_cast<VarDecl>(Declared);
    if (Function && Given.getAttrName()->getName() == EveryFunction)
      prepare(*Function);
    else if (Function && !IsDevice)
      Function->addAttr(CUDAHostAttr::Create(S.Context, Given.getRange()));
    else if (Function || (IsDevice && Variable && !Variable->hasLocalStorage()))
      Declared->addAttr(CUDADeviceAttr::Create(S.Context, Given.getRange()));
    return AttributeApplied;
  }
};

/// Stands for the file that has the other side's definitions.
class OtherSide : public ExternalSemaSource {
public:
  OtherSide(Sema &S, bool IsRelaxed) : S(S), IsRelaxed(IsRelaxed) {}

  bool defines(const FunctionDecl &Function) const {
    bool OnDevice = S.getLangOpts().CUDAIsDevice;
    return !spacesOf(Function, IsRelaxed).has(OnDevice) ||
           (OnDevice && replacesHostLibrary(Function));
  }

private:
  ExtKind hasExternalDefinitions(const Decl *Declared) override {
    const auto *Function = dyn_cast<FunctionDecl>(Declared);
    if (!Function || !defines(*Function))
      return EK_ReplyHazy;
    // Otherwise Clang would still emit a copy to inline.
    if (Function->isThisDeclarationADefinition() &&
        !Function->hasAttr<NoInlineAttr>())
      const_cast<Decl *>(Declared)->addAttr(
          NoInlineAttr::CreateImplicit(S.Context));
    return EK_Always;
  }

  /// The parser has reached the end, where no attribute may still be pushed.
  void ReadPendingInstantiations(
      SmallVectorImpl<std::pair<ValueDecl *, SourceLocation>> &) override {
    llvm::erase_if(S.PragmaAttributeStack, [](const auto &Group) {
      return Group.Namespace && Group.Namespace->getName() == EveryFunction;
    });
    // The other side may use them, in code that this pass has not read.
    S.UnusedFileScopedDecls.erase(
        S.UnusedFileScopedDecls.begin(nullptr, /*LocalOnly=*/true),
        S.UnusedFileScopedDecls.end());
  }

  /// Everything is instantiated, and Clang is about to check all that this
  /// side's code reaches. That must stop at the other side's functions. They
  /// also get their true side, which keeps them out of virtual tables.
  void ReadDeclsToCheckForDeferredDiags(
      llvm::SmallSetVector<Decl *, 4> &Definitions) override {
    for (Decl *Each : Definitions) {
      auto *Function = dyn_cast<FunctionDecl>(Each);
      if (!Function || !defines(*Function))
        continue;
      S.DeviceDeferredDiags.erase(Function);
      if (!Function->isConstexpr() && Function->doesThisDeclarationHaveABody())
        Function->setBody(CompoundStmt::CreateEmpty(S.Context, 0, false));
      if (replacesHostLibrary(*Function))
        continue;
      for (FunctionDecl *Declaration : Function->redecls())
        if (S.getLangOpts().CUDAIsDevice)
          Declaration->dropAttr<CUDADeviceAttr>();
        else
          Declaration->dropAttr<CUDAHostAttr>();
    }
  }

  Sema &S;
  bool IsRelaxed;
};

class ExecutionSpaces : public SourceRepair {
public:
  explicit ExecutionSpaces(CompilerInstance &Compiler)
      : Compiler(Compiler),
        IsRelaxed(hasSetting(Compiler, "__CUDACC_RELAXED_CONSTEXPR__")) {
    prepareNvccPreprocessor(Compiler.getPreprocessor(), &Unchecked);
  }

private:
  void InitializeSema(Sema &S) override;
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void CompletedTagDefinition(const TagDecl *Completed) override;
  void afterModule(CodeGenerator &Generator, llvm::Module &M) override {
    checkCrossCalls(Generator, M, IsRelaxed, Unchecked);
  }

  CompilerInstance &Compiler;
  bool IsRelaxed;
  std::vector<SourceLocation> Unchecked;
  AttributeFactory Factory;
  ParsedAttributes Pushed{Factory};
};

} // namespace

static const ParsedAttrInfoRegistry::Add<SpaceAttribute>
    SpaceSpellings("offload-spaces", "");

void ExecutionSpaces::InitializeSema(Sema &S) {
  auto Source = llvm::makeIntrusiveRefCnt<OtherSide>(S, IsRelaxed);
  S.Context.setExternalSource(Source);
  S.addExternalSource(Source);

  IdentifierInfo *Name = &S.Context.Idents.get(EveryFunction);
  ParsedAttr *Attribute = Pushed.addNew(Name, {}, AttributeScopeInfo(), nullptr,
                                        0, ParsedAttr::Form::GNU());
  S.PragmaAttributeStack.push_back(
      {{}, Name, {{{}, Attribute, {attr::SubjectMatchRule_function}, true}}});

  // For CUDA, Clang would declare each operator new once for each side.
  Compiler.getLangOpts().CUDA = false;
  S.DeclareGlobalNewDelete();
  Compiler.getLangOpts().CUDA = true;
}

/// Gives an extended lambda the members by which nvcc.h's traits know it.
void ExecutionSpaces::CompletedTagDefinition(const TagDecl *Completed) {
  auto *Closure = dyn_cast<CXXRecordDecl>(const_cast<TagDecl *>(Completed));
  if (!Closure || !Closure->isLambda())
    return;
  const CXXMethodDecl &Call = *Closure->getLambdaCallOperator();
  const auto *Outer = dyn_cast<FunctionDecl>(Closure->getDeclContext());
  Spaces Written = writtenSpaces(Call);
  if (!Written.Device || !Outer || Outer->hasAttr<CUDAGlobalAttr>() ||
      !spacesOf(*Outer, /*IsRelaxed=*/false).Host)
    return;
  ASTContext &Context = Closure->getASTContext();
  auto Add = [&](StringRef Name) {
    auto *Member = TypedefDecl::Create(
        Context, Closure, {}, {}, &Context.Idents.get(Name),
        Context.getTrivialTypeSourceInfo(Context.getCanonicalTagType(Closure)));
    Member->setImplicit();
    Member->setAccess(AS_public);
    Closure->addDecl(Member);
  };
  Add(Written.Host ? "__offload_host_device_lambda"
                   : "__offload_device_lambda");
  if (!Written.Host && !Call.getDeclaredReturnType()->getContainedAutoType())
    Add("__offload_typed_lambda");
}

OwnedRepair executionSpaces(CompilerInstance &Compiler) {
  return std::make_unique<ExecutionSpaces>(Compiler);
}

} // namespace offload
