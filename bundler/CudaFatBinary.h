// Reads the container that NVIDIA's fatbinary writes and the CUDA runtime
// loads.

#ifndef OFFLOAD_BUNDLER_CUDAFATBINARY_H
#define OFFLOAD_BUNDLER_CUDAFATBINARY_H

#include "bundler/LLVM.h"

namespace offload {

struct FatBinaryEntry {
  /// "sm_80" for a cubin, "compute_80" for PTX.
  std::string Arch;
  /// Decompressed.
  std::string Bytes;
};

/// Reads the fat binary that starts \p Bytes, which may go on past its end.
Expected<std::vector<FatBinaryEntry>> readFatBinary(StringRef Bytes);

} // namespace offload

#endif
