// Clang's offload bundle: the container that the HIP runtime loads, and in
// which -E and -S put the output of several passes into one file.

#ifndef OFFLOAD_BUNDLER_CLANGBUNDLE_H
#define OFFLOAD_BUNDLER_CLANGBUNDLE_H

#include "bundler/DeviceTarget.h"
#include "support/files/Compression.h"
#include "support/files/FileBytes.h"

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
/// The same, if need be after decompressing it into \p Memory.
Expected<std::vector<BundleEntry>> readBundle(StringRef Bytes,
                                              FileBytes &Memory);

/// Takes a bundle that is not compressed off the front of \p Bytes.
Expected<std::vector<BundleEntry>> consumeBundle(StringRef &Bytes);

/// \p Version is that of the header, 2 or 3.
Expected<std::string> compressBundle(StringRef Bundle, std::optional<int> Level,
                                     uint16_t Version = 3);
bool isCompressedBundle(StringRef Bytes);
inline bool isBundle(StringRef Bytes) {
  return Bytes.starts_with(BundleMagic) || isCompressedBundle(Bytes);
}

struct CompressedBundle {
  Compression Method;
  StringRef Data;
  uint64_t Size;
  uint16_t Version;
};
/// Takes one off the front of \p Bytes. Version 1 has no end but theirs.
Expected<CompressedBundle> consumeCompressedBundle(StringRef &Bytes);
Expected<std::string> decompressBundle(StringRef Bytes);

/// What starts a comment in a file of the bundler's \p Type, such as "ll".
/// Empty if that is not text.
StringRef commentIn(StringRef Type);

/// The text form, whose markers sit in comments that start with \p Comment.
std::string writeTextBundle(ArrayRef<BundleEntry> Entries, StringRef Comment);

/// Text without markers has no entries.
Expected<std::vector<BundleEntry>> readTextBundle(StringRef Text,
                                                  StringRef Comment);

} // namespace offload

#endif
