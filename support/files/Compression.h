// Decompresses data whose size is only claimed by its header.

#ifndef OFFLOAD_SUPPORT_FILES_COMPRESSION_H
#define OFFLOAD_SUPPORT_FILES_COMPRESSION_H

#include "support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"

namespace offload {

enum class Compression : uint8_t { None, Zlib, Zstd, LZ4 };

StringRef compressionName(Compression Method);

/// The most that one image or bundle may come to.
inline constexpr uint64_t LargestDecompressed = 16ULL << 30;

/// The memory is touched only as far as the data really goes.
Expected<std::unique_ptr<llvm::MemoryBuffer>>
decompress(Compression Method, StringRef Bytes, uint64_t Size);

} // namespace offload

#endif
