// Clang heeds __restrict__ on parameters alone, and nvcc on variables too.
// Where a kernel hands a parameter to such a variable and never names it again,
// the variable's promise is the parameter's.

#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/AST/Stmt.h"

using namespace clang;

namespace offload {

/// The parameter that \p Pointer is, but for casts and offsets.
static ParmVarDecl *parameterUnder(Expr *Pointer) {
  Pointer = Pointer->IgnoreParenCasts();
  if (!Pointer->getType()->isPointerType())
    return nullptr;
  if (auto *Sum = dyn_cast<BinaryOperator>(Pointer); Sum && Sum->isAdditiveOp())
    return parameterUnder(Sum->getLHS());
  auto *Name = dyn_cast<DeclRefExpr>(Pointer);
  return Name ? dyn_cast<ParmVarDecl>(Name->getDecl()) : nullptr;
}

static unsigned countMentions(const Stmt *Body, const ParmVarDecl *Parameter) {
  unsigned Count = 0;
  for (SmallVector<const Stmt *> Left = {Body}; !Left.empty();) {
    const Stmt *Each = Left.pop_back_val();
    if (!Each)
      continue;
    const auto *Name = dyn_cast<DeclRefExpr>(Each);
    Count += Name && Name->getDecl() == Parameter;
    append_range(Left, Each->children());
  }
  return Count;
}

static void restrictParameters(CompoundStmt &Body) {
  for (Stmt *Statement : Body.body())
    if (auto *Group = dyn_cast<DeclStmt>(Statement))
      for (Decl *Each : Group->decls())
        if (auto *Variable = dyn_cast<VarDecl>(Each);
            Variable && Variable->hasInit() &&
            Variable->getType().isRestrictQualified())
          if (ParmVarDecl *Source = parameterUnder(Variable->getInit());
              Source && countMentions(&Body, Source) == 1)
            Source->setType(Source->getType().withRestrict());
}

static void findKernels(Decl *Declared) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(Declared))
    llvm::for_each(cast<DeclContext>(Declared)->decls(), findKernels);
  if (auto *Kernel = dyn_cast<FunctionDecl>(Declared);
      Kernel && Kernel->hasAttr<CUDAGlobalAttr>() && !Kernel->isTemplated())
    if (auto *Body = dyn_cast_or_null<CompoundStmt>(Kernel->getBody()))
      restrictParameters(*Body);
}

namespace {

class LocalRestrict : public SourceRepair {
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    llvm::for_each(Group, findKernels);
    return true;
  }
};

} // namespace

OwnedRepair localRestrict() { return std::make_unique<LocalRestrict>(); }

} // namespace offload
