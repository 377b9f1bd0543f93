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
constexpr uint16_t KindPTX = 1, KindCubin = 2, KindIR = 8;
constexpr uint64_t FlagLZ4 = 0x2000, FlagZstd = 0x8000, FlagOneGPU = 0x100000,
                   FlagFamily = 0x200000;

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

static FatBinaryEntry readEntry(const EntryHeader &Head, StringRef Payload) {
  FatBinaryEntry Entry{ImageFormat::Unknown,
                       "sm_",
                       Compression::None,
                       Payload,
                       Payload.size(),
                       {reinterpret_cast<const char *>(&Head),
                        Head.HeaderSize + Payload.size()}};
  if (Head.Kind == KindCubin)
    Entry.Format = ImageFormat::Cubin;
  else if (Head.Kind == KindPTX)
    std::tie(Entry.Format, Entry.Arch) =
        std::pair(ImageFormat::Ptx, "compute_");
  else if (Head.Kind == KindIR)
    std::tie(Entry.Format, Entry.Arch) =
        std::pair(ImageFormat::NvidiaIR, "lto_");
  Entry.Arch += utostr(Head.Arch) + (Head.Flags & FlagOneGPU   ? "a"
                                     : Head.Flags & FlagFamily ? "f"
                                                               : "");
  if (Head.Flags & (FlagLZ4 | FlagZstd)) {
    Entry.Method = Head.Flags & FlagLZ4 ? Compression::LZ4 : Compression::Zstd;
    Entry.Data = Payload.take_front(Head.CompressedSize);
    Entry.Size = Head.UncompressedSize;
  }
  return Entry;
}

bool isFatBinary(StringRef Bytes) {
  return Bytes.size() >= sizeof(FatBinaryMagic) &&
         support::endian::read32le(Bytes.data()) == FatBinaryMagic;
}

Expected<std::vector<FatBinaryEntry>> consumeFatBinary(StringRef &Bytes) {
  if (!isFatBinary(Bytes))
    return createStringError("not a CUDA fat binary");
  auto File = consumeRecord<FileHeader>(Bytes);
  if (!File)
    return File.takeError();
  std::vector<FatBinaryEntry> Entries;
  for (StringRef Rest = File->second; !Rest.empty();) {
    auto Entry = consumeRecord<EntryHeader>(Rest);
    if (!Entry)
      return Entry.takeError();
    Entries.push_back(readEntry(*Entry->first, Entry->second));
  }
  return Entries;
}

StringRef assemblerOptionsOf(const FatBinaryEntry &Entry) {
  // The header leads to the place and the length of the text.
  uint32_t At =
      reinterpret_cast<const EntryHeader *>(Entry.Record.data())->OptionsOffset;
  StringRef Span = Entry.Record.substr(At, 2 * sizeof(uint32_t));
  if (!At || Span.size() < 2 * sizeof(uint32_t))
    return "";
  return Entry.Record.substr(
      support::endian::read32le(Span.data()),
      support::endian::read32le(Span.data() + sizeof(uint32_t)));
}

/// A driver that is given LZ4 may not know zstd.
static std::string withImage(const FatBinaryEntry &Entry, StringRef Image) {
  auto Head = *reinterpret_cast<const EntryHeader *>(Entry.Record.data());
  SmallVector<uint8_t, 0> Payload(arrayRefFromStringRef(Image));
  if (Entry.Method == Compression::Zstd) {
    compression::zstd::compress(arrayRefFromStringRef(Image), Payload);
    Head.CompressedSize = Payload.size();
  } else {
    Head.Flags = Head.Flags & ~FlagLZ4;
    Head.CompressedSize = 0;
    Head.UncompressedSize = 0;
  }
  Payload.resize(alignTo(Payload.size(), sizeof(uint64_t)));
  Head.PayloadSize = Payload.size();
  return (StringRef(reinterpret_cast<const char *>(&Head), sizeof(Head)) +
          Entry.Record.slice(sizeof(Head), Head.HeaderSize) +
          toStringRef(Payload))
      .str();
}

Expected<std::string> replaceInImages(StringRef Bytes, StringRef Old,
                                      StringRef New) {
  Expected<std::vector<FatBinaryEntry>> Entries = consumeFatBinary(Bytes);
  if (!Entries)
    return Entries.takeError();
  Strings Records(Entries->size());
  for (auto [Entry, Record] : zip(*Entries, Records)) {
    auto Image = decompress(Entry.Method, Entry.Data, Entry.Size);
    if (!Image)
      return Image.takeError();
    SmallVector<StringRef> Parts;
    (*Image)->getBuffer().split(Parts, Old);
    if (Parts.size() > 1)
      Entry.Record = Record = withImage(Entry, join(Parts, New));
  }
  return writeFatBinary(*Entries);
}

std::string writeFatBinary(ArrayRef<FatBinaryEntry> Entries) {
  std::string Payload;
  for (const FatBinaryEntry &Entry : Entries)
    Payload += Entry.Record;
  FileHeader Head{ulittle32_t(FatBinaryMagic), ulittle16_t(1),
                  ulittle16_t(sizeof(FileHeader)), ulittle64_t(Payload.size())};
  return std::string(reinterpret_cast<const char *>(&Head), sizeof(Head)) +
         Payload;
}

} // namespace offload
