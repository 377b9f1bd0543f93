#include "driver/frontend/repairs/TailRecursion.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace offload {

static bool loadsAfterRecursion(const Function &F) {
  return any_of(F.users(), [&](const User *Each) {
    const auto *Call = dyn_cast<CallInst>(Each);
    return Call && Call->getFunction() == &F &&
           std::any_of(Call->getIterator(), Call->getParent()->end(),
                       IsaPred<LoadInst>);
  });
}

void keepRecursionByValue(PassBuilder &Builder) {
  // Only then is it known what inlining has made recursive.
  Builder.getPassInstrumentationCallbacks()
      ->registerBeforeNonSkippedPassCallback([](StringRef Pass,
                                                const Any &Unit) {
        if (const auto *F = any_cast<const Function *>(&Unit);
            F && Pass == "TailCallElimPass" &&
            (*F)->getAttributes().hasAttrSomewhere(Attribute::ByVal) &&
            loadsAfterRecursion(**F))
          const_cast<Function *>(*F)->addFnAttr("disable-tail-calls", "true");
      });
}

} // namespace offload
