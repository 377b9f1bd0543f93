// Lets a preprocessor start on a placeholder that holds a preamble's
// directives, and go on in a real source that starts with them. It is then in
// the state that reading that source would have left it in.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_MAINFILESWAP_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_MAINFILESWAP_H

#include "driver/frontend/Shortcuts.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class Lexer;
class PragmaHandler;
class Preprocessor;
} // namespace clang

namespace offload {

struct LeadingIncludes;

class MainFileSwap {
public:
  /// Makes the placeholder the input of \p Compiler, which has not started.
  MainFileSwap(clang::CompilerInstance &Compiler, const PreambleText &Start);

  /// Call it once there is a preprocessor, and before that starts. \p AtEnd is
  /// called when it has read the directives.
  void begin(std::function<void()> AtEnd);
  /// Why the state at that point depends on the main file, or empty.
  std::string Obstacle;
  /// A refusal says why reading \p Source whole might have gone another way.
  Refusal swapIn(StringRef Source);

private:
  struct NameWatch;
  struct EndHandler;
  void findLocations();
  void moveLocations(StringRef Text, const LeadingIncludes &Leading);
  bool skipsSilently(StringRef Skipped, ArrayRef<StringRef> Read) const;

  clang::CompilerInstance &Compiler;
  std::string Directives;
  clang::PragmaHandler *Handler = nullptr;
  clang::Lexer *MainLexer = nullptr;
  /// Every record of a place in the placeholder.
  llvm::SetVector<clang::SourceLocation *> Locations;
};

} // namespace offload

#endif
