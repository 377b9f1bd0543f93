#include "driver/frontend/nvcc/Preprocessing.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace offload {
namespace {

struct AllowsCrossCalls : PragmaHandler {
  AllowsCrossCalls(StringRef Name, std::vector<SourceLocation> *Places)
      : PragmaHandler(Name), Places(Places) {}
  void HandlePragma(Preprocessor &, PragmaIntroducer Start, Token &) override {
    if (Places)
      Places->push_back(Start.Loc);
  }

  std::vector<SourceLocation> *Places;
};

/// Both sides of a call must agree on it, and LLVM cannot express it.
struct CallingConvention : PragmaHandler {
  CallingConvention() : PragmaHandler("nv_abi") {}
  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Name) override {
    PP.Diag(Name, PP.getDiagnostics().getCustomDiagID(
                      DiagnosticsEngine::Error,
                      "this calling convention of nvcc's is not supported"));
  }
};

/// nvcc parses the preprocessor's output as text, so a macro can spell a pragma
/// as "#pragma unroll". This defines it again, with _Pragma.
struct PragmaMacros : PPCallbacks {
  explicit PragmaMacros(Preprocessor &PP) : PP(PP) {}

  void MacroDefined(const Token &Name, const MacroDirective *Given) override {
    const MacroInfo &Old = *Given->getMacroInfo();
    ArrayRef<Token> Body = Old.tokens();
    if (Body.size() < 3 || Body[0].isNot(tok::hash) ||
        PP.getSpelling(Body[1]) != "pragma")
      return;
    std::string Text;
    for (const Token &Each : Body.drop_front(2))
      Text += PP.getSpelling(Each) + " ";
    Token New[] = {Body[1], Body[0], Body[0], Body[0]};
    New[0].setIdentifierInfo(PP.getIdentifierInfo("_Pragma"));
    New[1].setKind(tok::l_paren);
    New[2].setKind(tok::string_literal);
    PP.CreateString('"' + Lexer::Stringify(Text) + '"', New[2]);
    New[3].setKind(tok::r_paren);
    MacroInfo *Macro = PP.AllocateMacroInfo(Old.getDefinitionLoc());
    Macro->setDefinitionEndLoc(Old.getDefinitionEndLoc());
    Macro->setIsAllowRedefinitionsWithoutWarning(true);
    Macro->setTokens(New, PP.getPreprocessorAllocator());
    PP.appendDefMacroDirective(Name.getIdentifierInfo(), Macro);
  }

  Preprocessor &PP;
};

} // namespace

void prepareNvccPreprocessor(Preprocessor &PP,
                             std::vector<SourceLocation> *Unchecked) {
  for (StringRef Name : {"nv_exec_check_disable", "hd_warning_disable"})
    PP.AddPragmaHandler(new AllowsCrossCalls(Name, Unchecked));
  // These are for nvcc's own messages.
  for (StringRef Name :
       {"nv_diag_suppress", "nv_diag_default", "nv_diag_error", "nv_diag_once",
        "nv_diag_remark", "nv_diag_warning", "nv_diagnostic"})
    PP.AddPragmaHandler(new EmptyPragmaHandler(Name));
  PP.AddPragmaHandler(new CallingConvention);
  PP.addPPCallbacks(std::make_unique<PragmaMacros>(PP));
  repairNvccTokens(PP);
}

} // namespace offload
