#include "driver/frontend/SourceWatch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace offload {

std::string pragmaText(Preprocessor &PP) {
  // For _Pragma, the current lexer reads the string's content.
  const auto *Reader = static_cast<const Lexer *>(PP.getCurrentLexer());
  if (!Reader)
    return "";
  std::string Text;
  for (const char *At = Reader->getBufferLocation(); *At && *At != '\n'; ++At) {
    if (*At == '\\')
      At += At[1] == '\r' ? 2 : At[1] == '\n';
    else if (!llvm::isSpace(*At))
      Text += *At;
  }
  return Text;
}

void SourceWatch::MacroExpands(const Token &Name, const MacroDefinition &Macro,
                               SourceRange, const MacroArgs *) {
  const IdentifierInfo &Word = *Name.getIdentifierInfo();
  Found.UsesArchList |= Word.isStr("__CUDA_ARCH_LIST__");
  if (!Macro.getMacroInfo() || !Macro.getMacroInfo()->isBuiltinMacro())
    return;
  StringRef Text = Word.getName();
  if (llvm::is_contained({"__DATE__", "__TIME__", "__TIMESTAMP__"}, Text) &&
      !PP.getPreprocessorOpts().SourceDateEpoch)
    Found.Files.Doubt = ("it uses " + Text).str();
  const SourceManager &Sources = PP.getSourceManager();
  if (Text == "__BASE_FILE__" ||
      (llvm::is_contained({"__LINE__", "__FILE__", "__FILE_NAME__"}, Text) &&
       Sources.isWrittenInMainFile(
           Sources.getExpansionLoc(Name.getLocation()))))
    NoPreamble = ("it uses " + Text).str();
}

void SourceWatch::PragmaDirective(SourceLocation, PragmaIntroducerKind) {
  std::string Words = pragmaText(PP);
  StringRef Text = Words;
  std::ignore = Text.consume_front("GCC") || Text.consume_front("clang");
  if (Text.starts_with("dependency"))
    Found.Files.Doubt = "a pragma compares the times of files";
  for (StringRef Lost :
       {"deprecated", "final", "restrict_expansion", "max_tokens", "section",
        "module", "__debug", "include_alias", "omprequires", "ompassumes"})
    if (Text.starts_with(Lost))
      NoPreamble = "Clang does not precompile a pragma in it";

  if (Text.consume_front("push_macro") || Text.starts_with("diagnosticpush"))
    ++Depths[Text.starts_with("(") ? Text.split(')').first : ""];
  else if (Text.consume_front("pop_macro") || Text.starts_with("diagnosticpop"))
    PopsPreamble |=
        --Depths[Text.starts_with("(") ? Text.split(')').first : ""] < 0;
}

} // namespace offload
