// A value as it is stored or sent: encoded, compressed, and sealed with a
// checksum that covers its key too.

#ifndef OFFLOAD_DRIVER_CACHE_RECORD_H
#define OFFLOAD_DRIVER_CACHE_RECORD_H

#include "support/Digest.h"

namespace offload {

std::string sealBytes(const Digest &Key, StringRef Encoded);
/// Null unless \p Sealed is whole, and is that key's.
std::unique_ptr<llvm::MemoryBuffer> unsealBytes(const Digest &Key,
                                                StringRef Sealed);

template <class T> std::string seal(const Digest &Key, const T &Value) {
  return sealBytes(Key, encode(Value));
}

/// Empty if \p Encoded is null, or holds no value of that type.
template <class T>
std::optional<T> valueIn(const std::unique_ptr<llvm::MemoryBuffer> &Encoded) {
  return Encoded ? decode<T>(Encoded->getBuffer()) : std::nullopt;
}

/// Null if the file is missing, too.
std::unique_ptr<llvm::MemoryBuffer> unsealFile(const Digest &Key,
                                               const Twine &Path);

} // namespace offload

#endif
