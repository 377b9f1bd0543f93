// memcpy is how portable code reads from an address that is not aligned. nvcc
// and GCC assume nothing about its arguments, and Clang goes by their types.

#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/nvcc/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace offload {

void forgetAlignmentOfCopies(FunctionDecl &Function) {
  forEachStatement(Function.getBody(), [&](Stmt &Code) {
    auto *Call = dyn_cast<CallExpr>(&Code);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || !Callee->getMemoryFunctionKind())
      return;
    // Clang looks through a cast to void *, but not through a plus.
    for (Expr *&Each : MutableArrayRef(Call->getArgs(), Call->getNumArgs()))
      if (Each->getType()->isVoidPointerType() && !isa<UnaryOperator>(Each))
        Each = UnaryOperator::Create(
            Function.getASTContext(), Each, UO_Plus, Each->getType(),
            VK_PRValue, OK_Ordinary, Each->getBeginLoc(),
            /*CanOverflow=*/false, FPOptionsOverride());
  });
}

} // namespace offload
