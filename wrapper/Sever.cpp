#include "wrapper/Sever.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/Runtime.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace llvm::object;

namespace offload {

static Expected<std::string> privatize(ObjectFile &File, StringRef Section) {
  objcopy::ConfigManager Edits;
  objcopy::CommonConfig &Config = Edits.Common;
  Config.SectionsToRename[EntrySection] = {EntrySection, Section, {}};
  std::string Start = ("__start_" + Section).str();
  std::string Stop = ("__stop_" + Section).str();
  Config.SymbolsToRename[("__start_" + EntrySection).str()] = Start;
  Config.SymbolsToRename[("__stop_" + EntrySection).str()] = Stop;
  if (Error E = Config.ToRemove.addMatcher(objcopy::NameOrPattern::create(
          PackageSection, objcopy::MatchStyle::Literal,
          [](Error E) { return E; })))
    return E;

  std::string Bytes;
  raw_string_ostream Out(Bytes);
  if (Error E = objcopy::executeObjcopyOnBinary(Edits, File, Out))
    return E;
  return Bytes;
}

/// Flags every piece of \p Section as SHF_GNU_RETAIN. The anchor has that flag,
/// but a linker may have kept it apart from the entries, or dropped the flag.
template <class ELFT>
static Error retain(std::string &Bytes, StringRef Section) {
  using Shdr = ELFT::Shdr;
  Expected<ELFFile<ELFT>> File = ELFFile<ELFT>::create(Bytes);
  if (!File)
    return File.takeError();
  auto Headers = File->sections();
  if (!Headers)
    return Headers.takeError();
  for (const Shdr &Header : *Headers) {
    Expected<StringRef> Name = File->getSectionName(Header);
    if (!Name)
      return Name.takeError();
    if (*Name == Section)
      const_cast<Shdr &>(Header).sh_flags |= ELF::SHF_GNU_RETAIN;
  }
  // GNU ld knows the flag only in files of its own OS ABI.
  if (Bytes[ELF::EI_OSABI] == ELF::ELFOSABI_NONE)
    Bytes[ELF::EI_OSABI] = ELF::ELFOSABI_GNU;
  return Error::success();
}

Expected<std::string> sever(StringRef Object) {
  auto File = ObjectFile::createObjectFile(MemoryBufferRef(Object, ""));
  if (!File)
    return File.takeError();
  if (!(*File)->isELF() || (*File)->getBytesInAddress() != sizeof(uint64_t))
    return createStringError("only 64-bit ELF objects can be severed");

  std::string Section =
      (EntrySection + "_" + utohexstr(xxh3_64bits(Object), /*LowerCase=*/true))
          .str();
  Expected<std::string> Bytes = privatize(**File, Section);
  if (!Bytes)
    return Bytes;
  if (Error E = (*File)->isLittleEndian() ? retain<ELF64LE>(*Bytes, Section)
                                          : retain<ELF64BE>(*Bytes, Section))
    return E;
  return Bytes;
}

} // namespace offload
