#include "support/files/Compression.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include <lz4.h>

using namespace llvm;

namespace offload {
namespace {

struct MethodFacts {
  StringRef Name;
  /// The most that its format can make of one byte.
  uint64_t Ratio;
};

} // namespace

static constexpr MethodFacts Methods[] = {
    {"none", 1}, {"zlib", 1032}, {"zstd", 32768}, {"lz4", 255}};

StringRef compressionName(Compression Method) {
  return Methods[static_cast<size_t>(Method)].Name;
}

static Error inflate(Compression Method, StringRef Bytes, char *Out,
                     size_t &Size) {
  auto *Into = reinterpret_cast<uint8_t *>(Out);
  if (Method == Compression::Zlib)
    return compression::zlib::decompress(arrayRefFromStringRef(Bytes), Into,
                                         Size);
  if (Method == Compression::Zstd)
    return compression::zstd::decompress(arrayRefFromStringRef(Bytes), Into,
                                         Size);
  int Made = std::max(Bytes.size(), Size) > INT_MAX
                 ? -1
                 : LZ4_decompress_safe(Bytes.begin(), Out,
                                       static_cast<int>(Bytes.size()),
                                       static_cast<int>(Size));
  Size = Made;
  return Made < 0 ? createStringError("it is damaged") : Error::success();
}

Expected<std::unique_ptr<MemoryBuffer>>
decompress(Compression Method, StringRef Bytes, uint64_t Size) {
  if (Method == Compression::None)
    return MemoryBuffer::getMemBuffer(Bytes, "",
                                      /*RequiresNullTerminator=*/false);
  auto Failure = [&](const Twine &Why) {
    return createStringError("cannot decompress " + Twine(Bytes.size()) +
                             " bytes of " + compressionName(Method) +
                             " data into " + Twine(Size) + ": " + Why);
  };
  if (Size > LargestDecompressed)
    return Failure("the limit is " + Twine(LargestDecompressed >> 30) + " GiB");
  if (Size > Bytes.size() * Methods[static_cast<size_t>(Method)].Ratio)
    return Failure("the format cannot do that");
  auto Buffer = WritableMemoryBuffer::getNewUninitMemBuffer(Size);
  if (!Buffer)
    return Failure("there is not that much memory");
  size_t Made = Size;
  if (Error E = inflate(Method, Bytes, Buffer->getBufferStart(), Made))
    return Failure(toString(std::move(E)));
  if (Made != Size)
    return Failure("it has " + Twine(Made));
  return Buffer;
}

} // namespace offload
