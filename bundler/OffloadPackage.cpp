#include "bundler/OffloadPackage.h"
#include "support/LLVMVersions.h"
#include "support/files/ElfFile.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;
using namespace llvm::object;

namespace offload {

/// A key of our own, which other linkers pass over.
static constexpr StringLiteral PtxKey = "embed-ptx";

static ImageKind imageKind(const DeviceImage &Image) {
  if (Image.isBitcode())
    return IMG_Bitcode;
  return Image.Bytes.starts_with("\177ELF") ? IMG_Object : IMG_None;
}

bool isPackage(StringRef Bytes) {
  return identify_magic(Bytes) == file_magic::offload_binary;
}

std::string writePackage(ArrayRef<DeviceImage> Images) {
  std::vector<OffloadBinary::OffloadingImage> Entries;
  for (const DeviceImage &Image : Images) {
    OffloadBinary::OffloadingImage &Entry = Entries.emplace_back();
    Entry.TheImageKind = imageKind(Image);
    Entry.TheOffloadKind = Image.Target.Kind;
    Entry.StringData["arch"] = Image.Target.Arch;
    Entry.StringData["triple"] = Image.Target.Triple;
    if (Image.WantsPtx)
      Entry.StringData[PtxKey] = "1";
    Entry.Image = MemoryBuffer::getMemBuffer(Image.Bytes, "",
                                             /*RequiresNullTerminator=*/false);
  }
  return writeOffloadBinaries(Entries);
}

/// Copies the record at \p Offset, if all of it is there.
template <class Record>
static bool readRecord(StringRef Bytes, uint64_t Offset, Record &Into) {
  Bytes = Bytes.substr(Offset);
  if (Bytes.size() < sizeof(Record))
    return false;
  std::memcpy(&Into, Bytes.bytes_begin(), sizeof(Record));
  return true;
}

namespace {

/// LLVM's own structure has only the names of its own version.
struct BinaryHeader {
  uint32_t Magic, Version;
  uint64_t Size, EntryOffset;
  /// In version 1, this is the size of the one entry.
  uint64_t Entries;
};

} // namespace

static Error truncated() {
  return createStringError("the offload binary is truncated");
}

static Error readStrings(StringRef Bytes, const OffloadBinary::Entry &Entry,
                         unsigned Version, DeviceImage &Image) {
  // Each has the offsets of a key and a value. Version 2 adds the value's size.
  uint64_t Size = (Version + 1) * sizeof(uint64_t);
  for (uint64_t Index = 0; Index < Entry.NumStrings; ++Index) {
    std::array<uint64_t, 2> Offsets{};
    if (!readRecord(Bytes.substr(Entry.StringOffset), Index * Size, Offsets))
      return truncated();
    // Many pairs could point into one endless string.
    constexpr size_t Longest = 256;
    StringRef Key = stringAt(Bytes.substr(Offsets[0], Longest), 0);
    Image.WantsPtx |= Key == PtxKey;
    if (Key == "triple" || Key == "arch")
      (Key == "arch" ? Image.Target.Arch : Image.Target.Triple) =
          stringAt(Bytes.substr(Offsets[1], Longest), 0);
  }
  return Error::success();
}

Expected<std::vector<DeviceImage>> consumeOffloadBinary(StringRef &Rest) {
  BinaryHeader Head{};
  if (!isPackage(Rest) || !readRecord(Rest, 0, Head))
    return createStringError("the device code is not an offload binary");
  if (Head.Version != 1 && Head.Version != 2)
    return createStringError("the offload binary has version " +
                             Twine(Head.Version) +
                             ", and only 1 and 2 are supported");
  StringRef Bytes = Rest.take_front(Head.Size);
  if (Bytes.size() != Head.Size || Head.Size < sizeof(Head))
    return truncated();

  std::vector<DeviceImage> Images;
  uint64_t Strings = 0;
  for (uint64_t Index = 0; Index < (Head.Version == 1 ? 1 : Head.Entries);
       ++Index) {
    OffloadBinary::Entry Entry{};
    if (!readRecord(Bytes.substr(Head.EntryOffset), Index * sizeof(Entry),
                    Entry) ||
        Bytes.substr(Entry.ImageOffset).size() < Entry.ImageSize)
      return truncated();
    // Entries that shared their strings could take quadratic time.
    Strings += Entry.NumStrings;
    if (Strings > Bytes.size())
      return truncated();
    DeviceImage Image{{Entry.TheOffloadKind},
                      Bytes.substr(Entry.ImageOffset, Entry.ImageSize)};
    if (Error E = readStrings(Bytes, Entry, Head.Version, Image))
      return E;
    constexpr uint32_t OnlyMetadata = 1;
    if (Head.Version == 1 || !(Entry.Flags & OnlyMetadata))
      Images.push_back(std::move(Image));
  }
  Rest = Rest.drop_front(Bytes.size());
  return Images;
}

Expected<std::vector<DeviceImage>> readPackage(StringRef Bytes) {
  std::vector<DeviceImage> All;
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    Expected<std::vector<DeviceImage>> Images = consumeOffloadBinary(Bytes);
    if (!Images)
      return Images;
    append_range(All, *Images);
  }
  return All;
}

} // namespace offload
