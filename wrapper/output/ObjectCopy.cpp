#include "wrapper/output/ObjectCopy.h"
#include "support/files/ElfFile.h"
#include "llvm/ObjCopy/ConfigManager.h"
#include "llvm/ObjCopy/ObjCopy.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace llvm::objcopy;

namespace offload {

static void match(NameMatcher &Matcher, ArrayRef<std::string> Names) {
  for (const std::string &Name : Names)
    cantFail(Matcher.addMatcher(NameOrPattern::create(
        Name, MatchStyle::Literal, [](Error E) { return E; })));
}

/// The copy is laid out anew, with whatever padding the headers ask for.
static Error checkLayout(StringRef Object) {
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Object));
  if (!File)
    return Error::success();
  if (File->header().e_phnum)
    return createStringError("it is an object, but has segments");
  uint64_t Room = 2 * Object.size() + (64 << 20);
  for (const ElfFile::Section &Header : File->sections()) {
    uint64_t Size =
        Header.sh_type == ELF::SHT_NOBITS ? 0 : Header.sh_size.value();
    if (Size > Room || Header.sh_addralign > Room - Size)
      return createStringError("section '" + File->name(Header) +
                               "' has an absurd size or alignment");
    Room -= Size + Header.sh_addralign;
  }
  return Error::success();
}

Expected<std::string> copyObject(StringRef Object, const ObjectEdits &Edits) {
  if (Error E = checkLayout(Object))
    return E;
  auto File = object::ObjectFile::createObjectFile(MemoryBufferRef(Object, ""));
  if (!File)
    return File.takeError();
  ConfigManager Manager;
  CommonConfig &Config = Manager.Common;
  for (const auto &[Old, New] : Edits.RenamedSections)
    Config.SectionsToRename[Old] = {Old, New, {}};
  for (const auto &[Old, New] : Edits.RenamedSymbols)
    Config.SymbolsToRename[Old] = New;
  for (const auto &[Name, Bytes] : Edits.ExcludedSections) {
    Config.AddSection.emplace_back(
        Name, MemoryBuffer::getMemBuffer(Bytes, "",
                                         /*RequiresNullTerminator=*/false));
    Config.SetSectionFlags[Name] = {Name, SectionFlag::SecReadonly |
                                              SectionFlag::SecExclude};
  }
  match(Config.ToRemove, Edits.RemovedSections);
  match(Config.SymbolsToLocalize, Edits.LocalSymbols);
  match(Config.UnneededSymbolsToRemove, Edits.UnneededSymbols);
  for (const std::string &Name : Edits.AddedSymbols)
    Config.SymbolsToAdd.push_back(
        {.SymbolName = Name, .Flags = {SymbolFlag::Weak}});

  std::string Bytes;
  raw_string_ostream Out(Bytes);
  if (Error E = executeObjcopyOnBinary(Manager, **File, Out))
    return E;
  return Bytes;
}

} // namespace offload
