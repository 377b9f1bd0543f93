#include "wrapper/partition/InlineAssembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Regex.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

/// Stands for an operand. It counts as a letter, so that a word which is pasted
/// together from operands is no known word.
static constexpr StringLiteral Operand = "\1";

static Error unknown(StringRef Text) {
  std::string Shown;
  raw_string_ostream Out(Shown);
  printEscapedString(join(split(Text.take_until(isSpace), Operand), "%0"), Out);
  return createStringError("inline assembly with '" + Shown + "'");
}

/// The text as the assembler will see it, but for the operands.
static Expected<std::string> expand(StringRef Text) {
  static const Regex Numbered(R"(^\$([0-9]+|\{[0-9]+(:[a-zA-Z])?\}))");
  std::string Expanded;
  while (!Text.empty()) {
    SmallVector<StringRef> Match;
    if (Text.consume_front("$$")) {
      Expanded += '$';
    } else if (!Text.starts_with("$") && !Text.starts_with(Operand)) {
      Expanded += Text.front();
      Text = Text.drop_front();
    } else if (Numbered.match(Text, &Match)) {
      Expanded += Operand;
      Text = Text.drop_front(Match[0].size());
    } else {
      return unknown(Text);
    }
  }
  return Expanded;
}

static bool endsLine(char C) { return C == '\n' || C == '\r'; }

/// Each of \p Marks starts a comment that lasts to the end of its line.
static std::string withoutComments(StringRef Text, ArrayRef<StringRef> Marks) {
  std::string Code;
  while (!Text.empty()) {
    if (any_of(Marks, [&](StringRef Mark) { return Text.starts_with(Mark); })) {
      Text = Text.drop_until(endsLine);
    } else if (size_t End = Text.starts_with("/*") ? Text.find("*/", 2) : 0;
               End && End != StringRef::npos) {
      Code += ' ';
      Text = Text.drop_front(End + 2);
    } else {
      Code += Text.front();
      Text = Text.drop_front();
    }
  }
  return Code;
}

/// Removes the first word from \p Text, with the space around it. \p More has
/// the characters that a word may hold beside the usual ones.
static StringRef takeWord(StringRef &Text, StringRef More = "") {
  Text = Text.ltrim();
  StringRef Word = Text.take_while([&](char C) {
    return isAlnum(C) || StringRef("_$%.").contains(C) || Operand.contains(C) ||
           More.contains(C);
  });
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

/// \p Text may only have \p Punctuation, and words that pass \p IsKnown.
static Error checkOperands(StringRef Text, StringRef Punctuation,
                           function_ref<bool(StringRef)> IsKnown) {
  while (!(Text = Text.ltrim()).empty()) {
    if (Punctuation.contains(Text.front())) {
      Text = Text.drop_front();
      continue;
    }
    StringRef Word = takeWord(Text);
    if (Word.empty() || (Word != Operand && !IsKnown(Word)))
      return unknown(Word.empty() ? Text : Word);
  }
  return Error::success();
}

/// Not "1b" or "1f", which refer to labels.
static bool isNumber(StringRef Word) {
  static const Regex Number(
      R"(^([0-9]+(\.[0-9]*)?(e[0-9]+)?|0x[0-9a-f]+|0b[01]+)$)",
      Regex::IgnoreCase);
  return Number.match(Word);
}

/// The names that a code generator makes up all have some other form.
static bool isPlainName(StringRef Word) {
  return !Word.empty() && isAlpha(Word.front()) &&
         all_of(Word, [](char C) { return isAlnum(C) || C == '_'; });
}

/// Vector and memory instructions cannot reach the program counter. Scalar ones
/// can, so they are listed.
static Error checkAMDGPU(StringRef Line, Strings &Names) {
  static const Regex Instruction(
      "^((v|ds|flat|global|scratch|t?buffer|image)_|s_(wait|nop|sleep|barrier|"
      "c?movk?_|cselect|add_[iu]|add[ck]_|subb?_[iu]|mul|min|max|abs|n?and|"
      "[nx]*or|not|lsh[lr]|ashr|bf[em]|bcnt|brev|bit|ff[01]|flbit|cmp|pack|"
      "sext|load|store|buffer|atomic|[di]cache|mem(real)?time|[gs]etreg|"
      "setprio|sendmsg|clause|delay_alu|trap|endpgm|wakeup|(denorm|round)_mode|"
      "set_gpr_idx|ttracedata))[a-z0-9_]*$",
      Regex::IgnoreCase);
  StringRef Whole = Line.ltrim(), Head = takeWord(Line);
  if (!Instruction.match(Head) || Line.starts_with(":"))
    return unknown(Whole);
  return checkOperands(Line, ",:[]()+-*&|~<>", [&](StringRef Word) {
    if (isPlainName(Word))
      Names.emplace_back(Word);
    return isPlainName(Word) || isNumber(Word);
  });
}

/// In AT&T's syntax, an operand that is a bare word is a symbol.
static Error checkX86(StringRef Line) {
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
      return Error::success();
    Head = takeWord(Line);
  }
  if (!Instruction.match(Head))
    return unknown(Whole);
  return checkOperands(Line, ",()+-*~", [](StringRef Word) {
    if (Word.consume_front("$") && (Word.empty() || Word == Operand))
      return true;
    return isNumber(Word) || Register.match(Word);
  });
}

namespace {

/// PTX keeps labels and registers within their function, and has no way to take
/// a label's address. So branches are inert.
class PtxChecker {
public:
  explicit PtxChecker(Strings &Names) : Names(Names) {}
  Error run(StringRef Text);

private:
  bool isKnown(StringRef Word);
  Error declare(StringRef Statement);
  Error check(StringRef Statement);

  Strings &Names;
  /// The registers that each open block declares.
  std::vector<std::vector<StringRef>> Blocks{1};
};

} // namespace

bool PtxChecker::isKnown(StringRef Word) {
  if (isDigit(Word.front()))
    return !Word.contains(Operand);
  // What follows a dot selects a part of a register.
  auto [Name, Selector] = Word.split('.');
  if (!all_of(Selector, isAlnum))
    return false;
  if (Name == Operand || Name == "_" ||
      (Name.starts_with("%") && isPlainName(Name.drop_front())) ||
      any_of(Blocks, [&](auto &Block) { return is_contained(Block, Name); }))
    return true;
  if (isPlainName(Name))
    Names.emplace_back(Name);
  return isPlainName(Name);
}

Error PtxChecker::declare(StringRef Statement) {
  static const Regex Type(R"(^(\.(reg|pred|v[248]|(b|u|s|b?f)[0-9]+(x2)?))+$)");
  return checkOperands(Statement, ",<>", [&](StringRef Word) {
    if (Word.contains('.') || Word.contains(Operand))
      return Type.match(Word);
    Blocks.back().push_back(Word);
    return true;
  });
}

Error PtxChecker::check(StringRef Statement) {
  static const Regex Instruction(
      "^(abs|activemask|addc?|and|applypriority|atom|bar|barrier|bfe|bfi|bfind|"
      "bmsk|bra|brev|brkpt|clusterlaunchcontrol|clz|cnot|copysign|cos|cp|"
      "createpolicy|cvta?|discard|div|dp[24]a|elect|ex2|exit|fence|fma|fns|"
      "getctarank|griddepcontrol|isspacep|ldu?|(ld|st|mov)matrix|lg2|lop3|"
      "mad(c|24)?|mapa|match|max|mbarrier|membar|min|(w|wg)?mma|mov|mul(24)?|"
      "multimem|nanosleep|neg|not|or|pmevent|popc|prefetchu?|prmt|rcp|red|"
      "redux|rem|rsqrt|sad|selp|setp?|setmaxnreg|sh[flr]|shfl|sin|slct|sqrt|st|"
      "subc?|su(ld|st|red|q)|szext|tanh|tcgen05|tensormap|testp|tex|tld4|trap|"
      "txq|v(add|sub|absdiff|min|max|set|avrg)[24]?|v(mad|shl|shr)|vote|xor)"
      R"((\.[a-zA-Z0-9_:]+)*$)");
  if (Statement.starts_with(".reg"))
    return declare(Statement);
  if (Statement.consume_front("@")) {
    Statement.consume_front("!");
    StringRef Guard = takeWord(Statement);
    if (Guard.empty() || !isKnown(Guard))
      return unknown(Guard);
  }
  StringRef Whole = Statement;
  if (!Instruction.match(takeWord(Statement, ":")))
    return unknown(Whole);
  return checkOperands(Statement, ",[]{}()+-*&|~!<>",
                       [&](StringRef Word) { return isKnown(Word); });
}

Error PtxChecker::run(StringRef Text) {
  while (!(Text = Text.ltrim()).empty()) {
    StringRef AfterLabel = Text;
    if (Text.consume_front("{")) {
      Blocks.emplace_back();
    } else if (Text.consume_front("}")) {
      // Another statement may have opened it.
      Blocks.pop_back();
      Blocks.resize(std::max<size_t>(Blocks.size(), 1));
    } else if (isPlainName(takeWord(AfterLabel)) &&
               AfterLabel.consume_front(":")) {
      Text = AfterLabel;
    } else if (!Text.consume_front(";")) {
      size_t End = Text.find(';');
      if (End == StringRef::npos)
        return unknown(Text);
      if (Error E = check(Text.take_front(End)))
        return E;
      Text = Text.drop_front(End);
    }
  }
  return Error::success();
}

Expected<Strings> proveInert(const InlineAsm &Assembly, const Triple &Target) {
  if (Assembly.getDialect() != InlineAsm::AD_ATT)
    return createStringError("inline assembly in Intel's syntax");
  Expected<std::string> Expanded = expand(Assembly.getAsmString());
  if (!Expanded)
    return Expanded.takeError();
  Strings Names;
  if (Target.isNVPTX()) {
    if (Error E = PtxChecker(Names).run(withoutComments(*Expanded, {"//"})))
      return E;
    return Names;
  }
  std::string Code = Target.isAMDGCN() ? withoutComments(*Expanded, {";", "//"})
                     : Target.isX86()  ? withoutComments(*Expanded, {"#"})
                                       : *Expanded;
  SmallVector<StringRef> Lines;
  SplitString(Code, Lines, "\n\r;");
  for (StringRef Line : Lines) {
    if (Line.trim().empty())
      continue;
    if (Error E = Target.isAMDGCN() ? checkAMDGPU(Line, Names)
                  : Target.isX86()  ? checkX86(Line)
                                    : unknown(Line.ltrim()))
      return E;
  }
  return Names;
}

} // namespace offload
