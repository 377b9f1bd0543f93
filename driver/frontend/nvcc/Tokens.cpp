// Rewrites what nvcc's parser takes and Clang's does not, on its way from the
// preprocessor.

#include "driver/frontend/nvcc/Preprocessing.h"
#include "driver/frontend/nvcc/corrections/TokenEdits.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offload {

using Tokens = SmallVector<Token, 32>;

void putBack(Preprocessor &PP, ArrayRef<Token> Rest) {
  auto Copy = std::make_unique<Token[]>(Rest.size());
  llvm::copy(Rest, Copy.get());
  PP.EnterTokenStream(std::move(Copy), Rest.size(),
                      /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

static void respell(Preprocessor &PP, Token &Literal, StringRef Text) {
  PP.CreateString(Text, Literal, Literal.getLocation(), Literal.getLocation());
}

/// With nvcc, a percent sign before a name is PTX's own, as in %laneid.
/// \p IsOpen says whether the text so far ends in a lone one.
static void escapeNames(Preprocessor &PP, Token &Literal, bool &IsOpen) {
  std::string Old = PP.getSpelling(Literal), New;
  size_t Start = Old.find('"') + 1;
  for (size_t At = 0; At < Old.size(); ++At) {
    bool IsText = At >= Start && At + 1 < Old.size();
    // A letter before a digit or a bracket is a modifier of an operand.
    if (IsText && IsOpen && (llvm::isAlpha(Old[At]) || Old[At] == '_') &&
        !llvm::isDigit(Old[At + 1]) && Old[At + 1] != '[')
      New += '%';
    if (IsText)
      IsOpen = !IsOpen && Old[At] == '%';
    New += Old[At];
  }
  if (New != Old)
    respell(PP, Literal, New);
}

/// Reads what follows the keyword, up to its closing parenthesis.
static void repairAssembly(Preprocessor &PP) {
  Tokens Statement;
  size_t Operands = 0;
  for (int Depth = 0;;) {
    Token Next;
    PP.Lex(Next);
    if (Depth == 1 && !Operands && Next.isOneOf(tok::colon, tok::coloncolon))
      Operands = Statement.size();
    if (Depth == 1 && Operands && Next.is(tok::string_literal)) {
      // NvccCode.cpp pastes the text of such an operand.
      if (PP.getSpelling(Next) == "\"C\"")
        respell(PP, Next, "\"X\"");
      // nvcc needs no comma between two operands.
      if (Statement.back().is(tok::r_paren)) {
        Statement.push_back(Statement.back());
        Statement.back().setKind(tok::comma);
      }
    }
    Statement.push_back(Next);
    Depth += int(Next.is(tok::l_paren)) - int(Next.is(tok::r_paren));
    if (Next.is(tok::eof) || Next.isAnnotation() ||
        (Depth <= 0 && !Next.isOneOf(tok::kw_volatile, tok::kw_inline)))
      break;
  }
  // Without operands, the text is taken as it is.
  bool IsOpen = false;
  for (Token &Each : MutableArrayRef(Statement).take_front(Operands))
    if (Each.is(tok::string_literal))
      escapeNames(PP, Each, IsOpen);
  putBack(PP, Statement);
}

static const PragmaLoopHintInfo &infoOf(const Token &Hint) {
  return *static_cast<const PragmaLoopHintInfo *>(Hint.getAnnotationValue());
}

static bool isUnroll(const Token &Hint) {
  return Hint.is(tok::annot_pragma_loop_hint) &&
         infoOf(Hint).PragmaName.getIdentifierInfo()->isStr("unroll");
}

static bool hasNegativeCount(const Token &Hint) {
  ArrayRef<Token> Count = infoOf(Hint).Toks;
  return Count.size() > 1 && Count[0].is(tok::minus) &&
         Count[1].is(tok::numeric_constant);
}

/// nvcc ignores an unroll pragma that no loop follows, or whose count is
/// negative.
static void repairLoopHint(Preprocessor &PP, Token &Hint) {
  Token Next;
  PP.Lex(Next);
  while (isUnroll(Next)) {
    Hint = Next;
    PP.Lex(Next);
  }
  if (!hasNegativeCount(Hint) &&
      Next.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do,
                   tok::annot_pragma_loop_hint))
    putBack(PP, {Next});
  else
    Hint = Next;
}

/// How many of a launch's three brackets \p Part is.
static unsigned closingBrackets(const Token &Part) {
  return Part.is(tok::greater)                 ? 1
         : Part.is(tok::greatergreater)        ? 2
         : Part.is(tok::greatergreatergreater) ? 3
                                               : 0;
}

/// Editors put spaces into a launch's brackets, as in k << <1, 1 >> > ().
static void repairLaunch(Preprocessor &PP, Token &Open) {
  Token Next;
  PP.Lex(Next);
  if (Open.is(tok::lessless)) {
    if (Next.isNot(tok::less))
      return putBack(PP, {Next});
    Open.setKind(tok::lesslessless);
    PP.Lex(Next);
  }
  Tokens Rest;
  for (;
       !Next.isOneOf(tok::semi, tok::l_brace, tok::eof) && !Next.isAnnotation();
       PP.Lex(Next)) {
    size_t First = Rest.size();
    unsigned Count = 0;
    while (Next.is(tok::l_paren) && First && Count < 3 &&
           closingBrackets(Rest[First - 1]))
      Count += closingBrackets(Rest[--First]);
    if (Count == 3) {
      Rest.truncate(First + 1);
      Rest.back().setKind(tok::greatergreatergreater);
      break;
    }
    Rest.push_back(Next);
  }
  Rest.push_back(Next);
  putBack(PP, Rest);
}

/// nvcc takes x.template ~X<T>().
static void repairDestructorName(Preprocessor &PP, Token &Keyword) {
  Token Next;
  PP.Lex(Next);
  if (Next.is(tok::tilde))
    Keyword = Next;
  else
    putBack(PP, {Next});
}

namespace {

class Watcher {
public:
  explicit Watcher(Preprocessor &PP) : PP(PP), Editor(PP) {}
  void see(Token &Given);

private:
  void repairDefaultType(Token &Key);

  Preprocessor &PP;
  TokenEditor Editor;
  /// Whether a repair is reading ahead.
  bool IsReading = false;
  tok::TokenKind Last = tok::unknown;
  /// The last token, if it is a name after 'class' or 'typename'.
  const IdentifierInfo *Declared = nullptr;
  /// The names that templates have given their type parameters.
  llvm::DenseSet<const IdentifierInfo *> Parameters;
};

} // namespace

/// With nvcc, "class U = class T::name" may name a typedef. Clang would drop
/// such a template from overloading, with no error to correct.
void Watcher::repairDefaultType(Token &Key) {
  Token Next[2];
  for (Token &Each : Next)
    PP.Lex(Each);
  if (Next[0].is(tok::identifier) && Next[1].is(tok::coloncolon) &&
      Parameters.contains(Next[0].getIdentifierInfo())) {
    Key.setKind(tok::kw_typename);
    Key.setIdentifierInfo(PP.getIdentifierInfo("typename"));
  }
  putBack(PP, Next);
}

void Watcher::see(Token &Given) {
  Editor.edit(Given);
  tok::TokenKind Before = std::exchange(Last, Given.getKind());
  if (Declared && Given.isOneOf(tok::comma, tok::greater, tok::equal))
    Parameters.insert(Declared);
  Declared = Given.is(tok::identifier) &&
                     (Before == tok::kw_class || Before == tok::kw_typename)
                 ? Given.getIdentifierInfo()
                 : nullptr;
  // A parser that may go back has already kept a copy of the token.
  if (IsReading || PP.isBacktrackEnabled())
    return;
  IsReading = true;
  if (isUnroll(Given))
    repairLoopHint(PP, Given);
  if (Given.is(tok::kw_asm))
    repairAssembly(PP);
  if (Given.isOneOf(tok::lessless, tok::lesslessless) &&
      Before != tok::kw_operator)
    repairLaunch(PP, Given);
  if (Given.is(tok::kw_template) &&
      (Before == tok::period || Before == tok::arrow))
    repairDestructorName(PP, Given);
  if (Given.isOneOf(tok::kw_class, tok::kw_struct) && Before == tok::equal)
    repairDefaultType(Given);
  IsReading = false;
}

void repairNvccTokens(Preprocessor &PP) {
  PP.setTokenWatcher([All = std::make_unique<Watcher>(PP)](const Token &Given) {
    All->see(const_cast<Token &>(Given));
  });
}

} // namespace offload
