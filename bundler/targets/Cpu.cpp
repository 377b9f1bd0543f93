// A CPU as a device, which libomptarget's host plugin runs.

#include "bundler/DeviceTarget.h"
#include "bundler/targets/AssemblyText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

/// In AT&T's syntax, an operand that is a bare word is a symbol.
static Attempt<> checkX86(StringRef Line) {
  static const Regex Instruction(
      "^(mov(abs|[sz][bwl])?|lea|ad[cd]|s[bu]b|and|x?or|not|neg|inc|dec|"
      "i?mul|i?div|s[ah][lr]|ro[lr]|cmp|test|(cmp)?xchg|xadd|bswap|bs[fr]|"
      "bt[crs]?|(pop|lz|tz)cnt|(set|cmov)n?([abgl]e?|[ceopsz])|nop|pause|"
      "[lms]fence|rdtscp?|cpuid|v?(add|sub|mul|div|min|max|sqrt)[ps][sd])"
      "[bwlq]?$",
      Regex::IgnoreCase);
  static const Regex Register(
      "^%([re]?([a-d]x|[sd]i)|[a-d][hl]|[sd]il|r[0-9]+[bwd]?|[xyz]mm[0-9]+)$",
      Regex::IgnoreCase);
  StringRef Whole = Line.ltrim(), Head = takeWord(Line);
  if (is_contained({"lock", "rep"}, Head)) {
    if (Line.empty())
      return Success();
    Head = takeWord(Line);
  }
  if (!Instruction.match(Head))
    return unknownAssembly(Whole);
  return checkOperands(Line, ",()+-*~", [](StringRef Word) {
    if (Word.consume_front("$") && (Word.empty() || Word == AssemblyOperand))
      return true;
    return isNumber(Word) || Register.match(Word);
  });
}

namespace {

class CpuRules final : public TargetRules {
public:
  CpuRules() : TargetRules({.ImageExtension = ".so"}) {}

  bool hasTriple(const Triple &Name) const override {
    return Name.getArch() != Triple::UnknownArch && !Name.isGPU();
  }
  bool canLink(const DeviceTarget &Target) const override {
    return Target.Kind == object::OFK_OpenMP;
  }

  Attempt<Strings> proveInert(StringRef Text,
                              const Triple &Name) const override {
    if (Attempt<> Done =
            Name.isX86()
                ? checkStatements(withoutComments(Text, {"#"}), checkX86)
                : checkStatements(Text,
                                  [](StringRef Line) {
                                    return unknownAssembly(Line.ltrim());
                                  });
        !Done)
      return Done.declined();
    return Strings();
  }
};

} // namespace

const TargetRules &cpuRules() {
  static const CpuRules Rules;
  return Rules;
}

} // namespace offload
