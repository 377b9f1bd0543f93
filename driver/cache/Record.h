// A list of byte strings: the form of everything that the cache holds, and of
// everything that it makes a key from.

#ifndef OFFLOAD_DRIVER_CACHE_RECORD_H
#define OFFLOAD_DRIVER_CACHE_RECORD_H

#include "bundler/LLVM.h"
#include "llvm/Support/MemoryBuffer.h"

namespace offload {

/// Each field starts at a multiple of eight bytes, so that it can be used
/// where it lies.
std::string pack(ArrayRef<StringRef> Fields);
std::string packStrings(ArrayRef<std::string> Fields);
/// Empty if \p Bytes did not come from pack().
std::vector<StringRef> unpack(StringRef Bytes);

/// Fields, with the memory that they lie in.
struct Record {
  std::shared_ptr<llvm::MemoryBuffer> Memory;
  std::vector<StringRef> Fields;

  StringRef operator[](size_t Index) const {
    return Index < Fields.size() ? Fields[Index] : "";
  }
};

/// A hash in hexadecimal, or nothing. Keys become file names, and some arrive
/// from a server, so no other text can be made into one.
class Digest {
public:
  Digest() = default;
  /// Empty unless \p Text is a digest's.
  static Digest parse(StringRef Text);

  bool empty() const { return Hex.empty(); }
  const std::string &text() const { return Hex; }
  operator std::string() const { return Hex; }
  operator StringRef() const { return Hex; }
  bool operator==(const Digest &) const = default;

private:
  std::string Hex;
};

Digest digestOf(StringRef Bytes);
inline Digest digestOfFields(ArrayRef<StringRef> Fields) {
  return digestOf(pack(Fields));
}
/// Empty if the file cannot be read.
Digest digestOfFile(StringRef Path);

/// A record as it is stored or sent, with a checksum that covers \p Key too.
std::string seal(const Digest &Key, ArrayRef<StringRef> Fields);
/// Empty unless \p Sealed is whole, and is that key's.
std::optional<Record> unseal(const Digest &Key,
                             std::shared_ptr<llvm::MemoryBuffer> Sealed);
std::optional<Record> unsealFile(const Digest &Key, const Twine &Path);

} // namespace offload

#endif
