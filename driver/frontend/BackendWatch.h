// Stands between the front end and the backend, so that a module which has been
// compiled before is not compiled again.

#ifndef OFFLOAD_DRIVER_FRONTEND_BACKENDWATCH_H
#define OFFLOAD_DRIVER_FRONTEND_BACKENDWATCH_H

#include "driver/frontend/Shortcuts.h"

namespace offload {

class BackendWatch {
public:
  /// \p Conclude prints and writes what Clang would at the end of the compile.
  BackendWatch(clang::CompilerInstance &Compiler, CompileObserver &Observer,
               std::function<void()> Conclude);

  [[noreturn]] void finish() const;

private:
  struct Listener;

  CompileObserver &Observer;
  /// Each warning that can be given again: its function, pass and text.
  Strings Warnings;
  /// Whether LLVM has said anything else, even if Clang did not print it.
  bool SaidMore = false;
  /// How many files had been looked at when the backend started.
  std::optional<size_t> FilesBefore;
};

} // namespace offload

#endif
