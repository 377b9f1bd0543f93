#include "driver/frontend/nvcc/Pragmas.h"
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

} // namespace

void addNvccPragmas(Preprocessor &PP, std::vector<SourceLocation> *Unchecked) {
  for (StringRef Name : {"nv_exec_check_disable", "hd_warning_disable"})
    PP.AddPragmaHandler(new AllowsCrossCalls(Name, Unchecked));
  // These are for nvcc's own messages.
  for (StringRef Name :
       {"nv_diag_suppress", "nv_diag_default", "nv_diag_error", "nv_diag_once",
        "nv_diag_remark", "nv_diag_warning", "nv_diagnostic"})
    PP.AddPragmaHandler(new EmptyPragmaHandler(Name));
  PP.AddPragmaHandler(new CallingConvention);
}

} // namespace offload
