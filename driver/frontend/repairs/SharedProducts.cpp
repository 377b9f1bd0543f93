#include "driver/frontend/repairs/SharedProducts.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Pass.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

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

namespace {

struct FenceProducts : FunctionPass {
  static inline char ID;
  FenceProducts() : FunctionPass(ID) {}

  bool runOnFunction(Function &F) override {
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
};

} // namespace

void keepSharedProductsUnfused() {
  static const RegisterTargetPassConfigCallback Registered(
      [](TargetMachine &Machine, PassManagerBase &, TargetPassConfig *Passes) {
        // By then, NVPTX's own passes have merged equal products.
        if (Machine.getTargetTriple().isNVPTX())
          Passes->insertPass(&GCLoweringID,
                             IdentifyingPassPtr(new FenceProducts));
      });
}

} // namespace offload
