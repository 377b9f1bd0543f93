// A bundle in any of its forms: binary, compressed, text, or the sections of a
// host object.

#ifndef OFFLOAD_WRAPPER_OUTPUT_BUNDLEFORMS_H
#define OFFLOAD_WRAPPER_OUTPUT_BUNDLEFORMS_H

#include "bundler/ClangBundle.h"
#include "support/files/FileBytes.h"

namespace offload {

struct BundleForm {
  /// What starts a comment if it is text, and else empty.
  std::string Comment;
  /// Whether a host entry that is an object takes the others in as sections.
  bool MayBeObject = true;
  uint64_t Alignment = 1;
  bool IsCompressed = false;
  std::optional<int> Level;
  uint16_t Version = 3;
};

Expected<std::string> writeAnyBundle(ArrayRef<BundleEntry> Entries,
                                     const BundleForm &Form);

/// A file that is no bundle has no entries. The host's entry of an object is
/// that object without the others.
Expected<std::vector<BundleEntry>>
readAnyBundle(StringRef Bytes, StringRef Comment, FileBytes &Memory);

} // namespace offload

#endif
