// Finds the lines at the top of a source that a preamble can stand for.

#include "driver/frontend/Shortcuts.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace offload {

std::vector<LeadingIncludes> leadingIncludes(StringRef Source) {
  LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = true;
  // The lexer needs a null at the end. Location 0 is not valid.
  std::string Copy = Source.str();
  Lexer Raw(SourceLocation::getFromRawEncoding(1), Language, Copy.data(),
            Copy.data(), Copy.data() + Copy.size());
  auto Offset = [](const Token &Each) {
    return Each.getLocation().getRawEncoding() - 1;
  };

  std::vector<LeadingIncludes> Choices(1);
  LeadingIncludes Current;
  int Depth = 0;
  Token Next;
  for (Raw.LexFromRawLexer(Next); Next.is(tok::hash);
       Raw.LexFromRawLexer(Next)) {
    unsigned Start = Offset(Next), End = Start;
    std::string Name;
    Raw.setParsingPreprocessorDirective(true);
    for (Raw.LexFromRawLexer(Next); !Next.isOneOf(tok::eod, tok::eof);
         Raw.LexFromRawLexer(Next)) {
      if (End == Start && Next.is(tok::raw_identifier))
        Name = Next.getRawIdentifier();
      End = Offset(Next) + Next.getLength();
    }
    StringRef Line = Source.slice(Start, End);
    if (llvm::is_contained({"if", "ifdef", "ifndef"}, Name))
      ++Depth;
    else if (Name == "endif")
      --Depth;
    else if (!llvm::is_contained({"include", "define", "undef", "elif", "else"},
                                 Name))
      break;
    // What follows the last token, up to the line's end, is only comments. A
    // comment that Clang might warn of must not be skipped unread.
    StringRef Skipped = Source.slice(Current.Size, Offset(Next));
    size_t Opened = Skipped.count("/*");
    bool IsAngled = Name == "include" && Line.ends_with(">");
    if (Depth < 0 || Offset(Next) >= Source.size() || Skipped.contains("??") ||
        Skipped.contains('\0') || Opened != Skipped.count("*/") ||
        (Name != "define" && Skipped.contains('\\')) ||
        (Name == "include" && !IsAngled && Line.contains('<')))
      break;
    Current.Text += (Line + "\n").str();
    for (size_t More = 0; More <= Line.count('\n'); ++More)
      Current.Lines.push_back(Source.take_front(Start).count('\n') + 1 + More);
    Current.Size = Offset(Next) + 1;
    Current.LookBeside |= !IsAngled;
    if (Depth == 0 && (Name == "include" || Name == "endif"))
      Choices.push_back(Current);
  }
  return Choices;
}

} // namespace offload
