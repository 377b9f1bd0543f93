#include "driver/frontend/internals/PrivateAccess.h"
#include "driver/frontend/nvcc/Preprocessing.h"
#include "driver/toolchain/NvccWarnings.h"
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

/// What nvcc's pragmas have set, by Clang's group. They have a stack of their
/// own, apart from that of GCC's pragmas.
class Severities {
public:
  /// None stands for what held before the first pragma.
  void set(Preprocessor &PP, StringRef Group,
           std::optional<diag::Severity> Wanted, SourceLocation Where) {
    DiagnosticsEngine &Engine = PP.getDiagnostics();
    SmallVector<diag::kind> IDs;
    Engine.getDiagnosticIDs()->getDiagnosticsInGroup(
        diag::Flavor::WarningOrError, Group, IDs);
    for (diag::kind ID : IDs) {
      // Without a place, Clang gives the state that is current.
      auto Now = Engine.getDiagnosticLevel(ID, {});
      diag::Severity First =
          Before
              .try_emplace(ID, Now == DiagnosticsEngine::Ignored
                                   ? diag::Severity::Ignored
                               : Now == DiagnosticsEngine::Warning
                                   ? diag::Severity::Warning
                                   : diag::Severity::Error)
              .first->second;
      if (Engine.getDiagnosticIDs()->getWarningOptionForDiag(ID) != Group)
        continue;
      // Clang would not go from an error straight to a warning.
      Engine.setSeverity(ID, diag::Severity::Ignored, Where);
      Engine.setSeverity(ID, Wanted.value_or(First), Where);
      keepFiltering(Engine, ID);
    }
    Stack.back()[Group] = Wanted;
  }

  void push() { Stack.push_back(Stack.back()); }

  void pop(Preprocessor &PP, SourceLocation Where) {
    if (Stack.size() == 1)
      return;
    Level Left = std::move(Stack.back());
    Stack.pop_back();
    for (auto [Group, Was] : Left)
      if (auto Outer = Stack.back()[Group]; Outer != Was)
        set(PP, Group, Outer, Where);
  }

private:
  using Level = std::map<StringRef, std::optional<diag::Severity>>;
  std::vector<Level> Stack{1};
  llvm::DenseMap<diag::kind, diag::Severity> Before;
};

struct DiagnosticPragma : PragmaHandler {
  DiagnosticPragma(StringRef Name, std::optional<diag::Severity> Wanted,
                   std::shared_ptr<Severities> State)
      : PragmaHandler(Name), Wanted(Wanted), State(std::move(State)) {}

  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Next) override {
    SourceLocation Where = Next.getLocation();
    for (PP.LexUnexpandedToken(Next); Next.isNot(tok::eod);
         PP.LexUnexpandedToken(Next)) {
      std::string Word = PP.getSpelling(Next);
      if (Word == "push")
        State->push();
      else if (Word == "pop")
        State->pop(PP, Where);
      for (StringRef Group : warningGroupsFor(Word))
        State->set(PP, Group, Wanted, Where);
    }
  }

  std::optional<diag::Severity> Wanted;
  std::shared_ptr<Severities> State;
};

/// Both sides of a call must agree on it, and LLVM cannot express it.
struct CallingConvention : PragmaHandler {
  CallingConvention() : PragmaHandler("nv_abi") {}
  void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Name) override {
    PP.Diag(Name,
            PP.getDiagnostics().getCustomDiagID(
                DiagnosticsEngine::Error,
                "nvcc accepts this calling convention, and LLVM does not have "
                "it; leave this source to nvcc with --offload-use-nvcc"));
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
  auto State = std::make_shared<Severities>();
  static constexpr std::pair<StringRef, std::optional<diag::Severity>> All[] = {
      {"nv_diag_suppress", diag::Severity::Ignored},
      {"nv_diag_remark", diag::Severity::Ignored},
      {"nv_diag_warning", diag::Severity::Warning},
      {"nv_diag_error", diag::Severity::Error},
      {"nv_diag_default", std::nullopt},
      {"nv_diagnostic", std::nullopt}};
  for (auto [Name, Wanted] : All)
    PP.AddPragmaHandler(new DiagnosticPragma(Name, Wanted, State));
  PP.AddPragmaHandler(new EmptyPragmaHandler("nv_diag_once"));
  PP.AddPragmaHandler(new CallingConvention);
  PP.addPPCallbacks(std::make_unique<PragmaMacros>(PP));
  offerHostFeatures(PP);
  repairNvccTokens(PP);
}

} // namespace offload
