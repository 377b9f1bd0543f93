#include "driver/frontend/targets/nvidia/BackendRepairs.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace offload {

/// The backend fuses through a negation, and through a widening.
static bool isShared(const Value &Product) {
  if (!Product.hasOneUse())
    return !Product.use_empty();
  const User &Only = **Product.user_begin();
  return isa<UnaryOperator, FPExtInst>(Only) && isShared(Only);
}

static bool mustBeRounded(const Instruction &Product) {
  auto IsSum = [](const User *Each) {
    return cast<Instruction>(Each)->getOpcode() == Instruction::FAdd;
  };
  return !all_of(Product.users(), IsSum) &&
         (isShared(Product) ||
          (Product.getFunction()->hasFnAttribute(FusesOnlySums) &&
           isa<UnaryOperator, BinaryOperator>(*Product.user_begin())));
}

bool fenceSharedProducts(Function &F) {
  bool Changed = false;
  for (Instruction &Product : make_early_inc_range(instructions(F))) {
    if (Product.getOpcode() != Instruction::FMul || !mustBeRounded(Product))
      continue;
    Value *Rounded = IRBuilder<>(Product.getNextNode())
                         .CreateArithmeticFence(&Product, Product.getType());
    Product.replaceUsesWithIf(
        Rounded, [&](const Use &Each) { return Each.getUser() != Rounded; });
    Changed = true;
  }
  return Changed;
}

} // namespace offload
