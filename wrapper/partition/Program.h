// The inputs of a device link as one graph, with each name resolved as a linker
// would.

#ifndef OFFLOAD_WRAPPER_PARTITION_PROGRAM_H
#define OFFLOAD_WRAPPER_PARTITION_PROGRAM_H

#include "support/Attempt.h"
#include "wrapper/partition/Summary.h"
#include "llvm/ADT/StringSet.h"

namespace offload {

using DefinitionID = uint32_t;

/// A definition in bitcode that no other replaces.
struct Definition {
  /// Its place: which summary, and which of that one's globals.
  uint32_t File, Index;
  StringRef Name;
  /// With what other files' declarations add.
  uint32_t Traits, Weight;
  /// Whether it is a symbol of the image, or of the link that makes it.
  bool IsExported = false;
  /// Whether code that is not bitcode refers to it.
  bool HasForeignUser = false;
  /// A symbol that it needs and that no input defines, or empty.
  StringRef Lacks;
  std::vector<DefinitionID> Calls, Mentions;
  /// Unless it is 0, the kernels that have this number are to share a part.
  uint32_t Bucket = 0;

  bool is(uint32_t AnyOf) const { return Traits & AnyOf; }
};

/// The definitions, in the order of \p Files, which must outlive them. Those
/// named in \p Kept are exported even if they are hidden. A refusal says why
/// the link cannot be split.
Attempt<std::vector<Definition>> resolve(ArrayRef<Summary> Files,
                                         const llvm::StringSet<> &Kept);

} // namespace offload

#endif
