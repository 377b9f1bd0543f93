#include "driver/cache/Record.h"
#include "bundler/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace offload {

static constexpr size_t Word = 8;

std::string pack(ArrayRef<StringRef> Fields) {
  size_t Total = 0;
  for (StringRef Field : Fields)
    Total += Word + alignTo(Field.size(), Word);
  std::string Bytes(Total, '\0');
  char *At = Bytes.data();
  for (StringRef Field : Fields) {
    support::endian::write64le(At, Field.size());
    copy(Field, At + Word);
    At += Word + alignTo(Field.size(), Word);
  }
  return Bytes;
}

std::string packStrings(ArrayRef<std::string> Fields) {
  return pack(to_vector_of<StringRef>(Fields));
}

std::vector<StringRef> unpack(StringRef Bytes) {
  std::vector<StringRef> Fields;
  while (Bytes.size() >= Word) {
    uint64_t Size = support::endian::read64le(Bytes.data());
    if (Size > Bytes.size() - Word)
      return {};
    Fields.push_back(Bytes.substr(Word, Size));
    Bytes = Bytes.substr(Word + alignTo(Size, Word));
  }
  return Fields;
}

Digest digestOf(StringRef Bytes) {
  return toHex(BLAKE3::hash<DigestSize / 2>(arrayRefFromStringRef(Bytes)),
               /*LowerCase=*/true);
}

Digest digestOfFile(StringRef Path) {
  FileBytes Memory;
  std::optional<StringRef> Bytes = expectedToOptional(Memory.read(Path));
  return Bytes ? digestOf(*Bytes) : "";
}

} // namespace offload
