// The hashes that name files' contents and the cache's records.

#ifndef OFFLOAD_SUPPORT_DIGEST_H
#define OFFLOAD_SUPPORT_DIGEST_H

#include "support/Codec.h"

namespace offload {

/// A hash in hexadecimal, or nothing. Keys become file names, and some arrive
/// from a server, so no other text can be made into one.
class Digest {
public:
  Digest() = default;
  /// Empty unless \p Text is a digest's.
  static Digest parse(StringRef Text);

  bool empty() const { return Hex.empty(); }
  const std::string &text() const { return Hex; }
  bool operator==(const Digest &) const = default;

private:
  std::string Hex;
};

Digest digestOf(StringRef Bytes);
template <class... Types> Digest digestOfFields(const Types &...Fields) {
  return digestOf(encode(Fields...));
}
/// Empty if the file cannot be read.
Digest digestOfFile(StringRef Path);

} // namespace offload

#endif
