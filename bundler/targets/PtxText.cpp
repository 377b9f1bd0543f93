#include "bundler/targets/PtxText.h"
#include "bundler/targets/AssemblyText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

namespace {

/// PTX keeps labels and registers within their function, and has no way to take
/// a label's address. So branches are inert.
class PtxChecker {
public:
  explicit PtxChecker(Strings &Names) : Names(Names) {}
  Attempt<> run(StringRef Text);

private:
  bool isKnown(StringRef Word);
  Attempt<> declare(StringRef Statement);
  Attempt<> check(StringRef Statement);

  Strings &Names;
  /// The registers that each open block declares.
  std::vector<std::vector<StringRef>> Blocks{1};
};

} // namespace

bool PtxChecker::isKnown(StringRef Word) {
  if (isDigit(Word.front()))
    return !Word.contains(AssemblyOperand);
  // What follows a dot selects a part of a register.
  auto [Name, Selector] = Word.split('.');
  if (!all_of(Selector, isAlnum))
    return false;
  if (Name == AssemblyOperand || Name == "_" ||
      (Name.starts_with("%") && isPlainName(Name.drop_front())) ||
      any_of(Blocks, [&](auto &Block) { return is_contained(Block, Name); }))
    return true;
  if (isPlainName(Name))
    Names.emplace_back(Name);
  return isPlainName(Name);
}

Attempt<> PtxChecker::declare(StringRef Statement) {
  static const Regex Type(R"(^(\.(reg|pred|v[248]|(b|u|s|b?f)[0-9]+(x2)?))+$)");
  return checkOperands(Statement, ",<>", [&](StringRef Word) {
    if (Word.contains('.') || Word.contains(AssemblyOperand))
      return Type.match(Word);
    Blocks.back().push_back(Word);
    return true;
  });
}

Attempt<> PtxChecker::check(StringRef Statement) {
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
      return unknownAssembly(Guard);
  }
  StringRef Whole = Statement;
  if (!Instruction.match(takeWord(Statement, ":")))
    return unknownAssembly(Whole);
  return checkOperands(Statement, ",[]{}()+-*&|~!<>",
                       [&](StringRef Word) { return isKnown(Word); });
}

Attempt<> PtxChecker::run(StringRef Text) {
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
        return unknownAssembly(Text);
      if (Attempt<> Done = check(Text.take_front(End)); !Done)
        return Done;
      Text = Text.drop_front(End);
    }
  }
  return Success();
}

Attempt<Strings> provePtxInert(StringRef Text) {
  Strings Names;
  if (Attempt<> Done = PtxChecker(Names).run(withoutComments(Text, {"//"}));
      !Done)
    return Done.declined();
  return Names;
}

Attempt<Strings> sourcesNamedInPtx(StringRef Text) {
  static const Regex Directive("^[ \t]+[0-9]+[ \t]+\"(.*)\"$");
  Strings Paths;
  for (StringRef Rest : drop_begin(split(Text, ".file"))) {
    SmallVector<StringRef> Match;
    if (!Directive.match(Rest.split('\n').first, &Match))
      return decline("a source is named in an unusual way");
    std::string &Path = Paths.emplace_back();
    for (Rest = Match[1]; !Rest.empty(); Rest = Rest.drop_front()) {
      // Bytes outside ASCII are written in octal.
      unsigned Byte = 0;
      if (Rest.starts_with("\\") && Rest.size() >= 4 &&
          to_integer(Rest.substr(1, 3), Byte, 8)) {
        Path += static_cast<char>(Byte);
        Rest = Rest.drop_front(3);
      } else if (Rest.starts_with("\\") || Rest.starts_with("\"")) {
        return decline("a source has an unusual name");
      } else {
        Path += Rest.front();
      }
    }
  }
  return Paths;
}

} // namespace offload
