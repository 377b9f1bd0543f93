#include "wrapper/inputs/ObjectSections.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "support/files/Symbols.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;

namespace offload {

static void note(ObjectSections &Found, StringRef Name, StringRef Contents,
                 uint64_t ElfFlags) {
  if (Name == PackageSection) {
    Found.Packages.push_back(Contents);
    // OpenMP's finished images are in a section of this name that is loaded.
    if (ElfFlags & ELF::SHF_ALLOC)
      Found.ImageBytes += Contents.size();
  } else if (Name.consume_front(BundleMagic)) {
    Found.Bundled.push_back({Name.str(), Contents});
  } else if (Name.consume_front(EntrySection)) {
    // COFF sorts by what follows a dollar sign.
    bool Severed = Name.starts_with("_");
    Found.HasEntries |= !Severed;
    Found.HasSeveredTable |= Severed;
    Found.HasLooseTable |= Severed && !(ElfFlags & ELF::SHF_GNU_RETAIN);
    Found.HasReadOnlyTable |= !Severed && !(ElfFlags & ELF::SHF_WRITE);
  } else if (Name == ".comment") {
    append_range(Found.Sdks, SdkRecord::findIn(Contents));
  } else if (Name == NvccRelocatableSection) {
    Found.HasNvccCode = true;
  } else {
    for (const Runtime &Each : runtimes()) {
      if (Name == Each.ImageSection)
        Found.ImageBytes += Contents.size();
      if (Name == Each.ImageSection ||
          (!Name.empty() && Name == Each.DescriptorSection))
        Found.Registers.insert(Each.Kind);
    }
  }
}

static Error readBitcode(StringRef Bytes, ObjectSections &Found,
                         FileBytes &Memory) {
  auto Symbols = readSymbols(Bytes);
  if (!Symbols)
    return Symbols.takeError();
  for (const Symbol &Sym : *Symbols)
    note(Found, Sym.Section, "", /*ElfFlags=*/0);
  if (Found.Packages.empty() && Found.Registers.empty())
    return Error::success();
  Found.Packages.clear();
  return inspectBitcode(Bytes, [&](Module &M) -> Error {
    if (Error E = M.materializeMetadata())
      return E;
    for (const MDNode *Ident :
         M.getOrInsertNamedMetadata("llvm.ident")->operands())
      for (const MDOperand &Each : Ident->operands())
        if (const auto *Text = dyn_cast_or_null<MDString>(Each))
          append_range(Found.Sdks, SdkRecord::findIn(Text->getString()));
    for (const GlobalVariable &Global : M.globals())
      if (Global.getSection() == PackageSection && Global.hasInitializer())
        if (const auto *Data =
                dyn_cast<ConstantDataSequential>(Global.getInitializer()))
          Found.Packages.push_back(Memory.keep(Data->getRawDataValues()));
    return Error::success();
  });
}

/// Every member of every library comes through here, so it has to be quick.
static Error readElf(StringRef Bytes, ObjectSections &Found) {
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  for (const ElfFile::Section &Header : File->sections())
    if (!(Header.sh_flags & (ELF::SHF_EXECINSTR | ELF::SHF_INFO_LINK)) &&
        Header.sh_type != ELF::SHT_GROUP)
      note(Found, File->name(Header), File->contents(Header), Header.sh_flags);
  return Error::success();
}

static Error readOtherObject(StringRef Bytes, ObjectSections &Found) {
  auto File = object::ObjectFile::createObjectFile(MemoryBufferRef(Bytes, ""));
  if (!File)
    return File.takeError();
  for (const object::SectionRef &Section : (*File)->sections()) {
    StringRef Name, Contents;
    if (Error E = Section.getName().moveInto(Name))
      return E;
    if (Error E = Section.getContents().moveInto(Contents))
      return E;
    note(Found, Name, Contents, ELF::SHF_WRITE);
  }
  return Error::success();
}

ObjectSections readObjectSections(StringRef Bytes, FileBytes &Memory) {
  ObjectSections Found;
  file_magic Magic = identify_magic(Bytes);
  if (Magic == file_magic::bitcode)
    consumeError(readBitcode(Bytes, Found, Memory));
  else if (Magic == file_magic::elf_relocatable && ElfFile::recognizes(Bytes))
    consumeError(readElf(Bytes, Found));
  else if (Magic == file_magic::elf_relocatable ||
           Magic == file_magic::coff_object)
    consumeError(readOtherObject(Bytes, Found));
  return Found;
}

} // namespace offload
