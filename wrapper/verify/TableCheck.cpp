// The verification that follows the host link.

#include "runtime-glue/Runtime.h"
#include "support/files/ElfFile.h"
#include "wrapper/verify/Verification.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace offload {

using EntryKey = std::pair<unsigned, StringRef>;

static EntryKey keyOf(const HostEntry &Entry) {
  return {Entry.Kind, Entry.Name};
}

static std::string unexpected(const HostEntry &Entry, StringRef OutputName) {
  return (describe(Entry) + " is in '" + OutputName +
          "', but the device link was not given its object; name that object "
          "or its library on the command line, and compile it without "
          "--offload-host-only")
      .str();
}

Strings verifyTable(const LinkManifest &Manifest, StringRef Output,
                    StringRef OutputName) {
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Output));
  if (!File || (File->findSection(".symtab") == nullptr &&
                File->findSection(EntrySection) == nullptr))
    return {}; // Another format, or a stripped file that a script laid out.
  Expected<std::vector<HostEntry>> Table = readEntryTable(Output);
  if (!Table)
    return {("the host linker damaged '" + OutputName +
             "': " + toString(Table.takeError()) + "; keep section " +
             EntrySection + " in one piece, with nothing else in it")
                .str()};
  DenseSet<EntryKey> Kept, Listed, Empty;
  for (const HostEntry &Entry : *Table)
    Kept.insert(keyOf(Entry));

  Strings Problems;
  for (const LinkedObject &Object : Manifest.Objects) {
    for (const HostEntry &Entry : Object.Entries) {
      if (Entry.IsEmptyVariable)
        Empty.insert(keyOf(Entry));
      if (!Listed.insert(keyOf(Entry)).second || Object.RegistersItself ||
          Kept.contains(keyOf(Entry)))
        continue;
      std::vector<DeviceTarget> Images;
      for (const ListedLink &Link : Manifest.Links)
        if (Link.Target.Kind == Entry.Kind)
          Images.push_back(Link.Target);
      if (!Images.empty())
        Problems.push_back(
            ("the host linker left " + describe(Entry) + " of '" + Object.Name +
             "' out of the entry table, so it would not be registered for " +
             labels(Images) + "; keep all of section " + EntrySection +
             ", as with KEEP(*(" + EntrySection + ")) in a linker script")
                .str());
    }
  }

  // A final link would fail on this by itself.
  if (File->isRelocatable())
    for (const ElfFile::Sym &Symbol : File->symbols())
      if (Symbol.isUndefined() &&
          File->name(Symbol).starts_with(HipHandlePrefix))
        Problems.push_back(("'" + OutputName +
                            "' has an object from Clang's older driver without "
                            "its device code, which leaves '" +
                            File->name(Symbol) +
                            "' undefined; name that object on the command line")
                               .str());

  DenseMap<uint64_t, const HostEntry *> Kernels;
  for (const HostEntry &Entry : *Table) {
    if (!Listed.contains(keyOf(Entry)) && !Manifest.HasOwnWrapper)
      Problems.push_back(unexpected(Entry, OutputName));
    if (Entry.Size || !Entry.Address || Empty.contains(keyOf(Entry)))
      continue;
    const HostEntry *First =
        Kernels.try_emplace(Entry.Address, &Entry).first->second;
    if (First->Name != Entry.Name)
      Problems.push_back(
          "the host linker gave " + describe(*First) + " and " +
          describe(Entry) +
          " one address, so either could be launched for the other; "
          "link with --icf=safe in place of --icf=all");
  }
  return Problems;
}

Strings verifyNoTable(StringRef Output, StringRef OutputName) {
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Output));
  if (!File || !File->findSection(EntrySection))
    return {};
  std::vector<HostEntry> Table;
  consumeError(readEntryTable(Output).moveInto(Table));
  Strings Problems;
  for (const Runtime &Each : runtimes()) {
    // The program may bring its own image, and register it.
    if (any_of(File->symbols(), [&](const ElfFile::Sym &Symbol) {
          return File->name(Symbol).starts_with(Each.RegisterImage);
        }))
      continue;
    for (const HostEntry &Entry : Table)
      if (Entry.Kind == Each.Kind)
        Problems.push_back(unexpected(Entry, OutputName));
  }
  return Problems;
}

Strings verifyTablesApart(StringRef Output, StringRef OutputName) {
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Output));
  if (!File || File->isRelocatable())
    return {};
  std::set<StringRef> Tables;
  for (const ElfFile::Section &Header : File->sections())
    if (File->name(Header).starts_with(EntrySection))
      Tables.insert(File->name(Header));
  if (Tables.size() < 2)
    return {};
  auto IsWritable = [&](uint64_t Address) {
    return any_of(File->sections(), [&](const ElfFile::Section &Header) {
      return (Header.sh_flags & ELF::SHF_WRITE) &&
             Address - Header.sh_addr < Header.sh_size;
    });
  };
  Strings Problems;
  DenseMap<uint64_t, StringRef> Owners;
  for (StringRef Table : Tables) {
    std::vector<HostEntry> Entries;
    consumeError(readEntrySection(Output, Table).moveInto(Entries));
    for (const HostEntry &Entry : Entries) {
      // Only HIP's runtime minds that of a constant.
      if (Entry.Kind == object::OFK_OpenMP || !Entry.Size || !Entry.Address ||
          (Entry.Kind != object::OFK_HIP && !IsWritable(Entry.Address)))
        continue;
      StringRef &Owner = Owners.try_emplace(Entry.Address, Table).first->second;
      if (std::exchange(Owner, Table) != Table)
        Problems.push_back((describe(Entry) + " has one host address in '" +
                            OutputName +
                            "', but a copy in each of two images; sever the "
                            "objects that have it with offload-clang")
                               .str());
    }
  }
  return Problems;
}

} // namespace offload
