#include "driver/frontend/targets/nvidia/CopiedConstants.h"
#include "bundler/targets/TargetRules.h"
#include "support/Digest.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace offload {

/// The device's printf and assert read their texts, and keep no address.
static bool onlyReadsArguments(const User &Each) {
  const auto *Call = dyn_cast<CallBase>(&Each);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && Callee->isDeclaration() &&
         is_contained({"vprintf", "__assertfail"}, Callee->getName());
}

static bool isOnlyRead(const GlobalVariable &Constant) {
  SetVector<const Value *> Addresses;
  Addresses.insert(&Constant);
  for (size_t At = 0; At < Addresses.size(); ++At)
    for (const User *Each : Addresses[At]->users())
      if (isa<GEPOperator, AddrSpaceCastOperator, PHINode, SelectInst>(Each))
        Addresses.insert(Each);
      else if (!isa<LoadInst>(Each) && !onlyReadsArguments(*Each))
        return false;
  return true;
}

bool markCopiedConstants(Module &M) {
  bool Changed = false;
  for (GlobalVariable &Each : make_early_inc_range(M.globals())) {
    Each.removeDeadConstantUsers();
    // An initializer that needs no relocation holds no address.
    if (!Each.isConstant() || !Each.hasDefinitiveInitializer() ||
        !(Each.hasLocalLinkage() || Each.getName().starts_with(PooledPrefix)) ||
        Each.getInitializer()->needsRelocation() || Each.use_empty() ||
        Each.hasMetadata(LLVMContext::MD_dbg) || !isOnlyRead(Each))
      continue;
    std::string Value;
    raw_string_ostream(Value) << *Each.getInitializer();
    std::string Name =
        CopiedPrefix.str() +
        digestOfFields(Each.getAddressSpace(),
                       Each.getAlign().valueOrOne().value(), Value)
            .text();
    Changed = true;
    if (GlobalVariable *Equal = M.getNamedGlobal(Name)) {
      Each.replaceAllUsesWith(Equal);
      Each.eraseFromParent();
      continue;
    }
    Each.setName(Name);
    Each.setLinkage(GlobalValue::InternalLinkage);
  }
  return Changed;
}

} // namespace offload
