// Records all that a preprocessor hands to the rest of the compiler: tokens,
// their places, pragmas, changes of file and diagnostics. Two preprocessors
// with equal traces have given their parsers the same program.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_TOKENTRACE_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_TOKENTRACE_H

#include "support/LLVM.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/MapVector.h"

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace offload {

class TokenTrace {
public:
  /// Call it before \p PP starts.
  explicit TokenTrace(clang::Preprocessor &PP);
  TokenTrace(const TokenTrace &) = delete;

  struct Event {
    uint64_t Hash;
    clang::SourceLocation Where;
  };
  std::vector<Event> Events;
  /// The target's builtins that the parser has been given, and where first.
  llvm::MapVector<unsigned, clang::SourceLocation> Builtins;

  /// Whether a diagnostic has a word to insert. Clang picks that from the
  /// macros that are defined, which no token shows.
  bool SuggestsCode = false;

  /// Forgets what has been compared, and places that are about to move.
  void restart();
  /// For a person: the file and the line.
  std::string describe(clang::SourceLocation Where) const;

  /// Records no more tokens.
  void stop();

private:
  struct Callbacks;
  struct DiagnosticTap;
  void see(const clang::Token &Each);
  void add(uint64_t What, clang::SourceLocation Where);
  uint64_t placeOf(clang::SourceLocation Where);
  uint64_t originOf(clang::FileID Entry);

  clang::Preprocessor &PP;
  /// The watcher that the preprocessor had before, or null.
  llvm::unique_function<void(const clang::Token &)> Repair;
  /// For each file and expansion, a hash of how it came about, or 0.
  std::vector<uint64_t> Origins;
  bool InPragma = false;
};

} // namespace offload

#endif
