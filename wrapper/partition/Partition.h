// Splits a device link into parts: each kernel with all that it reaches, joined
// with those that it cannot be compiled apart from.

#ifndef OFFLOAD_WRAPPER_PARTITION_PARTITION_H
#define OFFLOAD_WRAPPER_PARTITION_PARTITION_H

#include "wrapper/compile/CodeOptions.h"
#include "wrapper/partition/Part.h"
#include "wrapper/partition/Program.h"

namespace offload {

struct Partition {
  std::vector<Part> Parts;
  size_t Kernels = 0;
  /// For each part with several kernels, a sentence that says why.
  Strings Reasons;

  /// A line for --offload-explain.
  std::string describe(size_t Unchanged) const;
};

/// A refusal says why the link has to stay whole.
Attempt<Partition> partition(ArrayRef<Summary> Files,
                             const CodeOptions &Options,
                             llvm::StringSet<> Registered);
/// The same for the \p Program that \p Files have been resolved to.
Attempt<Partition> partition(ArrayRef<Summary> Files,
                             ArrayRef<Definition> Program,
                             const TargetTraits &Target);

} // namespace offload

#endif
