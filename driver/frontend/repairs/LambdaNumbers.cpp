// A lambda's name has its place among the lambdas of its function. A host
// lambda that only one pass sees would shift that, and with it the name of a
// kernel. So, as with nvcc, the lambdas that are marked __device__ are counted
// by themselves.

#include "driver/frontend/nvcc/Spaces.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/DeclCXX.h"

using namespace clang;

namespace offload {
namespace {

class LambdaNumbers : public SourceRepair {
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl *Completed) override {
    // The others keep the numbers that the host's ABI gives them.
    constexpr unsigned PastThePlainOnes = 10000;
    const auto *Closure = dyn_cast<CXXRecordDecl>(Completed);
    if (!Closure || !Closure->isLambda() ||
        !Closure->getLambdaManglingNumber() ||
        !writtenSpaces(*Closure->getLambdaCallOperator()).Device)
      return;
    CXXRecordDecl::LambdaNumbering Numbers = Closure->getLambdaNumbering();
    const DeclContext *Scope = Closure->getDeclContext()->getPrimaryContext();
    const void *Context = Numbers.ContextDecl;
    Numbers.ManglingNumber =
        PastThePlainOnes + ++Counts[Context ? Context : Scope];
    const_cast<CXXRecordDecl *>(Closure)->setLambdaNumbering(Numbers);
  }

  llvm::DenseMap<const void *, unsigned> Counts;
};

} // namespace

OwnedRepair lambdaNumbers() { return std::make_unique<LambdaNumbers>(); }

} // namespace offload
