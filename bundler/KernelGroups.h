// An assembler takes as long after an edit to one kernel as it takes for all.
// So an object may register several containers, as a program with several
// sources does, and each group of kernels is then assembled by itself.

#ifndef OFFLOAD_BUNDLER_KERNELGROUPS_H
#define OFFLOAD_BUNDLER_KERNELGROUPS_H

#include "support/Codec.h"

namespace offload {

struct KernelGroups {
  /// The kernels of each group after the first. That one has all other kernels,
  /// and every variable that must exist once.
  std::vector<Strings> Later;

  size_t size() const { return Later.size() + 1; }

  /// What the host pass embeds until the containers are ready. Byte N stands
  /// for the container of group N.
  std::string stub() const;
  static std::optional<KernelGroups> ofStub(StringRef Bytes);
};

/// Where each of the fat binaries in \p Embedded starts. Any other file is one
/// container.
Expected<std::vector<uint64_t>> containerOffsets(StringRef Embedded);

/// What those containers hold.
Expected<KernelGroups> groupsIn(StringRef Embedded);

} // namespace offload

#endif
