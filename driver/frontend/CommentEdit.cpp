#include "driver/frontend/CommentEdit.h"
#include "driver/frontend/Frontend.h"
#include "support/Codec.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

/// Whether what lies between two tokens can only separate them: it joins no
/// lines, and draws no warning.
static bool isInert(StringRef Gap) {
  for (StringRef Line : split(Gap, '\n')) {
    Line.consume_back("\r");
    if (Line.rtrim().ends_with('\\') || Line.contains("??") ||
        any_of(Line, [](unsigned char C) { return C < ' ' && C != '\t'; }))
      return false;
  }
  if (!json::isUTF8(Gap))
    return false;
  while (!(Gap = Gap.ltrim()).empty()) {
    if (Gap.starts_with("//")) {
      Gap = Gap.split('\n').second;
      continue;
    }
    size_t End = Gap.find("*/", 2);
    if (!Gap.starts_with("/*") || End == StringRef::npos ||
        Gap.slice(2, End + 1).contains("/*"))
      return false;
    Gap = Gap.substr(End + 2);
  }
  return true;
}

/// Whether a comment or a string may start in \p Line and end in a later one.
static bool mayRunOn(StringRef Line) {
  size_t Last = Line.rfind("/*");
  return Line.contains("R\"") ||
         (Last != StringRef::npos && !Line.substr(Last + 2).contains("*/"));
}

namespace {

/// All that a compile can learn from a file, apart from the lines that its
/// messages quote.
struct Outline {
  std::string Text;
  bool RenumbersLines = false;
};

} // namespace

/// Empty if the preprocessor may split the file into other tokens than a lexer
/// by itself does.
static std::optional<Outline> outlineOf(StringRef File,
                                        const clang::LangOptions &Language) {
  clang::Lexer Lexer({}, Language, File.begin(), File.begin(), File.end());
  // It has skipped a byte order mark.
  const char *Done = Lexer.getBufferLocation();
  Outline Found{encode(Done - File.begin())};
  // In <a//b.h> and in the text of a #warning, that is no comment.
  bool MayBeText = false, FollowsHash = false;
  for (bool IsLast = false; !IsLast;) {
    clang::Token Word;
    Lexer.LexFromRawLexer(Word);
    IsLast = Word.is(clang::tok::eof);
    const char *End = IsLast ? File.end() : Lexer.getBufferLocation();
    StringRef Spelling(End - Word.getLength(), Word.getLength());
    StringRef Gap(Done, Spelling.begin() - Done);
    Done = End;

    if (FollowsHash && !Word.isAtStartOfLine()) {
      MayBeText = !is_contained(
          {"define", "undef", "ifdef", "ifndef", "else", "endif"}, Spelling);
      Found.RenumbersLines |= !all_of(Spelling, isAlpha) || Spelling == "line";
    }
    // What comes before a token on its line decides its column.
    size_t First = Gap.find('\n'), Last = Gap.rfind('\n') + 1;
    StringRef Rest = Gap.take_front(First);
    if (MayBeText && !Word.isAtStartOfLine() &&
        mayRunOn(StringRef(Spelling.begin(), File.end() - Spelling.begin())
                     .split('\n')
                     .first))
      return std::nullopt;
    Found.Text +=
        Last && isInert(Gap)
            ? encode(MayBeText ? Rest : "", Gap.count('\n'), Gap.substr(Last))
            : encode(Gap, 0, "");
    Found.Text += encode(Word.getFlags(), Spelling);
    MayBeText &= !Word.isAtStartOfLine();
    FollowsHash = Word.is(clang::tok::hash) && Word.isAtStartOfLine();
  }
  return Found;
}

/// Whether a message may quote a line that the edit has changed.
static bool isQuoted(const HeaderEdit &Edit, StringRef Messages, size_t Reach) {
  SmallVector<StringRef, 0> Old(split(Edit.Old, '\n')),
      New(split(Edit.New, '\n'));
  // The text of a warning can hold a whole expression, of any length.
  for (auto [Was, Is] : zip(Old, New)) {
    size_t Same = mismatch(Was, Is).first - Was.begin();
    size_t Start = Was.begin() + Same - Edit.Old.begin();
    if (Was != Is && Start &&
        Messages.contains(
            Edit.Old.slice(Start - 1, Start + Was.size() - Same + 2)))
      return true;
  }
  // As in a.h:12:3, a.h(12,3) and a.h +12:3.
  for (StringRef After :
       drop_begin(split(Messages, sys::path::filename(Edit.Path)))) {
    size_t Line = 0;
    if (After.ltrim(":( +").take_while(isDigit).getAsInteger(10, Line))
      continue;
    for (size_t Each = Line - std::min(Line, Reach + 1);
         Each < std::min(Line + Reach, Old.size()); ++Each)
      if (Old[Each] != New[Each])
        return true;
  }
  return false;
}

bool changesOnlyComments(const HeaderEdit &Edit, ArrayRef<std::string> Args,
                         StringRef Messages) {
  std::unique_ptr<clang::CompilerInvocation> Options = parseOptions(Args);
  if (!Options)
    return false;
  const clang::LangOptions &Language = Options->getLangOpts();
  const clang::CodeGenOptions &Code = Options->getCodeGenOpts();
  const clang::DiagnosticOptions &Style = Options->getDiagnosticOpts();
  // The first has checksums, and the second the places of comments. C89 warns
  // of //.
  if (Code.getDebugInfo() != codegenoptions::NoDebugInfo ||
      Code.CoverageMapping || (!Language.C99 && !Language.CPlusPlus) ||
      Edit.Old.count('\n') != Edit.New.count('\n'))
    return false;
  std::optional<Outline> Old = outlineOf(Edit.Old, Language),
                         New = outlineOf(Edit.New, Language);
  if (!Old || !New || Old->Text != New->Text)
    return false;
  return Messages.empty() ||
         (Style.ShowLocation && Style.ShowLine && !Old->RenumbersLines &&
          Edit.Old.count('\r') == Edit.Old.count("\r\n") &&
          !isQuoted(Edit, Messages, Style.SnippetLineLimit));
}

} // namespace offload
