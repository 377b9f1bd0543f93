// Gives function templates the names that GCC does, so that C++ sources find
// them. The two differ where a signature has an expression with a qualified
// name, as in enable_if<std::is_integral<T>::value>: GCC writes the qualifier
// as a type, and leaves a namespace out.

#include "driver/frontend/internals/PrivateAccess.h"
#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/AST/Mangle.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

namespace {

/// Finds the qualifiers in the expressions of a type.
struct Qualifiers : DynamicRecursiveASTVisitor {
  bool VisitExpr(Expr *Name) override {
    NestedNameSpecifierLoc *Place = qualifierOf(*Name);
    if (!Place || !*Place || !Found.try_emplace(Place, *Place).second)
      return true;
    // A name has canonical types, whose expressions may be other nodes.
    NestedNameSpecifier Scope = Place->getNestedNameSpecifier();
    return Scope.getKind() != NestedNameSpecifier::Kind::Type ||
           TraverseType(Scope.getAsType()->getCanonicalTypeInternal());
  }

  llvm::MapVector<NestedNameSpecifierLoc *, NestedNameSpecifierLoc> Found;
};

} // namespace

/// One that Clang mangles as GCC does \p Old.
static NestedNameSpecifierLoc asGccHasIt(NestedNameSpecifier Old,
                                         ASTContext &Context) {
  if (Old.getKind() != NestedNameSpecifier::Kind::Type)
    return {};
  QualType Whole = Context.getTypeOfType(QualType(Old.getAsType(), 0),
                                         TypeOfKind::Qualified);
  return {NestedNameSpecifier(Whole.getTypePtr()), nullptr};
}

std::string gccNameOf(const NamedDecl &Named, StringRef Clangs) {
  Qualifiers All;
  // The name of a static variable has that of its function.
  const auto *Scope = dyn_cast<DeclContext>(&Named);
  for (Scope = Scope ? Scope : Named.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      if (const FunctionTemplateDecl *Primary = Function->getPrimaryTemplate())
        All.TraverseType(
            Primary->getTemplatedDecl()->getType().getCanonicalType());
  if (All.Found.empty())
    return Clangs.str();

  ASTContext &Context = Named.getASTContext();
  auto Mangle = [&](GlobalDecl Form) {
    std::string Name;
    llvm::raw_string_ostream Out(Name);
    std::unique_ptr<MangleContext>(Context.createMangleContext())
        ->mangleName(Form, Out);
    return Name;
  };
  SmallVector<GlobalDecl, 2> Forms;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Named))
    Forms = {{Constructor, Ctor_Complete}, {Constructor, Ctor_Base}};
  else if (Named.hasAttr<CUDAGlobalAttr>())
    Forms.emplace_back(cast<FunctionDecl>(&Named), KernelReferenceKind::Kernel);
  else if (!isa<CXXDestructorDecl>(Named))
    Forms.emplace_back(&Named);
  const GlobalDecl *Form = llvm::find_if(
      Forms, [&](GlobalDecl Each) { return Mangle(Each) == Clangs; });
  if (Form == Forms.end())
    return Clangs.str();
  for (auto [Place, Old] : All.Found)
    *Place = asGccHasIt(Old.getNestedNameSpecifier(), Context);
  std::string Name = Mangle(*Form);
  for (auto [Place, Old] : All.Found)
    *Place = Old;
  return Name;
}

static void rename(llvm::GlobalValue &Symbol, const std::string &Name) {
  llvm::Module &M = *Symbol.getParent();
  if (M.getNamedValue(Name))
    return;
  if (const llvm::Comdat *Old = Symbol.getComdat();
      Old && Old->getName() == Symbol.getName())
    for (llvm::GlobalObject *Member : llvm::to_vector(Old->getUsers()))
      Member->setComdat(M.getOrInsertComdat(Name));
  Symbol.setName(Name);
}

namespace {

struct GccNames : SourceRepair {
  void afterModule(CodeGenerator &Generator, llvm::Module &M) override {
    for (llvm::GlobalValue &Symbol : M.global_values()) {
      const auto *Source = dyn_cast_or_null<NamedDecl>(
          Generator.GetDeclForMangledName(Symbol.getName()));
      // HostSymbols.cpp names the kernels.
      if (Symbol.hasLocalLinkage() ||
          !isa_and_nonnull<FunctionDecl, VarDecl>(Source) ||
          Source->hasAttr<CUDAGlobalAttr>())
        continue;
      std::string Name = gccNameOf(*Source, Symbol.getName());
      if (Name == Symbol.getName())
        continue;
      if (llvm::GlobalValue *Guard =
              M.getNamedValue(("_ZGV" + Symbol.getName().substr(2)).str()))
        rename(*Guard, "_ZGV" + Name.substr(2));
      rename(Symbol, Name);
    }
  }
};

} // namespace

OwnedRepair gccNames() { return std::make_unique<GccNames>(); }

} // namespace offload
