// Clang's offload bundle: the container that the HIP runtime loads, and in
// which -E and -S put the output of several passes into one file.

#ifndef OFFLOAD_BUNDLER_CLANGBUNDLE_H
#define OFFLOAD_BUNDLER_CLANGBUNDLE_H

#include "bundler/DeviceTarget.h"

namespace offload {

struct BundleEntry {
  /// kind-arch-vendor-os-env-targetid, as in hipv4-amdgcn-amd-amdhsa--gfx90a.
  std::string ID;
  StringRef Bytes;

  bool isHost() const { return ID.starts_with("host-"); }
};

inline constexpr llvm::StringLiteral BundleMagic = "__CLANG_OFFLOAD_BUNDLE__";

/// The HIP runtime maps code objects in place, so they start on a page.
inline constexpr uint64_t CodeObjectAlignment = 4096;

/// The empty entry that opens a HIP fat binary, whatever the host is.
inline constexpr llvm::StringLiteral FatBinaryHostID =
    "host-x86_64-unknown-linux-gnu-";

/// The ID of a linked code object in a HIP fat binary.
std::string codeObjectID(const DeviceTarget &Target);

/// The target of an entry. Its kind is none for the host's.
DeviceTarget bundleTarget(StringRef ID);

/// \p ID as bundles store it: an absent target ID leaves its dash behind, and
/// an "unknown" environment is empty.
std::string normalizeBundleID(StringRef ID);

std::string writeBundle(ArrayRef<BundleEntry> Entries, uint64_t Alignment);

/// Reads the bundle that starts \p Bytes, which may go on past its end.
Expected<std::vector<BundleEntry>> readBundle(StringRef Bytes);

Expected<std::string> compressBundle(StringRef Bundle,
                                     std::optional<int> Level);
bool isCompressedBundle(StringRef Bytes);
Expected<std::string> decompressBundle(StringRef Bytes);

/// The text form, whose markers sit in comments that start with \p Comment.
std::string writeTextBundle(ArrayRef<BundleEntry> Entries, StringRef Comment);

/// Text without markers has no entries.
Expected<std::vector<BundleEntry>> readTextBundle(StringRef Text,
                                                  StringRef Comment);

} // namespace offload

#endif
