#include "driver/frontend/preamble/LeadingIncludes.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace offload {

/// Each costs a look into the cache.
static constexpr size_t MostStops = 64;

std::string LeadingIncludes::text(const Stop &End) const {
  std::string Text;
  for (StringRef Each : ArrayRef(Directives).take_front(End.Count))
    Text += (Each + "\n").str();
  return Text;
}

/// Whether \p Line means the same on a line of its own, without what follows.
static bool standsAlone(StringRef Name, StringRef Line) {
  // Between angle brackets, what looks like a comment is part of a file's name.
  return !Line.ends_with("\\") && !Line.contains("??") &&
         (Name != "include" || Line.ends_with(">") || !Line.contains('<'));
}

LeadingIncludes leadingIncludes(StringRef Source, const LangOptions *Language) {
  LangOptions Usual;
  std::vector<std::string> Unused;
  LangOptions::setLangDefaults(Usual, clang::Language::CXX, llvm::Triple(),
                               Unused, LangStandard::lang_gnucxx17);
  // Location 0 is not valid.
  Lexer Raw(SourceLocation::getFromRawEncoding(1), Language ? *Language : Usual,
            Source.begin(), Source.begin(), Source.end());
  auto Offset = [](const Token &Each) {
    return Each.getLocation().getRawEncoding() - 1;
  };

  LeadingIncludes Found;
  LeadingIncludes::Stop Current;
  Found.Stops.push_back(Current);
  int Depth = 0;
  Token Next;
  Raw.LexFromRawLexer(Next);
  while (Next.is(tok::hash) && Found.Stops.size() < MostStops) {
    unsigned Start = Offset(Next), End = Start;
    StringRef Name;
    Raw.setParsingPreprocessorDirective(true);
    for (Raw.LexFromRawLexer(Next); !Next.isOneOf(tok::eod, tok::eof);
         Raw.LexFromRawLexer(Next)) {
      if (End == Start && Next.is(tok::raw_identifier))
        Name = Next.getRawIdentifier();
      End = Offset(Next) + Next.getLength();
    }
    if (llvm::is_contained({"if", "ifdef", "ifndef"}, Name))
      ++Depth;
    else if (Name == "endif")
      --Depth;
    else if (!llvm::is_contained({"include", "define", "undef", "elif", "else"},
                                 Name))
      break;
    StringRef Line = Source.slice(Start, End);
    if (Depth < 0 || Offset(Next) >= Source.size() || !standsAlone(Name, Line))
      break;
    Found.Directives.push_back(Line);
    Current = {Found.Directives.size(), Offset(Next) + Next.getLength(),
               Current.LooksBeside || Name != "include" || !Line.ends_with(">"),
               digestOfFields(Current.Name, Line)};
    Raw.LexFromRawLexer(Next);
    // An #endif that ends the file may close a guard, which Clang then checks.
    if (Depth == 0 &&
        (Name == "include" || (Name == "endif" && Next.isNot(tok::eof))))
      Found.Stops.push_back(Current);
  }
  return Found;
}

} // namespace offload
