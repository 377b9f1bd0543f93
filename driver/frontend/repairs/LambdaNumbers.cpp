// A lambda's name has its place among the lambdas of its function. A host
// lambda that only one pass sees would shift that, and with it the name of a
// kernel. So, as with nvcc, the lambdas that are marked __device__ are counted
// by themselves.

#include "driver/frontend/nvcc/Spaces.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/MangleNumberingContext.h"

using namespace clang;

namespace offload {
namespace {

class LambdaNumbers : public SourceRepair {
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl *Completed) override {
    // The others keep the numbers that the host's ABI gives them.
    constexpr unsigned PastThePlainOnes = 10000;
    const auto *Closure = dyn_cast<CXXRecordDecl>(Completed);
    if (!Closure || !Closure->isLambda() || !Closure->getLambdaManglingNumber())
      return;
    const CXXMethodDecl &Call = *Closure->getLambdaCallOperator();
    CXXRecordDecl::LambdaNumbering Numbers = Closure->getLambdaNumbering();
    const DeclContext *Block = Closure->getDeclContext();
    const void *Context = Closure->getLambdaContextDecl();
    if (writtenSpaces(Call).Device)
      Numbers.ManglingNumber =
          PastThePlainOnes +
          ++Counts[Context ? Context : Block->getPrimaryContext()];
    // Clang would start again from 1 in each block of a namespace.
    else if (!Context && Block->isNamespace() &&
             Block != Block->getPrimaryContext())
      Numbers.ManglingNumber =
          Closure->getASTContext()
              .getManglingNumberContext(Block->getPrimaryContext())
              .getManglingNumber(&Call);
    const_cast<CXXRecordDecl *>(Closure)->setLambdaNumbering(Numbers);
  }

  llvm::DenseMap<const void *, unsigned> Counts;
};

} // namespace

OwnedRepair lambdaNumbers() { return std::make_unique<LambdaNumbers>(); }

} // namespace offload
