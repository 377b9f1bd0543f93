#include "wrapper/output/Sever.h"
#include "bundler/ClangBundle.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/HostEntries.h"
#include "runtime-glue/Runtime.h"
#include "support/files/ElfFile.h"
#include "wrapper/inputs/NvccObjects.h"
#include "wrapper/output/ObjectCopy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

/// The host symbols by which the runtimes know the kernels and variables.
/// OpenMP's variables are real ones on the host too, and so are not among them.
static Expected<StringSet<>> findShadows(StringRef Object) {
  StringSet<> Shadows;
  for (auto Read : {readEntryTable, readRegistrationCalls}) {
    Expected<std::vector<HostEntry>> Entries = Read(Object);
    if (!Entries)
      return Entries.takeError();
    for (const HostEntry &Entry : *Entries)
      if (Entry.Kind != object::OFK_OpenMP)
        Shadows.insert_range(Entry.Shadows);
  }
  // nvcc gives a shadow the name that it has on the device.
  Expected<std::vector<HostEntry>> OfNvcc = readNvccEntries(Object);
  if (!OfNvcc)
    return OfNvcc.takeError();
  for (const HostEntry &Entry : *OfNvcc)
    Shadows.insert(Entry.Name);
  return Shadows;
}

/// Whether only the registration code has a use for it. With LTO, an entry
/// that stayed global would displace another image's entry of that name.
static bool isPlumbing(StringRef Name) {
  if (Name.consume_front("__wrap_"))
    return is_contained(HipWrappedFunctions, Name);
  return any_of(std::array{EntrySymbolPrefix, HipIDPrefix, HipImagePrefix,
                           HipHandlePrefix, CudaLoadModule, NvccRegisterPrefix},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

/// Whether it belongs to CUDA's device runtime, of which each severed object
/// has a copy of its own.
static bool isDeviceRuntimes(StringRef Name) {
  return Name.starts_with("cudartError") ||
         Name == "__CNPRT_VERSION_NUMBER__" || Name.starts_with("__fatbinwrap");
}

static Expected<ObjectEdits> planEdits(StringRef Object,
                                       const std::string &Section) {
  Expected<ElfFile> File = ElfFile::open(Object);
  if (!File)
    return createStringError("cannot sever the object: " +
                             toString(File.takeError()));
  ObjectEdits Edits{.RenamedSections = {{EntrySection.str(), Section}}};
  for (std::string Bound : {"__start_", "__stop_"})
    Edits.RenamedSymbols.emplace_back(Bound + EntrySection.str(),
                                      Bound + Section);
  for (const ElfFile::Section &Header : File->sections())
    if (StringRef Name = File->name(Header);
        Name == PackageSection || Name.starts_with(BundleMagic))
      Edits.RemovedSections.push_back(Name.str());

  Expected<StringSet<>> Shadows = findShadows(Object);
  if (!Shadows)
    return Shadows.takeError();
  for (const ElfFile::Sym &Symbol : File->symbols()) {
    StringRef Name = File->name(Symbol);
    if (!Symbol.isExternal() || !File->sectionOf(Symbol))
      continue;
    bool IsShadow =
        Shadows->contains(Name) ||
        (Symbol.getType() == ELF::STT_FUNC && !kernelsOfStub(Name).empty());
    if (IsShadow || isPlumbing(Name) || isRegionID(Name) ||
        isDeviceRuntimes(Name))
      Edits.LocalSymbols.push_back(Name.str());
    if (IsShadow && !isDeviceRuntimes(Name))
      Edits.AddedSymbols.push_back(Name.str());
  }
  return Edits;
}

/// Makes each added symbol an alias of the local one of its name, so that other
/// host code can still launch the kernels. It is protected, so that a linker
/// refuses to give it a second address, which would not be registered.
static void completeAliases(const ElfFile &File, size_t Count) {
  // Symbols that were global follow those that always were local.
  StringMap<const ElfFile::Sym *> Locals;
  for (const ElfFile::Sym &Symbol : File.symbols())
    if (!Symbol.isExternal())
      Locals[File.name(Symbol)] = &Symbol;
  for (const ElfFile::Sym &Added : File.symbols().take_back(Count)) {
    const ElfFile::Sym &Local = *Locals.lookup(File.name(Added));
    ElfFile::Sym &Alias = ElfFile::edit(Added) = Local;
    Alias.setBinding(ELF::STB_WEAK);
    if (Alias.getVisibility() == ELF::STV_DEFAULT)
      Alias.setVisibility(ELF::STV_PROTECTED);
    if (const auto *Index = File.extendedIndex(Local))
      ElfFile::edit(*File.extendedIndex(Added)) = *Index;
  }
}

Expected<std::string> sever(StringRef Object) {
  std::string Section =
      (EntrySection + "_" + utohexstr(xxh3_64bits(Object), /*LowerCase=*/true))
          .str();
  Expected<ObjectEdits> Edits = planEdits(Object, Section);
  if (!Edits)
    return Edits.takeError();
  Expected<std::string> Bytes = copyObject(Object, *Edits);
  if (!Bytes)
    return Bytes;
  Expected<ElfFile> File = ElfFile::open(*Bytes);
  if (!File)
    return File.takeError();
  completeAliases(*File, Edits->AddedSymbols.size());

  // The anchor has these flags, but a linker may have kept it apart from the
  // entries, or dropped one. The tables of earlier severs get them too.
  for (const ElfFile::Section &Header : File->sections())
    if (File->name(Header).starts_with(EntrySection))
      ElfFile::edit(Header).sh_flags |= ELF::SHF_GNU_RETAIN | ELF::SHF_WRITE;
  // GNU ld knows the flag only in files of its own OS ABI.
  if ((*Bytes)[ELF::EI_OSABI] == ELF::ELFOSABI_NONE)
    (*Bytes)[ELF::EI_OSABI] = ELF::ELFOSABI_GNU;
  return Bytes;
}

} // namespace offload
