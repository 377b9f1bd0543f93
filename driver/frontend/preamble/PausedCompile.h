// A preamble is a compiler that has read the directives which sources start
// with, and waits. A copy of it compiles the rest of each source, or reads more
// directives and waits in its turn. Nothing is saved or restored, so nothing
// can be lost; all that has to be put right is what the compiler knew of the
// source before it had one.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_PAUSEDCOMPILE_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_PAUSEDCOMPILE_H

#include "driver/frontend/Shortcuts.h"
#include "driver/frontend/preamble/Stops.h"

namespace offload {

/// The name of the file that the directives are read from.
inline constexpr llvm::StringLiteral PlaceholderName =
    "<offload-clang-preamble>";

/// Which compiles can go on from a pause.
enum class PreambleScope : uint8_t { AnySource, OneSource, OneCompile };

/// The headers that have been looked for in the include folders, and the
/// folders in which any was found.
struct Searches {
  Strings Names, Folders;
};

struct Pause {
  PreambleScope Scope = PreambleScope::AnySource;
  /// Why the scope is no wider.
  std::string Why;
  /// The bytes of text that have been read and expanded so far.
  uint64_t Size = 0;
  Searches Searched;
  /// Does ahead of time what each copy of the process would have to. Call it
  /// before closing the process's descriptors.
  llvm::function_ref<void()> PrepareCopies;
};

struct Continuation {
  /// Those of the source to go on for, or empty if it is the same one.
  Strings Args;
  /// Without one, the compiler goes on in that source.
  std::optional<PreambleStep> Step;
};

/// Reads the headers that \p Args include, and calls \p Wait there and after
/// each step. \p Folder is where the source is thought to be: empty, or a path
/// that ends in a slash.
[[noreturn]] void
compilePaused(ArrayRef<std::string> Args, ArrayRef<OtherPass> OtherPasses,
              StringRef Folder, CompileObserver &Observer,
              llvm::function_ref<Continuation(const Pause &)> Wait);

} // namespace offload

#endif
