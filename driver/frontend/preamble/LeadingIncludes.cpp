#include "driver/frontend/preamble/LeadingIncludes.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace offload {

/// Each costs a look into the cache.
static constexpr size_t MostSteps = 64;

namespace {

struct Line {
  LeadingDirective Whole;
  /// Its tokens after the #.
  SmallVector<StringRef, 4> Words;

  StringRef name() const { return Words.empty() ? "" : Words.front(); }
  bool is(ArrayRef<StringRef> Given) const { return Given == ArrayRef(Words); }
};

/// Reads directives for as long as nothing else comes between them.
class LineReader {
public:
  LineReader(StringRef Text, const LangOptions &Language)
      // Location 0 is not valid.
      : Text(Text), Raw(SourceLocation::getFromRawEncoding(1), Language,
                        Text.begin(), Text.begin(), Text.end()) {
    Raw.LexFromRawLexer(Next);
  }

  /// Null if there are not that many more.
  const Line *peek(size_t Ahead = 0) {
    while (Lines.size() <= Ahead && read())
      continue;
    return Ahead < Lines.size() ? &Lines[Ahead] : nullptr;
  }
  void skip(size_t Count = 1) {
    Lines.erase(Lines.begin(), Lines.begin() + Count);
  }
  /// Whether only space, comments and perhaps a lone # are left.
  bool mayBeAtEnd() { return peek() ? peek()->Words.empty() : !MetCode; }

private:
  size_t offset() const { return Next.getLocation().getRawEncoding() - 1; }
  bool read();

  StringRef Text;
  Lexer Raw;
  Token Next;
  SmallVector<Line, 4> Lines;
  bool MetCode = false;
};

} // namespace

bool LineReader::read() {
  if (Next.isNot(tok::hash)) {
    MetCode = Next.isNot(tok::eof);
    return false;
  }
  Line New;
  size_t Start = offset(), End = Start + Next.getLength();
  Raw.setParsingPreprocessorDirective(true);
  for (Raw.LexFromRawLexer(Next); !Next.isOneOf(tok::eod, tok::eof);
       Raw.LexFromRawLexer(Next)) {
    End = offset() + Next.getLength();
    New.Words.push_back(Text.slice(offset(), End));
  }
  // Clang has a warning for a last line with no end.
  if (offset() >= Text.size()) {
    Next.setKind(tok::eof);
    return false;
  }
  New.Whole = {Text.slice(Start, End), offset() + Next.getLength()};
  if (New.name() == "include" && New.Words.size() > 1)
    New.Whole.Header = Text.slice(New.Words[1].begin() - Text.begin(), End);
  if (llvm::is_contained({"define", "undef"}, New.name()) &&
      New.Words.size() > 1)
    New.Whole.Macro = New.Words[1];
  Lines.push_back(std::move(New));
  Raw.LexFromRawLexer(Next);
  return true;
}

/// Whether \p Each means the same on a line of its own, without what follows.
static bool standsAlone(const LeadingDirective &Each) {
  // Between angle brackets, what looks like a comment is part of a file's name.
  return !Each.Text.ends_with("\\") && !Each.Text.contains("??") &&
         (Each.Header.ends_with(">") || !Each.Header.contains('<'));
}

/// Clang suggests macros by their values, so a guard may have none but 1.
static StringRef skipGuard(LineReader &Lines) {
  if (!Lines.peek(2))
    return "";
  const Line &Test = *Lines.peek(), &Definition = *Lines.peek(1);
  StringRef Name = Definition.Words.size() > 1 ? Definition.Words[1] : "";
  if ((!Test.is({"ifndef", Name}) && !Test.is({"if", "!", "defined", Name}) &&
       !Test.is({"if", "!", "defined", "(", Name, ")"})) ||
      (!Definition.is({"define", Name}) &&
       !Definition.is({"define", Name, "1"})) ||
      Name.contains('\\') ||
      llvm::is_contained({"endif", "else", "elif"}, Lines.peek(2)->name()))
    return "";
  Lines.skip(2);
  return Name;
}

static void skipPragmaOnce(LineReader &Lines) {
  if (Lines.peek() && Lines.peek()->is({"pragma", "once"}))
    Lines.skip();
}

LeadingIncludes leadingIncludes(StringRef Text, const LangOptions &Language,
                                bool IsHeader) {
  LineReader Lines(Text, Language);
  LeadingIncludes Found;
  if (IsHeader) {
    skipPragmaOnce(Lines);
    Found.Guard = skipGuard(Lines);
    skipPragmaOnce(Lines);
  }
  size_t Depth = 0, Steps = 0;
  while (Lines.peek() && Steps < MostSteps) {
    StringRef Name = Lines.peek()->name();
    LeadingDirective Each = Lines.peek()->Whole;
    Lines.skip();
    if (llvm::is_contained({"if", "ifdef", "ifndef"}, Name))
      ++Depth;
    else if (Name == "endif" && Depth)
      --Depth;
    else if (!llvm::is_contained({"include", "define", "undef"}, Name) &&
             (!Depth || !llvm::is_contained({"elif", "else"}, Name)))
      break;
    if (!standsAlone(Each))
      break;
    // An #endif that ends the file may close a guard, which Clang then checks.
    Each.EndsStep = !Depth && (Name == "include" ||
                               (Name == "endif" && !Lines.mayBeAtEnd()));
    Steps += Each.EndsStep;
    Found.Directives.push_back(Each);
  }
  return Found;
}

} // namespace offload
