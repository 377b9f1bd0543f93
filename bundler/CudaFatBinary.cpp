#include "bundler/CudaFatBinary.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using support::ulittle16_t;
using support::ulittle32_t;
using support::ulittle64_t;

namespace offload {
namespace {

struct FileHeader {
  ulittle32_t Magic;
  ulittle16_t Version, HeaderSize;
  ulittle64_t PayloadSize;
};

struct EntryHeader {
  ulittle16_t Kind, Version;
  ulittle32_t HeaderSize;
  ulittle64_t PayloadSize;
  ulittle32_t CompressedSize, OptionsOffset, CodeVersion, Arch;
  ulittle32_t NameOffset, NameSize;
  ulittle64_t Flags, Reserved, UncompressedSize;
};

constexpr uint32_t FatBinaryMagic = 0xBA55ED50;
constexpr uint16_t KindPTX = 1;
constexpr uint64_t FlagLZ4 = 0x2000, FlagZstd = 0x8000;

} // namespace

/// Takes a header and its payload off the front of \p Bytes.
template <class Header>
static Expected<std::pair<const Header *, StringRef>>
consumeRecord(StringRef &Bytes) {
  const auto *Head = reinterpret_cast<const Header *>(Bytes.data());
  if (Bytes.size() < sizeof(Header) || Head->HeaderSize < sizeof(Header) ||
      Head->HeaderSize > Bytes.size() ||
      Head->PayloadSize > Bytes.size() - Head->HeaderSize)
    return createStringError("the fat binary is truncated");
  StringRef Payload = Bytes.substr(Head->HeaderSize, Head->PayloadSize);
  Bytes = Bytes.drop_front(Head->HeaderSize + Head->PayloadSize);
  return std::pair(Head, Payload);
}

static Expected<std::string> decompress(const EntryHeader &Head,
                                        StringRef Payload) {
  if (Head.Flags & FlagLZ4)
    return createStringError("LZ4 fat binaries are not supported");
  if (!(Head.Flags & FlagZstd))
    return Payload.str();
  SmallVector<uint8_t, 0> Bytes;
  if (Error E = compression::zstd::decompress(
          arrayRefFromStringRef(Payload.take_front(Head.CompressedSize)), Bytes,
          Head.UncompressedSize))
    return E;
  return toStringRef(Bytes).str();
}

Expected<std::vector<FatBinaryEntry>> readFatBinary(StringRef Bytes) {
  if (Bytes.size() < sizeof(FatBinaryMagic) ||
      support::endian::read32le(Bytes.data()) != FatBinaryMagic)
    return createStringError("not a CUDA fat binary");
  auto File = consumeRecord<FileHeader>(Bytes);
  if (!File)
    return File.takeError();

  std::vector<FatBinaryEntry> Entries;
  for (StringRef Rest = File->second; !Rest.empty();) {
    auto Entry = consumeRecord<EntryHeader>(Rest);
    if (!Entry)
      return Entry.takeError();
    auto [Head, Payload] = *Entry;
    Expected<std::string> Code = decompress(*Head, Payload);
    if (!Code)
      return Code.takeError();
    Entries.push_back(
        {(Head->Kind == KindPTX ? "compute_" : "sm_") + utostr(Head->Arch),
         std::move(*Code)});
  }
  return Entries;
}

} // namespace offload
