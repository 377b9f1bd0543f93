// Reads and writes whole files, with the file's name in any error.

#ifndef OFFLOAD_BUNDLER_FILEBYTES_H
#define OFFLOAD_BUNDLER_FILEBYTES_H

#include "bundler/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"

namespace offload {

/// Owns the files that it has mapped, so that callers can pass bare bytes.
class FileBytes {
public:
  Expected<StringRef> read(const Twine &Path);

private:
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
};

/// Replaces \p Path, or writes to standard output if it is "-".
Error writeFile(StringRef Path, StringRef Bytes);

} // namespace offload

#endif
