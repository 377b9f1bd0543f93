// Notices what a source does that its files' content does not account for, or
// that a preamble cannot carry.

#ifndef OFFLOAD_DRIVER_FRONTEND_SOURCEWATCH_H
#define OFFLOAD_DRIVER_FRONTEND_SOURCEWATCH_H

#include "driver/frontend/Shortcuts.h"
#include "clang/Lex/PPCallbacks.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace offload {

/// The words of the pragma that \p PP is about to read, without spaces.
std::string pragmaText(clang::Preprocessor &PP);

class SourceWatch : public clang::PPCallbacks {
public:
  SourceWatch(clang::Preprocessor &PP, Findings &Found)
      : PP(PP), Found(Found) {}

  /// Why the text so far cannot be a preamble, or empty.
  std::string NoPreamble;
  /// Whether it has popped something that only a preamble could have pushed.
  bool PopsPreamble = false;

  void MacroExpands(const clang::Token &Name,
                    const clang::MacroDefinition &Macro, clang::SourceRange,
                    const clang::MacroArgs *) override;
  void PragmaDirective(clang::SourceLocation,
                       clang::PragmaIntroducerKind) override;

private:
  clang::Preprocessor &PP;
  Findings &Found;
  llvm::StringMap<int> Depths;
};

} // namespace offload

#endif
