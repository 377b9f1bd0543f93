// Lists the places where a source's preamble can end: after each of its leading
// includes, and after those at the top of the headers that they name.
//
// This only predicts. A compiler that resumes checks each step for itself.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_STOPS_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_STOPS_H

#include "support/Attempt.h"
#include "support/Digest.h"

namespace offload {

/// A preamble can end inside this many headers, of at most this size.
inline constexpr unsigned MostOpenHeaders = 6, LargestOpenHeader = 256 << 10;

/// Where Clang first looks for a header that \p Path names in quotes.
std::string folderOf(StringRef Path);

/// The directives from one stop to the next.
struct PreambleStep {
  Strings Directives;
  /// That of the file which has the last of them, as Clang spells it.
  std::string Folder;

  friend auto fieldsOf(PreambleStep &S) {
    return std::tie(S.Directives, S.Folder);
  }
};

struct PreambleStop {
  /// The stop that Step starts from. The first stop, which comes after the
  /// headers that the options include, has neither.
  size_t Previous = 0;
  PreambleStep Step;
  /// The same for the same steps, in any source.
  Digest Name;
  /// For a person: the file and line of its last directive, or empty.
  std::string Place;
  /// The user's headers that are still open there, and those that are included
  /// next.
  Strings Open, Next;
};

/// In the order in which a compile with \p Args, which follow -cc1, passes
/// them. \p NamesFolder says that the output records the source's folder.
Attempt<std::vector<PreambleStop>> preambleStops(ArrayRef<std::string> Args,
                                                 bool NamesFolder);

} // namespace offload

#endif
