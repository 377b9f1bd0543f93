// To open bitcode takes time for each of its globals, and every part opens the
// files that it takes code from. So where many parts use a little of a large
// file, they get a smaller one: an excerpt.

#ifndef OFFLOAD_WRAPPER_PARTITION_EXCERPTS_H
#define OFFLOAD_WRAPPER_PARTITION_EXCERPTS_H

#include "wrapper/partition/Part.h"
#include "wrapper/partition/Summary.h"

namespace offload {

struct Excerpt {
  /// The input, or the earlier excerpt, that it is made from.
  uint32_t File = 0;
  /// The places of its globals in that file.
  std::vector<uint32_t> Kept;
};

/// Has \p Parts read the excerpts that pay, whose numbers follow those of
/// \p Files. The choice depends on nothing but the code.
std::vector<Excerpt> planExcerpts(ArrayRef<Summary> Files,
                                  llvm::MutableArrayRef<Part> Parts);

/// The globals of its LazyModule are those in \p Kept.
Expected<std::string> makeExcerpt(StringRef Bitcode, ArrayRef<uint32_t> Kept);

} // namespace offload

#endif
