#include "test/executor/ptx/Lexer.h"
#include "test/executor/Report.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <bit>

using namespace llvm;

namespace offload::executor {

unsigned Module::lineOf(const char *Place) const {
  return 1 + std::count(Text.data(), Place, '\n');
}

static bool isWordCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$';
}

static size_t wordEnd(StringRef Text, size_t From) {
  while (From < Text.size() && isWordCharacter(Text[From]))
    ++From;
  return From;
}

static bool isDecimalFloat(StringRef Text) {
  return !Text.starts_with_insensitive("0x") &&
         !Text.starts_with_insensitive("0f") &&
         !Text.starts_with_insensitive("0d") &&
         Text.find_first_of(".eE") != StringRef::npos;
}

static size_t numberEnd(StringRef Text) {
  size_t Size = wordEnd(Text, 1);
  if (Text.substr(Size).starts_with("."))
    Size = wordEnd(Text, Size + 1);
  if (toLower(Text[Size - 1]) == 'e' && isDecimalFloat(Text.take_front(Size)))
    Size = wordEnd(Text, Size + 1);
  return Size;
}

void Lexer::skipSpace() {
  while (true) {
    Rest = Rest.drop_while(isSpace);
    if (Rest.starts_with("//"))
      Rest = Rest.substr(Rest.find('\n'));
    else if (Rest.starts_with("/*"))
      Rest = Rest.substr(Rest.find("*/", 2)).substr(2);
    else
      return;
  }
}

StringRef Lexer::next() {
  StringRef Passed = Token;
  skipSpace();
  size_t Size = 1;
  char First = Rest.empty() ? 0 : Rest.front();
  if (!First) {
    Kind = End;
    Size = 0;
  } else if (isDigit(First)) {
    Kind = Number;
    Size = numberEnd(Rest);
  } else if (First == '.') {
    Kind = Directive;
    Size = wordEnd(Rest, 1);
    while (Rest.substr(Size).starts_with("::"))
      Size = wordEnd(Rest, Size + 2);
  } else if (isWordCharacter(First) || First == '%') {
    Kind = Name;
    Size = wordEnd(Rest, 1);
  } else if (First == '"') {
    Kind = String;
    Size = std::min(Rest.find('"', 1), Rest.size() - 1) + 1;
  } else {
    Kind = Mark;
    Size += Rest.starts_with("<<") || Rest.starts_with(">>");
  }
  Token = Rest.take_front(Size);
  Rest = Rest.substr(Size);
  return Passed;
}

bool Lexer::take(StringRef Wanted) {
  if (Token != Wanted)
    return false;
  next();
  return true;
}

void Lexer::expect(StringRef Wanted) {
  if (!take(Wanted))
    unexpected();
}

StringRef Lexer::expect(TokenKind Wanted) {
  if (Kind != Wanted)
    unexpected();
  return next();
}

void Lexer::skipLine() {
  Rest = Rest.substr(Rest.find('\n'));
  next();
}

void Lexer::skipPast(StringRef Wanted) {
  while (Kind != End && Token != Wanted)
    next();
  expect(Wanted);
}

StringRef Lexer::skipBraces() {
  const char *Start = Token.begin();
  expect("{");
  for (unsigned Depth = 1; Kind != End; next()) {
    Depth += Token == "{";
    if (Token == "}" && --Depth == 0)
      return {Start, static_cast<size_t>(next().end() - Start)};
  }
  unexpected();
}

void Lexer::unexpected() const {
  refuse("cannot parse " + (Kind == End ? "the end" : "'" + Token + "'") +
         " at line " + Twine(Source.lineOf(Token.begin())) + " of the PTX");
}

bool Lexer::atNegatedName() const {
  Lexer Ahead = *this;
  return Ahead.take("-") && Ahead.Kind == Name;
}

int64_t Lexer::primary() {
  if (take("-"))
    return -static_cast<uint64_t>(primary());
  if (take("~"))
    return ~primary();
  if (take("!"))
    return !primary();
  if (take("+"))
    return primary();
  if (take("WARP_SZ"))
    return 32;
  if (take("(")) {
    int64_t Inner = integer();
    expect(")");
    return Inner;
  }
  uint64_t Literal = 0;
  if (Kind != Number || Token.rtrim('U').getAsInteger(0, Literal))
    unexpected();
  next();
  return Literal;
}

int64_t Lexer::expression(unsigned LowestPrecedence) {
  uint64_t Left = primary();
  while (true) {
    unsigned Precedence = StringSwitch<unsigned>(Token)
                              .Case("|", 1)
                              .Case("^", 2)
                              .Case("&", 3)
                              .Case("<<", 4)
                              .Cases({"+", "-"}, 5)
                              .Case("*", 6)
                              .Default(0);
    if (Precedence <= LowestPrecedence)
      return Left;
    StringRef Operator = next();
    uint64_t Right = expression(Precedence);
    Left = StringSwitch<uint64_t>(Operator)
               .Case("|", Left | Right)
               .Case("^", Left ^ Right)
               .Case("&", Left & Right)
               .Case("<<", Left << (Right % 64))
               .Case("+", Left + Right)
               .Case("-", Left - Right)
               .Default(Left * Right);
  }
}

Operand Lexer::constant() {
  Lexer Ahead = *this;
  bool Negative = Ahead.take("-");
  StringRef Text = Ahead.Kind == Number ? Ahead.Token : "";
  bool IsSingle = Text.starts_with_insensitive("0f");
  uint64_t Bits = 0;
  if (IsSingle || Text.starts_with_insensitive("0d")) {
    if (Text.drop_front(2).getAsInteger(16, Bits))
      Ahead.unexpected();
  } else if (isDecimalFloat(Text)) {
    double Decimal = 0;
    if (Text.getAsDouble(Decimal))
      Ahead.unexpected();
    Bits = std::bit_cast<uint64_t>(Decimal);
  } else {
    return {.Form = Operand::Integer, .Number = integer()};
  }
  if (Negative) {
    Bits ^= (IsSingle ? Binary32 : Binary64).signBit();
    next();
  }
  next();
  return {.Form = IsSingle ? Operand::Single : Operand::Double,
          .Number = static_cast<int64_t>(Bits)};
}

uint64_t constantBits(const Operand &Literal, Type As) {
  if (Literal.Form == Operand::Integer)
    return As == Pred ? Literal.Number != 0 : Literal.Number;
  Type Written = Literal.Form == Operand::Single ? F32 : F64;
  if (As.width() == Written.width() || !As.isFloat())
    return Literal.Number;
  return As.Format->encode(Written.Format->decode(Literal.Number));
}

} // namespace offload::executor
