// Clang heeds __restrict__ on parameters alone, and nvcc on variables too.
// Where a kernel hands a parameter to such a variable and never names it again,
// the variable's promise is the parameter's.

#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/nvcc/Statements.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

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

static unsigned countMentions(Stmt *Body, const ParmVarDecl *Parameter) {
  unsigned Count = 0;
  forEachStatement(Body, [&](Stmt &Each) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Each);
    Count += Name && Name->getDecl() == Parameter;
  });
  return Count;
}

/// The parameter that \p Local restricts, if it is such a variable.
static ParmVarDecl *restrictedBy(Decl *Local) {
  auto *Variable = dyn_cast<VarDecl>(Local);
  return Variable && Variable->hasInit() &&
                 Variable->getType().isRestrictQualified()
             ? parameterUnder(Variable->getInit())
             : nullptr;
}

void restrictParameters(FunctionDecl &Function) {
  auto *Body = dyn_cast_or_null<CompoundStmt>(Function.getBody());
  if (!Body || !Function.hasAttr<CUDAGlobalAttr>())
    return;
  for (Stmt *Statement : Body->body())
    if (auto *Group = dyn_cast<DeclStmt>(Statement))
      for (Decl *Each : Group->decls())
        if (ParmVarDecl *Source = restrictedBy(Each);
            Source && countMentions(Body, Source) == 1)
          Source->setType(Source->getType().withRestrict());
}

} // namespace offload
