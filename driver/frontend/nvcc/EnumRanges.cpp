// With nvcc, a constant of an enumeration may have any value of its underlying
// type. Clang refuses one that needs more bits than the enumerators do, as in
// Boost's integral_c.

#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace offload {
namespace {

class EnumRanges : public SourceRepair {
  ASTMutationListener *GetASTMutationListener() override { return this; }

  void CompletedTagDefinition(const TagDecl *Completed) override {
    auto *Enum = dyn_cast<EnumDecl>(const_cast<TagDecl *>(Completed));
    if (!Enum || Enum->isFixed() || Enum->getIntegerType()->isDependentType())
      return;
    QualType Underlying = Enum->getIntegerType();
    unsigned Width = Enum->getASTContext().getIntWidth(Underlying);
    bool IsSigned = Underlying->isSignedIntegerType();
    // The call below comes back here.
    if (Enum->getNumPositiveBits() != Width - IsSigned)
      Enum->completeDefinition(Underlying, Enum->getPromotionType(),
                               Width - IsSigned, IsSigned ? Width : 0);
  }
};

} // namespace

OwnedRepair enumRanges() { return std::make_unique<EnumRanges>(); }

} // namespace offload
