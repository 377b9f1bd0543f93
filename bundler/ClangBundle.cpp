#include "bundler/ClangBundle.h"
#include "support/LLVMVersions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/OffloadBundle.h"
#include "llvm/Support/EndianStream.h"

using namespace llvm;
using object::CompressedOffloadBundle;

namespace offload {

std::string codeObjectID(const DeviceTarget &Target) {
  return "hipv4-" + Target.Triple + "--" + Target.Arch;
}

DeviceTarget bundleTarget(StringRef ID) {
  // Older tools left the environment out, with its dash.
  SmallVector<StringRef, 5> Parts;
  ID.split(Parts, '-', 4);
  Parts.resize(5);
  StringRef Arch = Parts[4];
  if (!TargetRules::ofArch(Arch))
    Arch = Arch.split('-').second;
  Parts[0].consume_back("v4");
  return {object::getOffloadKind(Parts[0]),
          join(ArrayRef(Parts).slice(1, 3), "-"), Arch.str()};
}

std::string normalizeBundleID(StringRef ID) {
  constexpr unsigned Environment = 4, Fields = 6;
  SmallVector<StringRef, Fields> Parts;
  ID.split(Parts, '-', Fields - 1);
  Parts.resize(Fields);
  if (Parts[Environment] == "unknown")
    Parts[Environment] = "";
  return join(Parts, "-");
}

std::string writeBundle(ArrayRef<BundleEntry> Entries, uint64_t Alignment) {
  uint64_t Offset = BundleMagic.size() + sizeof(uint64_t);
  for (const BundleEntry &Entry : Entries)
    Offset += 3 * sizeof(uint64_t) + Entry.ID.size();

  std::string Bytes;
  raw_string_ostream Out(Bytes);
  support::endian::Writer Numbers(Out, endianness::little);
  Out << BundleMagic;
  Numbers.write<uint64_t>(Entries.size());
  for (const BundleEntry &Entry : Entries) {
    Offset = alignTo(Offset, Alignment);
    Numbers.write<uint64_t>({Offset, Entry.Bytes.size(), Entry.ID.size()});
    Out << Entry.ID;
    Offset += Entry.Bytes.size();
  }
  Bytes.reserve(Offset);
  for (const BundleEntry &Entry : Entries) {
    Bytes.resize(alignTo(Bytes.size(), Alignment));
    Out << Entry.Bytes;
  }
  return Bytes;
}

Expected<std::vector<BundleEntry>> consumeBundle(StringRef &Bytes) {
  if (!Bytes.starts_with(BundleMagic))
    return createStringError("not an offload bundle");
  DataExtractor Data = littleEndianReader(Bytes);
  DataExtractor::Cursor At(BundleMagic.size());
  std::vector<BundleEntry> Entries;
  uint64_t End = 0, Total = 0;
  for (uint64_t Count = Data.getU64(At); At && Count; --Count) {
    uint64_t Offset = Data.getU64(At);
    uint64_t Size = Data.getU64(At);
    StringRef ID = Data.getBytes(At, Data.getU64(At));
    if (!At)
      break;
    if (Offset > Bytes.size() || Size > Bytes.size() - Offset)
      return createStringError("bundle entry '" + ID + "' at offset " +
                               Twine(Offset) + " runs past the end");
    Entries.push_back({ID.str(), Bytes.substr(Offset, Size)});
    End = std::max(End, Offset + Size);
    Total += Size;
  }
  if (errorToBool(At.takeError()))
    return createStringError("the bundle's list of entries is truncated");
  if (Total + (Total ? At.tell() : 0) > End)
    return createStringError("the bundle's entries overlap");
  Bytes = Bytes.drop_front(std::max(End, At.tell()));
  return Entries;
}

Expected<std::vector<BundleEntry>> readBundle(StringRef Bytes) {
  return consumeBundle(Bytes);
}

static Expected<std::string>
toBytes(Expected<std::unique_ptr<MemoryBuffer>> Buffer) {
  if (!Buffer)
    return Buffer.takeError();
  return (*Buffer)->getBuffer().str();
}

Expected<std::string> compressBundle(StringRef Bundle, std::optional<int> Level,
                                     uint16_t Version) {
  // The code objects of one bundle resemble each other across long distances.
  constexpr int DefaultLevel = 3;
  compression::Params Zstd(compression::Format::Zstd,
                           Level.value_or(DefaultLevel), /*EnableLdm=*/true);
  return toBytes(CompressedOffloadBundle::compress(
      Zstd,
      *MemoryBuffer::getMemBuffer(Bundle, "", /*RequiresNullTerminator=*/false),
      Version));
}

bool isCompressedBundle(StringRef Bytes) { return Bytes.starts_with("CCOB"); }

// LLVM's reader trusts the version and the sizes.
Expected<CompressedBundle> consumeCompressedBundle(StringRef &Bytes) {
  DataExtractor Data = littleEndianReader(Bytes);
  DataExtractor::Cursor At(4);
  uint16_t Version = Data.getU16(At), Method = Data.getU16(At);
  uint32_t Width = Version == 3 ? 8 : 4;
  uint64_t Total = Version == 1 ? Bytes.size() : Data.getUnsigned(At, Width);
  uint64_t Size = Data.getUnsigned(At, Width);
  Data.getU64(At); // A hash, which no runtime checks.
  if (errorToBool(At.takeError()))
    return createStringError("the compressed bundle's header is truncated");
  if (Version < 1 || Version > 3 || Method > 1)
    return createStringError("the compressed bundle has the unknown version " +
                             Twine(Version) + " or method " + Twine(Method));
  if (Total < At.tell() || Total > Bytes.size())
    return createStringError("the compressed bundle claims " + Twine(Total) +
                             " bytes, and has " + Twine(Bytes.size()));
  CompressedBundle Found{Method ? Compression::Zstd : Compression::Zlib,
                         Bytes.slice(At.tell(), Total), Size, Version};
  Bytes = Bytes.drop_front(Total);
  return Found;
}

Expected<std::string> decompressBundle(StringRef Bytes) {
  Expected<CompressedBundle> Bundle = consumeCompressedBundle(Bytes);
  if (!Bundle)
    return Bundle.takeError();
  return toBytes(decompress(Bundle->Method, Bundle->Data, Bundle->Size));
}

Expected<std::vector<BundleEntry>> readBundle(StringRef Bytes,
                                              FileBytes &Memory) {
  if (!isCompressedBundle(Bytes))
    return readBundle(Bytes);
  Expected<std::string> Plain = decompressBundle(Bytes);
  return Plain ? readBundle(Memory.keep(*Plain)) : Plain.takeError();
}

} // namespace offload
