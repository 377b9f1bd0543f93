// Keeps the diagnostics of a preamble's headers from Clang's printer, until the
// source is known that they are to be printed for.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_HELDDIAGNOSTICS_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_HELDDIAGNOSTICS_H

#include "support/LLVM.h"
#include "clang/Basic/Diagnostic.h"
#include <deque>

namespace clang::SrcMgr {
class ContentCache;
} // namespace clang::SrcMgr

namespace offload {

class HeldDiagnostics : public clang::DiagnosticConsumer {
public:
  /// Puts one before the printer of \p Engine, which owns it.
  static HeldDiagnostics &install(clang::DiagnosticsEngine &Engine);

  void visitLocations(llvm::function_ref<void(clang::SourceLocation &)> Visit);
  /// Prints them, and from now on lets all pass.
  void release();

private:
  struct Kept {
    clang::StoredDiagnostic Said;
    std::string FlagValue;
  };
  /// A file that is included again takes the name that it is given then.
  struct Renaming {
    /// How many diagnostics came before it.
    size_t Count;
    clang::SrcMgr::ContentCache *File;
    StringRef OtherName;
  };
  struct RenameWatch;

  explicit HeldDiagnostics(clang::DiagnosticsEngine &Engine);
  void BeginSourceFile(const clang::LangOptions &Language,
                       const clang::Preprocessor *PP) override;
  void EndSourceFile() override { Printer->EndSourceFile(); }
#if LLVM_VERSION_MAJOR < 23
  void finish() override { Printer->finish(); }
#endif
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  void print(const Kept &Each);

  clang::DiagnosticsEngine &Engine;
  std::unique_ptr<clang::DiagnosticConsumer> Printer;
  std::deque<Kept> Held;
  std::vector<Renaming> Renamings;
  bool IsHolding = true;
};

} // namespace offload

#endif
