#include "driver/cache/Record.h"
#include "bundler/files/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

static constexpr size_t Word = 8, HashSize = 20;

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

// A sealed record has three fields: a checksum, the record's size, and the
// compressed record.
static std::string checksum(StringRef Key, StringRef Size, StringRef Body) {
  return utohexstr(
      xxh3_64bits(pack({Key, Size, utohexstr(xxh3_64bits(Body))})));
}

std::string seal(const Digest &Key, ArrayRef<StringRef> Fields) {
  std::string Whole = pack(Fields), Size = utostr(Whole.size());
  SmallVector<uint8_t, 0> Deflated;
  compression::zstd::compress(arrayRefFromStringRef(Whole), Deflated,
                              compression::zstd::BestSpeedCompression);
  StringRef Body = toStringRef(Deflated);
  return pack({checksum(Key, Size, Body), Size, Body});
}

std::optional<Record> unseal(const Digest &Key,
                             std::shared_ptr<MemoryBuffer> Sealed) {
  Record Found{std::move(Sealed)};
  std::vector<StringRef> Parts = unpack(Found.Memory->getBuffer());
  if (Parts.size() != 3 || Parts[0] != checksum(Key, Parts[1], Parts[2]))
    return std::nullopt;
  size_t Size = 0;
  auto Inflated = to_integer(Parts[1], Size)
                      ? WritableMemoryBuffer::getNewUninitMemBuffer(Size)
                      : nullptr;
  if (!Inflated ||
      errorToBool(compression::zstd::decompress(
          arrayRefFromStringRef(Parts[2]),
          reinterpret_cast<uint8_t *>(Inflated->getBufferStart()), Size)))
    return std::nullopt;
  Found.Memory = std::move(Inflated);
  Found.Fields = unpack(Found.Memory->getBuffer().take_front(Size));
  return Found;
}

std::optional<Record> unsealFile(const Digest &Key, const Twine &Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return File ? unseal(Key, std::move(*File)) : std::nullopt;
}

} // namespace offload
