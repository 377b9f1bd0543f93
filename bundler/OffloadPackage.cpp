#include "bundler/OffloadPackage.h"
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
  std::string Bytes;
  for (const DeviceImage &Image : Images) {
    OffloadBinary::OffloadingImage Entry;
    Entry.TheImageKind = imageKind(Image);
    Entry.TheOffloadKind = Image.Target.Kind;
    Entry.StringData["arch"] = Image.Target.Arch;
    Entry.StringData["triple"] = Image.Target.Triple;
    if (Image.WantsPtx)
      Entry.StringData[PtxKey] = "1";
    Entry.Image = MemoryBuffer::getMemBuffer(Image.Bytes, "",
                                             /*RequiresNullTerminator=*/false);
    Bytes += OffloadBinary::write(Entry).str();
  }
  return Bytes;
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

Expected<DeviceImage> consumeOffloadBinary(StringRef &Rest) {
  OffloadBinary::Header Head;
  if (!isPackage(Rest) || !readRecord(Rest, 0, Head))
    return createStringError("the device code is not an offload binary");
  if (Head.Version != OffloadBinary::Version)
    return createStringError("the offload binary has version " +
                             Twine(Head.Version) + ", and only " +
                             Twine(OffloadBinary::Version) + " is supported");
  auto Truncated = [] {
    return createStringError("the offload binary is truncated");
  };
  StringRef Bytes = Rest.take_front(Head.Size);
  OffloadBinary::Entry Entry{};
  if (Bytes.size() != Head.Size || Head.Size < sizeof(Head) ||
      !readRecord(Bytes, Head.EntryOffset, Entry) ||
      Bytes.substr(Entry.ImageOffset).size() < Entry.ImageSize)
    return Truncated();

  DeviceImage Image{{Entry.TheOffloadKind},
                    Bytes.substr(Entry.ImageOffset, Entry.ImageSize)};
  for (uint64_t Index = 0; Index < Entry.NumStrings; ++Index) {
    OffloadBinary::StringEntry Pair{};
    if (!readRecord(Bytes.substr(Entry.StringOffset), Index * sizeof(Pair),
                    Pair))
      return Truncated();
    // Many pairs could point into one endless string.
    constexpr size_t Longest = 256;
    StringRef Key = stringAt(Bytes.substr(Pair.KeyOffset, Longest), 0);
    Image.WantsPtx |= Key == PtxKey;
    if (Key == "triple" || Key == "arch")
      (Key == "arch" ? Image.Target.Arch : Image.Target.Triple) =
          stringAt(Bytes.substr(Pair.ValueOffset, Longest), 0);
  }
  Rest = Rest.drop_front(Bytes.size());
  return Image;
}

Expected<std::vector<DeviceImage>> readPackage(StringRef Bytes) {
  std::vector<DeviceImage> Images;
  while (!(Bytes = Bytes.ltrim('\0')).empty())
    if (Error E = consumeOffloadBinary(Bytes).moveInto(Images.emplace_back()))
      return E;
  return Images;
}

} // namespace offload
