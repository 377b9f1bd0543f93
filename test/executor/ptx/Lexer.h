// The tokens of PTX, and its constant expressions. Text that is not understood
// ends the program with a refusal.

#ifndef OFFLOAD_TEST_EXECUTOR_PTX_LEXER_H
#define OFFLOAD_TEST_EXECUTOR_PTX_LEXER_H

#include "test/executor/ptx/Syntax.h"

namespace offload::executor {

class Lexer {
public:
  /// A directive is any word after a dot, so "ld.u32" is two tokens.
  enum TokenKind : uint8_t { End, Name, Directive, Number, String, Mark };

  /// \p Text is part of that of \p Source.
  Lexer(const Module &Source, StringRef Text) : Source(Source), Rest(Text) {
    next();
  }

  TokenKind kind() const { return Kind; }
  StringRef peek() const { return Token; }
  /// Returns the token that it moves past.
  StringRef next();
  bool take(StringRef Wanted);
  void expect(StringRef Wanted);
  StringRef expect(TokenKind Wanted);
  /// For the directives that end with their line.
  void skipLine();
  void skipPast(StringRef Wanted);
  /// Moves past the braces that open here, and returns them and their content.
  StringRef skipBraces();

  int64_t integer() { return expression(0); }
  /// An Integer, Single or Double.
  Operand constant();
  /// Whether what follows a "-" here is a name.
  bool atNegatedName() const;

  [[noreturn]] void unexpected() const;

private:
  void skipSpace();
  int64_t expression(unsigned LowestPrecedence);
  int64_t primary();

  const Module &Source;
  StringRef Rest, Token;
  TokenKind Kind = End;
};

/// The bits that the constant \p Literal has as a value of the type \p As.
uint64_t constantBits(const Operand &Literal, Type As);

} // namespace offload::executor

#endif
