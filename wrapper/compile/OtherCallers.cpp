#include "wrapper/compile/OtherCallers.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/IPO/Inliner.h"

using namespace llvm;

namespace offload {

void simulateOtherCallers(PassInstrumentationCallbacks &Hooks, Module &M) {
  Hooks.registerBeforeNonSkippedPassCallback([&](StringRef Pass, const Any &) {
    if (Pass != ModuleInlinerWrapperPass::name())
      return;
    SmallVector<Constant *> Shared;
    for (Function &F : M)
      if (F.hasFnAttribute(HasOtherCallers))
        Shared.push_back(&F);
    Constant *Table = ConstantStruct::getAnon(M.getContext(), Shared);
    cast<GlobalVariable>(M.getOrInsertGlobal(HasOtherCallers, Table->getType()))
        ->setInitializer(Table);
  });
  Hooks.registerAfterPassCallback(
      [&](StringRef Pass, const Any &, const PreservedAnalyses &) {
        if (Pass != ModuleInlinerWrapperPass::name())
          return;
        M.getNamedGlobal(HasOtherCallers)->eraseFromParent();
        for (const Function &F : M)
          F.removeDeadConstantUsers();
      });
}

} // namespace offload
