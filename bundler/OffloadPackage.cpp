#include "bundler/OffloadPackage.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;
using namespace llvm::object;

namespace offload {

static ImageKind imageKind(const DeviceImage &Image) {
  if (Image.isBitcode())
    return IMG_Bitcode;
  return Image.Bytes.starts_with("\177ELF") ? IMG_Object : IMG_None;
}

std::string writePackage(ArrayRef<DeviceImage> Images) {
  std::string Bytes;
  for (const DeviceImage &Image : Images) {
    OffloadBinary::OffloadingImage Entry;
    Entry.TheImageKind = imageKind(Image);
    Entry.TheOffloadKind = Image.Target.Kind;
    Entry.StringData["arch"] = Image.Target.Arch;
    Entry.StringData["triple"] = Image.Target.Triple;
    Entry.Image = MemoryBuffer::getMemBuffer(Image.Bytes, "",
                                             /*RequiresNullTerminator=*/false);
    Bytes += OffloadBinary::write(Entry).str();
  }
  return Bytes;
}

Expected<Package> readPackage(StringRef Bytes) {
  SmallVector<OffloadFile, 0> Files;
  if (Error E = extractOffloadBinaries(MemoryBufferRef(Bytes, ""), Files))
    return E;
  Package Found;
  for (OffloadFile &File : Files) {
    const OffloadBinary &Binary =
        *Found.Storage.emplace_back(std::move(File)).getBinary();
    Found.Images.push_back({{Binary.getOffloadKind(), Binary.getTriple().str(),
                             Binary.getArch().str()},
                            Binary.getImage()});
  }
  return Found;
}

} // namespace offload
