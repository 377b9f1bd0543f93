// Names, reads and writes whole files. Errors give the file's name.

#ifndef OFFLOAD_SUPPORT_FILES_FILEBYTES_H
#define OFFLOAD_SUPPORT_FILES_FILEBYTES_H

#include "support/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"

namespace offload {

/// Owns the files that it has mapped, so that callers can pass bare bytes.
class FileBytes {
public:
  Expected<StringRef> read(const Twine &Path);
  /// Keeps \p Bytes as long as the files.
  StringRef keep(StringRef Bytes);

private:
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Buffers;
};

/// Replaces \p Path, or writes to standard output if it is "-".
Error writeFile(StringRef Path, StringRef Bytes);

/// Readers see the old file or the new one, and a failure leaves the old.
Error replaceFile(StringRef Path, StringRef Bytes, unsigned Mode = 0666);

/// Twelve hexadecimal digits. Some builds of LLVM take theirs from rand(), and
/// so give every fork of a process the same ones.
std::string randomName();

/// Whether a rename would do to \p Path what writing it does.
bool canBeReplaced(StringRef Path);

/// The name of the new file starts with this until it is whole.
inline constexpr llvm::StringLiteral UnfinishedPrefix = ".offload-";

/// Whether \p Path can be read a second time, or read back. The name of a
/// descriptor leads elsewhere in each job, whatever is behind it.
bool isOrdinaryFile(StringRef Path);

/// Empty if it has been removed.
std::string currentFolder();

/// \p Name without the characters that some tool gives a meaning to.
std::string plainFileName(StringRef Name);

} // namespace offload

#endif
