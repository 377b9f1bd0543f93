// The container that NVIDIA's fatbinary writes and the CUDA runtime
// loads.

#ifndef OFFLOAD_BUNDLER_CUDAFATBINARY_H
#define OFFLOAD_BUNDLER_CUDAFATBINARY_H

#include "bundler/ImageContents.h"
#include "support/files/Compression.h"

namespace offload {

struct FatBinaryEntry {
  ImageFormat Format;
  /// "sm_90a" for a cubin, "compute_80" for PTX, "lto_80" for NVIDIA's IR.
  std::string Arch;
  Compression Method;
  /// As it is stored, and its size once it is decompressed.
  StringRef Data;
  uint64_t Size;
  /// With its header.
  StringRef Record;
};

bool isFatBinary(StringRef Bytes);

/// Takes one off the front of \p Bytes, and decompresses nothing.
Expected<std::vector<FatBinaryEntry>> consumeFatBinary(StringRef &Bytes);

/// The options with which a driver is to assemble the PTX of \p Entry.
StringRef assemblerOptionsOf(const FatBinaryEntry &Entry);

/// The fat binary \p Bytes with one text for another of the same length in
/// each image, compressed or not.
Expected<std::string> replaceInImages(StringRef Bytes, StringRef Old,
                                      StringRef New);

/// Of the records of \p Entries.
std::string writeFatBinary(ArrayRef<FatBinaryEntry> Entries);

} // namespace offload

#endif
