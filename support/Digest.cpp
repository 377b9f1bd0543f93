#include "support/Digest.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"

using namespace llvm;

namespace offload {

static constexpr size_t HashSize = 20;

Digest Digest::parse(StringRef Text) {
  Digest Parsed;
  if (Text.size() == 2 * HashSize &&
      Text.find_first_not_of("0123456789abcdef") == StringRef::npos)
    Parsed.Hex = Text;
  return Parsed;
}

Digest digestOf(StringRef Bytes) {
  return Digest::parse(
      toHex(BLAKE3::hash<HashSize>(arrayRefFromStringRef(Bytes)),
            /*LowerCase=*/true));
}

Digest digestOfFile(StringRef Path) {
  FileBytes Memory;
  std::optional<StringRef> Bytes = expectedToOptional(Memory.read(Path));
  return Bytes ? digestOf(*Bytes) : Digest();
}

} // namespace offload
