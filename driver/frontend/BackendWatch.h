// Stands between the front end and the backend, so that a module which has been
// compiled before is not compiled again.

#ifndef OFFLOAD_DRIVER_FRONTEND_BACKENDWATCH_H
#define OFFLOAD_DRIVER_FRONTEND_BACKENDWATCH_H

#include "driver/frontend/Shortcuts.h"

namespace offload {

class BackendWatch {
public:
  /// Has \p Compiler write its output into memory.
  BackendWatch(clang::CompilerInstance &Compiler, CompileObserver &Observer);

  /// The source has been read. The module accounts for no file after this.
  void begin() { LookupsBefore = Observer.Found.Files.Lookups; }
  /// The backend has run, and Clang has yet to count its warnings.
  void end();
  [[noreturn]] void finish() const;

private:
  struct Listener;
  struct Output;
  void startPasses(llvm::Module &M);
  bool usedFiles() const {
    return LookupsBefore != Observer.Found.Files.Lookups;
  }

  clang::CompilerInstance &Compiler;
  CompileObserver &Observer;
  llvm::SmallVector<char, 0> Code;
  bool HasOutput = false;
  BackendWarnings Warnings;
  /// Whether LLVM has said anything else, even if Clang did not print it.
  bool SaidMore = false;
  /// How much has been printed before the passes, and for those warnings.
  uint64_t Printed = 0;
  size_t LookupsBefore = 0;
};

} // namespace offload

#endif
