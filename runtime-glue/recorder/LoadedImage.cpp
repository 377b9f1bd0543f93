#include "runtime-glue/recorder/LoadedImage.h"
#include "bundler/ClangBundle.h"
#include "bundler/CudaFatBinary.h"
#include "support/files/Symbols.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

Error LoadedImage::addCode(StringRef Arch, StringRef Bytes) {
  Code &Added = Codes.emplace_back(Code{Arch.str()});
  if (Arch.starts_with("compute_")) {
    Added.Ptx = Bytes;
    return Error::success();
  }
  Expected<std::vector<Symbol>> Symbols = readSymbols(Bytes);
  if (!Symbols)
    return Symbols.takeError();
  for (const Symbol &Sym : *Symbols) {
    // A linked cubin leaves its surfaces and textures for the driver to bind.
    if (Sym.Defined || Runtime == "cuda")
      Added.Sizes[Sym.Name] = Sym.Size;
    // AMD's loader sees dynamic symbols alone; NVIDIA's sees local ones too.
    if (!Sym.Global && Runtime == "hip")
      Hidden.insert(Sym.Name);
  }
  return Error::success();
}

Error LoadedImage::addFatBinary(StringRef Bytes) {
  auto Entries = consumeFatBinary(Bytes);
  if (!Entries)
    return Entries.takeError();
  for (const FatBinaryEntry &Entry : *Entries) {
    auto Code = decompress(Entry.Method, Entry.Data, Entry.Size);
    if (Error E =
            Code ? addCode(Entry.Arch, (*Code)->getBuffer()) : Code.takeError())
      return E;
  }
  return Error::success();
}

Error LoadedImage::addBundle(StringRef Bytes) {
  FileBytes Memory;
  auto Entries = readBundle(Bytes, Memory);
  if (!Entries)
    return Entries.takeError();
  for (const BundleEntry &Entry : *Entries) {
    StringRef Arch = StringRef(Entry.ID).split("--").second;
    if (Arch.empty())
      continue;
    if (Error E = addCode(Arch, Entry.Bytes))
      return E;
  }
  return Error::success();
}

Expected<LoadedImage> LoadedImage::load(const void *Descriptor) {
  // These facts are spelled out again, and not taken from Runtime.h, so that a
  // mistake there cannot cancel itself out.
  struct Layout {
    uint32_t Magic, Version;
    const char *Image;
  };
  const auto &[Magic, Version, Start] =
      *static_cast<const Layout *>(Descriptor);
  bool IsCuda = Magic == 0x466243b1;
  // After nvcc's device link, version 2 lists the relocatable images too.
  if ((!IsCuda && Magic != 0x48495046) ||
      (Version != 1 && (!IsCuda || Version != 2)))
    return createStringError("the descriptor has a wrong magic or version");

  // As for the real runtimes, only the image says where it ends.
  StringRef Bytes(Start, size_t(1) << 40);
  LoadedImage Image;
  Image.Runtime = IsCuda ? "cuda" : "hip";
  if (Error E = IsCuda ? Image.addFatBinary(Bytes) : Image.addBundle(Bytes))
    return E;
  if (Image.Codes.empty())
    return createStringError("the image holds no code");
  return Image;
}

Strings LoadedImage::architectures() const {
  Strings Names;
  for (const Code &Each : Codes)
    Names.push_back(Each.Arch);
  return Names;
}

Error LoadedImage::check(StringRef Name, std::optional<uint64_t> Size) const {
  for (const Code &Each : Codes) {
    auto Found = Each.Sizes.find(Name);
    if (!Each.Ptx.empty() &&
        Regex(" " + Regex::escape(Name) + "[[( ;]").match(Each.Ptx))
      continue;
    if (Found == Each.Sizes.end())
      return createStringError(Name + " is not in the image for " + Each.Arch);
    if (Size && *Size != Found->second)
      return createStringError(Name + " has " + Twine(Found->second) +
                               " bytes on " + Each.Arch + " and " +
                               Twine(*Size) + " on the host");
  }
  return Error::success();
}

} // namespace offload
