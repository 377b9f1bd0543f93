// Holds what a host pass registers against the device code of the same source.
// The passes parse it apart, and a macro such as __CUDA_ARCH__ can make them
// disagree.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERFACECHECK_H
#define OFFLOAD_DRIVER_FRONTEND_INTERFACECHECK_H

#include "support/LLVM.h"

namespace offload {

struct Registered {
  /// As the runtime looks it up.
  std::string Name;
  bool IsKernel = false;
  /// Of each of a kernel's parameters, or of a variable that host code uses.
  std::vector<uint64_t> Sizes;
  /// Whether the device's copy may be larger, as with a flexible array member.
  bool MayGrow = false;

  friend auto fieldsOf(Registered &R) {
    return std::tie(R.Name, R.IsKernel, R.Sizes, R.MayGrow);
  }
};

struct HostInterface {
  std::vector<Registered> Entries;

  friend auto fieldsOf(HostInterface &I) { return std::tie(I.Entries); }
};

struct Disagreement {
  /// An index of HostInterface::Entries.
  size_t Entry;
  /// What follows that entry's name in a sentence.
  std::string Text;
};

/// \p Embedded is what the host pass embeds. Nothing disagrees with a file
/// that holds no images, such as an ImageStub.
Expected<std::vector<Disagreement>> findDisagreements(const HostInterface &Host,
                                                      StringRef Embedded);

} // namespace offload

#endif
