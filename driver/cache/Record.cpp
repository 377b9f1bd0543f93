#include "driver/cache/Record.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

namespace {

struct Envelope {
  uint64_t Checksum = 0;
  /// Before compression.
  uint64_t Size = 0;
  StringRef Body;

  uint64_t checksumFor(const Digest &Key) const {
    return xxh3_64bits(encode(Key, Size, xxh3_64bits(Body)));
  }
  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(Envelope &E) {
    return std::tie(E.Checksum, E.Size, E.Body);
  }
};

} // namespace

std::string sealBytes(const Digest &Key, StringRef Encoded) {
  SmallVector<uint8_t, 0> Deflated;
  compression::zstd::compress(arrayRefFromStringRef(Encoded), Deflated,
                              compression::zstd::BestSpeedCompression);
  Envelope Sealed{0, Encoded.size(), toStringRef(Deflated)};
  Sealed.Checksum = Sealed.checksumFor(Key);
  return encode(Sealed);
}

std::unique_ptr<MemoryBuffer> unsealBytes(const Digest &Key, StringRef Sealed) {
  std::optional<Envelope> Found = decode<Envelope>(Sealed);
  if (!Found || Found->Checksum != Found->checksumFor(Key))
    return nullptr;
  size_t Size = Found->Size;
  auto Inflated = WritableMemoryBuffer::getNewUninitMemBuffer(Size);
  if (!Inflated ||
      errorToBool(compression::zstd::decompress(
          arrayRefFromStringRef(Found->Body),
          reinterpret_cast<uint8_t *>(Inflated->getBufferStart()), Size)) ||
      Size != Found->Size)
    return nullptr;
  return Inflated;
}

std::unique_ptr<MemoryBuffer> unsealFile(const Digest &Key, const Twine &Path) {
  auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                    /*RequiresNullTerminator=*/false);
  return File ? unsealBytes(Key, (*File)->getBuffer()) : nullptr;
}

} // namespace offload
