// The main file of a preprocessor whose source is not yet known. It grows by a
// preamble's steps, and notes what it will take to put a source in its place.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_PLACEHOLDER_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_PLACEHOLDER_H

#include "driver/frontend/preamble/PausedCompile.h"
#include "clang/Basic/SourceLocation.h"

namespace clang {
class DependencyCollector;
class Lexer;
class PragmaHandler;
} // namespace clang

namespace offload {

/// The locations that are kept free for the source, one for each byte.
inline constexpr unsigned LargestSource = 32 << 20;

class Placeholder {
public:
  /// Becomes the input of \p Compiler, which has not started.
  Placeholder(clang::CompilerInstance &Compiler, StringRef Folder);

  /// Call it once there is a preprocessor, and before that starts. \p AtEnd is
  /// called whenever that has read all there is. \p List may be null.
  void begin(clang::DependencyCollector *List, std::function<void()> AtEnd);
  /// Call it at such an end.
  void add(const PreambleStep &Step);
  /// The bytes of text that the preprocessor has read and expanded.
  uint64_t size() const;

  clang::CompilerInstance &Compiler;
  /// The source that it is read for.
  std::string Source;
  /// Each is why the state depends on something, or empty: on the name of that
  /// source; on the placeholder itself; on the includes being in the main file.
  std::string NamesSource, Obstacle, ObstacleToNesting;

private:
  friend class MainFileSwap;
  struct Watch;
  struct EndHandler;

  struct Directive {
    std::string Text;
    unsigned Offset;
    size_t Step;
  };
  /// A file that a step has asked for in quotes.
  struct Lookup {
    std::string Name;
    /// The step's folder if the file is there, or else empty.
    std::string FoundIn;
  };
  struct Step {
    /// The first of the pairs of entries that are kept free for the headers
    /// that a source may enter at this step.
    unsigned FreeEntry;
    /// How many dependencies came before it.
    size_t Dependencies;
    std::vector<Lookup> Lookups;
  };

  /// Returns an entry in the source manager's table that can grow to \p Size.
  unsigned reserve(unsigned Size);
  /// Makes \p File, which is the main file or a reserved one, that long.
  void resize(clang::FileID File, size_t Size);
  /// Has the source manager forget what it has worked out about locations.
  void clearCaches();
  Lookup lookBeside(const clang::Lexer &Includer, StringRef Name) const;

  clang::DependencyCollector *Dependencies = nullptr;
  clang::PragmaHandler *Handler = nullptr;
  clang::Lexer *MainLexer = nullptr;
  std::vector<Directive> Directives;
  std::vector<Step> Steps;
  uint64_t Reserved = 0;
  /// While it is set, it is called for each header that is entered.
  std::function<void()> OnEntering;
};

} // namespace offload

#endif
