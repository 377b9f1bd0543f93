// Parses the body of a function, and resolves the names that it declares.

#include "test/executor/Report.h"
#include "test/executor/ptx/Declarations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include <deque>

using namespace llvm;

namespace offload::executor {
namespace {

struct Scope {
  Scope *Outer = nullptr;
  /// Registers as they are declared, whether they are used or not.
  StringMap<Declaration> Registers;
  /// Variables, and the registers that have been used.
  StringMap<Operand> Values;
  /// These may be used before they are defined.
  StringMap<Operand> Labels;
  uint64_t CallBytes = 0;
};

class BodyParser {
public:
  BodyParser(const Module &Source, StringRef Text) : In(Source, Text) {}
  Body parse(const Signature &Function);

private:
  void declare(const Declaration &Declared, bool InBody);
  void parseBlock();
  void parseDirective();
  void parseLabel(StringRef Name);
  void parseStatement();
  std::vector<Operand> parseList(StringRef Close);
  Operand parseOperand();
  Operand parseName();
  Operand lookUp(StringRef Name);
  static void resolveLabels(Operand &Use, const Scope *Inner);

  Lexer In;
  Body Parsed;
  std::deque<Scope> Scopes{1};
  Scope *Current = &Scopes.front();
  std::vector<const Scope *> StatementScopes;
  Origin Location;
  uint32_t UsedBytes = ~0U;
};

} // namespace

void BodyParser::declare(const Declaration &Declared, bool InBody) {
  if (Declared.Home == Space::Register) {
    if (!InBody || Declared.IsVector)
      refuse("the register " + Declared.Name + " is a parameter or a vector");
    Current->Registers[(Declared.Name + (Declared.Range ? "<" : "")).str()] =
        Declared;
    return;
  }
  Current->Values[Declared.Name] = {
      .Form = Operand::Variable,
      .Index = static_cast<unsigned>(Parsed.Variables.size())};
  Parsed.Variables.push_back({Declared});
  if (InBody && Declared.Home == Space::Param) {
    uint64_t Offset =
        alignTo(Current->CallBytes, std::max(Declared.Align, 16UL));
    Parsed.Variables.back().CallOffset = Offset;
    Current->CallBytes = Offset + Declared.Size;
  }
}

static const Declaration *findRegister(const Scope &In, StringRef Name) {
  if (auto Found = In.Registers.find(Name); Found != In.Registers.end())
    return &Found->second;
  for (StringRef Stem = Name; !Stem.empty() && isDigit(Stem.back());) {
    Stem = Stem.drop_back();
    auto Found = In.Registers.find((Stem + "<").str());
    unsigned Number = 0;
    if (Found != In.Registers.end() &&
        !Name.substr(Stem.size()).getAsInteger(10, Number) &&
        Number < Found->second.Range)
      return &Found->second;
  }
  return nullptr;
}

Operand BodyParser::lookUp(StringRef Name) {
  for (Scope *Each = Current; Each; Each = Each->Outer) {
    if (auto Found = Each->Values.find(Name); Found != Each->Values.end())
      return Found->second;
    if (const Declaration *Declared = findRegister(*Each, Name)) {
      unsigned Index = Parsed.Registers.size();
      Parsed.Registers.push_back({Name, Declared->Element.width()});
      return Each->Values[Name] = {.Form = Operand::Register, .Index = Index};
    }
  }
  return {.Form = Name == "_" ? Operand::Sink : Operand::Global};
}

Operand BodyParser::parseName() {
  bool Negated = In.take("!") || In.take("-");
  StringRef Name = In.expect(Lexer::Name);
  Operand Named = lookUp(Name);
  Named.Name = Name;
  Named.Negated = Negated;
  if (In.kind() == Lexer::Directive)
    Named.Suffix = In.next().drop_front();
  if (In.peek() == "+" || In.peek() == "-")
    Named.Number = In.integer();
  return Named;
}

std::vector<Operand> BodyParser::parseList(StringRef Close) {
  std::vector<Operand> Items;
  if (In.take(Close))
    return Items;
  do
    Items.push_back(parseOperand());
  while (In.take(","));
  In.expect(Close);
  return Items;
}

Operand BodyParser::parseOperand() {
  if (In.take("[")) {
    Operand Address{.Form = Operand::Address, .Items = parseList("]")};
    if (Address.Items.empty())
      In.unexpected();
    Address.Number = std::exchange(Address.Items.front().Number, 0);
    return Address;
  }
  Operand First;
  if (In.take("{"))
    First = {.Form = Operand::List, .Items = parseList("}")};
  else if (Parsed.Statements.back().Opcode == "call" && In.take("("))
    First = {.Form = Operand::List, .Items = parseList(")")};
  else if ((In.kind() == Lexer::Name && In.peek() != "WARP_SZ") ||
           In.peek() == "!" || In.atNegatedName())
    First = parseName();
  else
    return In.constant();
  if (In.take("|"))
    return {.Form = Operand::Pair, .Items = {First, parseName()}};
  return First;
}

void BodyParser::parseLabel(StringRef Name) {
  Operand &Label = Current->Labels[Name];
  if (In.take(".callprototype")) {
    Label = {.Form = Operand::Prototype,
             .Index = static_cast<unsigned>(Parsed.Prototypes.size())};
    parseSignature(In, Parsed.Prototypes.emplace_back());
    In.skipPast(";");
  } else if (In.take(".branchtargets") || In.take(".calltargets")) {
    Label.Form = Operand::List;
    do
      Label.Items.push_back(parseName());
    while (In.take(","));
    In.expect(";");
  } else {
    Label = {.Form = Operand::Label,
             .Index = static_cast<unsigned>(Parsed.Statements.size())};
  }
}

void BodyParser::parseStatement() {
  const char *Start = In.peek().begin();
  std::optional<Operand> Guard;
  if (In.take("@"))
    Guard = parseName();
  StringRef Word = In.expect(Lexer::Name);
  if (!Guard && In.take(":"))
    return parseLabel(Word);

  Statement &Added = Parsed.Statements.emplace_back(
      Statement{.From = Location, .Guard = Guard, .Opcode = Word});
  StatementScopes.push_back(Current);
  Added.UsedBytes = std::exchange(UsedBytes, ~0U);
  while (In.kind() == Lexer::Directive)
    Added.Modifiers.push_back(In.next().drop_front());
  if (In.peek() != ";")
    do
      Added.Operands.push_back(parseOperand());
    while (In.take(","));
  Added.From.Text = StringRef(Start, In.peek().begin() - Start);
  In.expect(";");
}

void BodyParser::parseDirective() {
  if (In.take(".loc")) {
    Location.File = In.integer();
    Location.Line = In.integer();
    In.skipLine();
  } else if (In.take(".pragma")) {
    StringRef Text = In.peek().trim('"');
    if (Text.consume_front("used_bytes_mask ") &&
        Text.getAsInteger(0, UsedBytes))
      In.unexpected();
    In.skipPast(";");
  } else {
    for (const Declaration &Declared : parseDeclarations(In))
      declare(Declared, /*InBody=*/true);
    In.expect(";");
  }
}

void BodyParser::parseBlock() {
  In.expect("{");
  Current = &Scopes.emplace_back(
      Scope{.Outer = Current, .CallBytes = Current->CallBytes});
  while (!In.take("}")) {
    if (In.peek() == "{")
      parseBlock();
    else if (In.kind() == Lexer::Directive)
      parseDirective();
    else if (!In.take(";"))
      parseStatement();
  }
  Current = Current->Outer;
}

void BodyParser::resolveLabels(Operand &Use, const Scope *Inner) {
  for (const Scope *Each = Inner; Each && Use.Form == Operand::Global;
       Each = Each->Outer)
    if (auto Found = Each->Labels.find(Use.Name); Found != Each->Labels.end())
      Use = Found->second;
  for (Operand &Item : Use.Items)
    resolveLabels(Item, Inner);
}

Body BodyParser::parse(const Signature &Function) {
  for (const Declaration &Each :
       concat<const Declaration>(Function.Parameters, Function.Results))
    declare(Each, /*InBody=*/false);
  parseBlock();
  for (auto [Each, Inner] : zip(Parsed.Statements, StatementScopes))
    for (Operand &Use : Each.Operands)
      resolveLabels(Use, Inner);
  // A function may end without one.
  Parsed.Statements.push_back({.From = {In.peek()}, .Opcode = "ret"});
  return std::move(Parsed);
}

Body parseBody(const Module &Source, const FunctionSyntax &Function) {
  return BodyParser(Source, Function.Body).parse(Function);
}

} // namespace offload::executor
