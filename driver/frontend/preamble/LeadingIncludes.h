// Finds the directives at the top of a source that a preamble can stand for.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_LEADINGINCLUDES_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_LEADINGINCLUDES_H

#include "support/Digest.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace offload {

struct LeadingIncludes {
  /// A place where a preamble can end.
  struct Stop {
    /// How many directives, and how many bytes of the source, come before it.
    size_t Count = 0, Size = 0;
    /// Whether those may find a header in the source's own folder.
    bool LooksBeside = false;
    /// The same for the same directives.
    Digest Name;
  };

  /// Parts of the source, each from a # to the line's last token.
  std::vector<StringRef> Directives;
  /// From the start of the source, to the furthest.
  std::vector<Stop> Stops;

  /// The directives before \p End, one to a line.
  std::string text(const Stop &End) const;
};

/// \p Source has a null after its end. It is read as C++17 unless there is a
/// \p Language.
LeadingIncludes leadingIncludes(StringRef Source,
                                const clang::LangOptions *Language = nullptr);

} // namespace offload

#endif
