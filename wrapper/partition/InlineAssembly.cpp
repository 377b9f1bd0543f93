#include "wrapper/partition/InlineAssembly.h"
#include "bundler/targets/AssemblyText.h"
#include "bundler/targets/TargetRules.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

/// The text as the assembler will see it, but for the operands.
static Attempt<std::string> expand(StringRef Text) {
  static const Regex Numbered(R"(^\$([0-9]+|\{[0-9]+(:[a-zA-Z])?\}))");
  std::string Expanded;
  while (!Text.empty()) {
    SmallVector<StringRef> Match;
    if (Text.consume_front("$$")) {
      Expanded += '$';
    } else if (!Text.starts_with("$") && !Text.starts_with(AssemblyOperand)) {
      Expanded += Text.front();
      Text = Text.drop_front();
    } else if (Numbered.match(Text, &Match)) {
      Expanded += AssemblyOperand;
      Text = Text.drop_front(Match[0].size());
    } else {
      return unknownAssembly(Text);
    }
  }
  return Expanded;
}

Attempt<Strings> proveInert(const InlineAsm &Assembly, const Triple &Target) {
  const TargetRules *Rules = TargetRules::ofTriple(Target);
  if (!Rules)
    return decline("inline assembly for " + Target.str());
  if (Assembly.getDialect() != InlineAsm::AD_ATT)
    return decline("inline assembly in Intel's syntax");
  Attempt<std::string> Expanded = expand(Assembly.getAsmString());
  if (!Expanded)
    return Expanded.declined();
  return Rules->proveInert(*Expanded, Target);
}

} // namespace offload
