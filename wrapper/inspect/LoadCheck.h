// Says whether a finished file's kernels would register, and load on a GPU.

#ifndef OFFLOAD_WRAPPER_INSPECT_LOADCHECK_H
#define OFFLOAD_WRAPPER_INSPECT_LOADCHECK_H

#include "support/LLVM.h"
#include <set>

namespace offload {

struct LoadReport {
  /// What the host registers, as far as the file shows, and the device images.
  size_t Entries = 0, Images = 0;
  Strings Problems;
  /// What the file needs of the runtime that loads it.
  std::set<std::string> Notes;
};

/// \p Gpus are those that it is to run on.
Expected<LoadReport> checkLoading(StringRef Path, StringRef Bytes,
                                  ArrayRef<std::string> Gpus);

} // namespace offload

#endif
