#include "driver/frontend/nvcc/corrections/Corrections.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/nvcc/Preprocessing.h"
#include "driver/toolchain/PassSettings.h"
#include "support/process/Fork.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Frontend/ChainedDiagnosticConsumer.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace offload {

/// An error can hide the next, as in p + 1 + 2.
static constexpr unsigned MostRounds = 16;

/// By the time of such a diagnostic, the syntax tree may have been freed.
static bool mayBeBackends(unsigned ID) {
  return !isAboutSource(ID) && ID != diag::err_codegen_unsupported;
}

class Corrections::Listener : public ChainedDiagnosticConsumer {
public:
  Listener(Corrections &Owner, CompilerInstance &Compiler)
      : ChainedDiagnosticConsumer(Compiler.getDiagnostics().takeClient(),
                                  std::make_unique<DiagnosticConsumer>()),
        Owner(Owner), Compiler(Compiler) {
    NumWarnings = Compiler.getDiagnosticClient().getNumWarnings();
    NumErrors = Compiler.getDiagnosticClient().getNumErrors();
  }

  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Said) override {
    ChainedDiagnosticConsumer::HandleDiagnostic(Level, Said);
    bool IsNote = Level == DiagnosticsEngine::Note;
    if (!IsNote)
      InError = Level >= DiagnosticsEngine::Error;
    if (!InError || Said.getLocation().isInvalid() || !Compiler.hasSema() ||
        mayBeBackends(Said.getID()))
      return;
    TokenEdits Edits = Rules(Said, Compiler).Edits;
    if (!IsNote) {
      LastError = identifyToken(Said.getLocation(), Said.getSourceManager());
      Owner.Errors.insert(LastError);
      if (const FunctionDecl *Template = templateToBlame(Said, Compiler))
        Templates.insert({Template, LastError});
    }
    add(Edits, LastError);
  }

  void EndSourceFile() override {
    // Their errors may follow from those that have just been corrected.
    if (!Owner.HasNew)
      for (auto [Template, Error] : Templates)
        add(editsForUnused(*Template, Compiler), Error);
    // Clang would keep each round's syntax tree.
    if (!Owner.Errors.empty() && !Owner.Made.empty())
      Compiler.getFrontendOpts().DisableFree = false;
    ChainedDiagnosticConsumer::EndSourceFile();
  }

private:
  void add(const TokenEdits &Edits, TokenID Error) {
    if (Edits.empty() || !Owner.Made.insert({Edits, {Error}}).second)
      return;
    Owner.HasNew = true;
    // Nobody will see this round's errors, and it should find them all.
    Compiler.getDiagnostics().setErrorLimit(0);
  }

  Corrections &Owner;
  CompilerInstance &Compiler;
  llvm::MapVector<const FunctionDecl *, TokenID> Templates;
  TokenID LastError = 0;
  bool InError = false;
};

Strings Corrections::arguments() const {
  Strings All(Args.begin(), Args.end());
  TokenEdits Edits;
  for (const auto &[Its, Fate] : Made)
    if (!Fate.IsWithdrawn)
      llvm::append_range(Edits, Its);
  if (!Edits.empty())
    llvm::append_values(All, "-D__OFFLOAD_CORRECTED", "-Wno-fatal-errors");
  llvm::append_range(All, editArguments(Edits));
  return All;
}

void Corrections::watch(CompilerInstance &Compiler) {
  auto IsPipe = [](const FrontendInputFile &Each) {
    bool IsSpecial = false;
    std::ignore = llvm::sys::fs::is_other(Each.getFile(), IsSpecial);
    return IsSpecial || Each.getFile() == "-";
  };
  // That could not be read again.
  if (hasSetting(Compiler, NvccSetting) && Compiler.getLangOpts().CUDA &&
      llvm::none_of(Compiler.getFrontendOpts().Inputs, IsPipe))
    Compiler.getDiagnostics().setClient(new Listener(*this, Compiler));
}

bool Corrections::startAgain() {
  bool HasChanged = HasNew;
  auto HasFailed = [&](const TokenEdit &Each) {
    return Errors.contains(Each.Token);
  };
  for (auto &[Edits, Fate] : Made)
    if (!HasNew && !Fate.IsWithdrawn &&
        (Errors.contains(Fate.Error) || llvm::any_of(Edits, HasFailed)))
      HasChanged = Fate.IsWithdrawn = true;
  Errors.clear();
  HasNew = false;
  if (!HasChanged || ++Round > MostRounds)
    return false;
  discardMessages();
  return true;
}

} // namespace offload
