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

  /// Whether LLVM has had something to say, even if Clang did not print it.
  bool Spoke = false;
  [[noreturn]] void finish() const;

private:
  CompileObserver &Observer;
  /// How many files had been looked at when the backend started.
  std::optional<size_t> FilesBefore;
};

} // namespace offload

#endif
