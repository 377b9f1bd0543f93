#include "wrapper/edit/Duplicates.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

static Expected<std::string> weaken(const DeviceImage &Image,
                                    const DenseSet<StringRef> &Names) {
  if (Image.isBitcode())
    return editBitcode(Image.Bytes, [&](Module &M) {
      for (GlobalValue &Global : M.global_values())
        if (Names.contains(Global.getName()))
          Global.setLinkage(GlobalValue::WeakAnyLinkage);
    });
  std::string Bytes = Image.Bytes.str();
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  for (const ElfFile::Sym &Sym : File->symbols())
    if (Sym.isExternal() && Names.contains(File->name(Sym)))
      ElfFile::edit(Sym).setBinding(ELF::STB_WEAK);
  return Bytes;
}

Error keepFirstDefinitions(LinkContext &Link, DeviceLink &Device) {
  DenseSet<StringRef> Defined;
  for (auto &[From, Image] : Device.Inputs) {
    DenseSet<StringRef> Repeated;
    for (const Symbol &Sym : Link.Symbols.of(Image.Bytes))
      if (Sym.isExported() && !Sym.Weak && !Defined.insert(Sym.Name).second)
        Repeated.insert(Sym.Name);
    if (!Repeated.empty())
      if (Error E = Link.Inputs.rewrite(*From, Image, weaken(Image, Repeated)))
        return E;
  }
  return Error::success();
}

} // namespace offload
