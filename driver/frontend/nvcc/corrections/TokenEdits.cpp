#include "driver/frontend/nvcc/corrections/TokenEdits.h"
#include "driver/frontend/nvcc/Preprocessing.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/ADT/StableHashing.h"

using namespace clang;

namespace offload {

/// A token's ID follows.
static constexpr llvm::StringLiteral EditMacro = "__OFFLOAD_EDIT_";

static uint64_t hashOrigin(SourceLocation Where, const SourceManager &Sources) {
  if (Where.isMacroID())
    return llvm::stable_hash_combine(
        hashOrigin(Sources.getImmediateSpellingLoc(Where), Sources),
        hashOrigin(Sources.getImmediateExpansionRange(Where).getBegin(),
                   Sources));
  // Where a pasted token is stored depends on how the parse has gone.
  StringRef File = Sources.getBufferName(Where);
  return File == "<scratch space>"
             ? 0
             : llvm::stable_hash_combine(llvm::xxh3_64bits(File),
                                         Sources.getFileOffset(Where));
}

static uint32_t offsetOf(SourceLocation Where, const SourceManager &Sources) {
  return Sources.getDecomposedExpansionLoc(Where).second;
}

TokenID identifyToken(SourceLocation Where, const SourceManager &Sources) {
  return (hashOrigin(Where, Sources) << 32) | offsetOf(Where, Sources);
}

Strings editArguments(ArrayRef<TokenEdit> Edits) {
  std::map<TokenID, std::string> Texts;
  for (const TokenEdit &Each : Edits) {
    std::string &Text = Texts.try_emplace(Each.Token, "@").first->second;
    std::string Outer = Each.Text;
    if (size_t At = Outer.find('@'); At != std::string::npos)
      Outer.replace(At, 1, " " + Text + " ");
    Text = std::move(Outer);
  }
  Strings Args;
  for (const auto &[Token, Text] : Texts)
    Args.push_back(("-D" + EditMacro + Twine(Token) + "=" + Text).str());
  return Args;
}

TokenEditor::TokenEditor(Preprocessor &PP) : PP(PP) {
  for (const auto &[Definition, IsUndefined] :
       PP.getPreprocessorOpts().Macros) {
    StringRef Name = Definition;
    if (TokenID ID = 0;
        Name.consume_front(EditMacro) && !Name.consumeInteger(10, ID))
      Offsets.insert(uint32_t(ID));
  }
}

void TokenEditor::edit(Token &Given) {
  const SourceManager &Sources = PP.getSourceManager();
  SourceLocation Where = Given.getLocation();
  if (Offsets.empty() || Given.isAnnotation() ||
      !Offsets.contains(offsetOf(Where, Sources)))
    return;
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(
      (EditMacro + Twine(identifyToken(Where, Sources))).str()));
  if (!Macro)
    return;
  SmallVector<Token, 32> New;
  for (Token Each : Macro->tokens()) {
    Each.setLocation(Where);
    New.push_back(Each.is(tok::unknown) ? Given : Each);
  }
  Token &Last = New.back();
  for (int Depth = Last.is(tok::hash); Depth && Last.isNot(tok::eof);) {
    PP.Lex(Last);
    Depth += int(Last.is(tok::l_brace)) - int(Last.is(tok::r_brace));
  }
  // A parser that may go back has already kept a copy of the token.
  if (PP.isBacktrackEnabled() && PP.IsPreviousCachedToken(Given)) {
    PP.ReplacePreviousCachedToken(New);
    PP.RevertCachedTokens(New.size() - 1);
  } else if (New.size() > 1) {
    putBack(PP, ArrayRef(New).drop_front());
  }
  Given = New.front();
}

} // namespace offload
