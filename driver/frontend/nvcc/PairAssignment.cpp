// With nvcc, "pair = {a, b}" makes a __half2 of two numbers. Clang also sees a
// __half2_raw there, whose members would narrow them, and finds the assignment
// ambiguous. In such a tie it prefers a function that has enable_if.

#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace offload {
namespace {

class PairAssignment : public SourceRepair {
  /// Before its definition, the attribute would make that another overload.
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Each : Group) {
      auto *Method = dyn_cast<CXXMethodDecl>(Each);
      if (!Method || !Method->isMoveAssignmentOperator() ||
          !llvm::is_contained({"__half2", "__nv_bfloat162"},
                              Method->getParent()->getName()))
        continue;
      ASTContext &Context = Method->getASTContext();
      for (FunctionDecl *Declaration : Method->redecls())
        Declaration->addAttr(EnableIfAttr::CreateImplicit(
            Context,
            CXXBoolLiteralExpr::Create(Context, true, Context.BoolTy, {}), ""));
    }
    return true;
  }
};

} // namespace

OwnedRepair pairAssignment() { return std::make_unique<PairAssignment>(); }

} // namespace offload
