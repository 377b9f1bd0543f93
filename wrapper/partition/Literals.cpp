#include "wrapper/partition/Literals.h"
#include "bundler/targets/TargetRules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/BLAKE3.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral Mark = "offload-literal";

bool isLiteral(const GlobalVariable &Variable) {
  const auto *Array = dyn_cast<ArrayType>(Variable.getValueType());
  return Array && Array->getElementType()->isIntegerTy() &&
         Variable.hasPrivateLinkage() && Variable.isConstant() &&
         Variable.hasGlobalUnnamedAddr() &&
         Variable.hasDefinitiveInitializer() && !Variable.isThreadLocal() &&
         isa<ConstantDataArray, ConstantAggregateZero>(
             Variable.getInitializer());
}

void markForPool(GlobalVariable &Literal) { Literal.addAttribute(Mark); }

std::string pooledName(const GlobalVariable &Literal) {
  std::string Text;
  if (isLiteral(Literal) || !Literal.hasName())
    raw_string_ostream(Text) << Literal.getAddressSpace() << ' '
                             << Literal.getAlign().valueOrOne().value() << ' '
                             << *Literal.getInitializer();
  else
    Text = Literal.getName();
  return PooledPrefix.str() +
         toHex(BLAKE3::hash<16>(arrayRefFromStringRef(Text)),
               /*LowerCase=*/true);
}

void poolLiterals(Module &M) {
  for (GlobalVariable &Each : make_early_inc_range(M.globals())) {
    if (!Each.hasAttribute(Mark) || !Each.hasLocalLinkage())
      continue;
    std::string Name = pooledName(Each);
    if (GlobalVariable *Equal = M.getNamedGlobal(Name)) {
      Each.replaceAllUsesWith(Equal);
      Each.eraseFromParent();
      continue;
    }
    Each.setName(Name);
    Each.setLinkage(GlobalValue::LinkOnceODRLinkage);
    Each.setVisibility(GlobalValue::HiddenVisibility);
  }
}

} // namespace offload
