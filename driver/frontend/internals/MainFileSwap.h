// Puts a source in the place of a placeholder that has read its first includes.
// The preprocessor is then in the state that reading that source would have
// left it in, which may be inside the headers that the source starts with.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_MAINFILESWAP_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_MAINFILESWAP_H

#include "driver/frontend/internals/Placeholder.h"
#include <map>

namespace offload {

class HeldDiagnostics;
struct LeadingDirective;

class MainFileSwap {
public:
  /// Call it at an end of \p Old. It does all that does not depend on the
  /// source. \p Held may be null.
  MainFileSwap(Placeholder &Old, HeldDiagnostics *Held);

  /// A refusal says why reading \p Source whole might have gone another way.
  Attempt<> swapIn(StringRef Source);

  /// Whether the structures whose locations it moves have gained no member.
  static bool knowsAllLocations();

private:
  /// The source, or a header that is still open when the directives end.
  struct Level {
    clang::Lexer *Reader;
    StringRef Text;
    /// Its start, with spaces for the directives that have been read already.
    std::unique_ptr<llvm::MemoryBuffer> Rest;
    /// The step in which it is entered.
    size_t Step;
  };

  void findLocations(HeldDiagnostics *Held);
  Attempt<> replaceMainFile(StringRef Source);
  Attempt<> enterHeader();
  Attempt<> takeDirectives(clang::Lexer &Reader, bool IsHeader);
  void moveLocations(const clang::Lexer &To, size_t First,
                     ArrayRef<LeadingDirective> Taken);
  Attempt<> readToLastDirective();
  void orderDependencies();

  Placeholder &Old;
  clang::CompilerInstance &Compiler;
  /// For each offset in the placeholder that is on record, what moves that.
  std::multimap<unsigned, std::function<void(clang::SourceLocation)>> Movers;
  std::vector<Level> Levels;
  /// How many of the placeholder's directives have been found in the levels.
  size_t Found = 0;
};

} // namespace offload

#endif
