#include "wrapper/select/OpenMPVariables.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

using Names = std::set<std::string, std::less<>>;

/// Clang keeps a variable from being optimized away with a pointer to it. Its
/// name has a dot for CPUs, and a dollar sign for GPUs.
static bool isKeeper(StringRef Name) {
  return Name.ends_with(".ref") || Name.ends_with("$ref");
}

static bool onlyLists(const User *Value) {
  if (const auto *Global = dyn_cast<GlobalValue>(Value))
    return Global->getSection() == EntrySection ||
           isKeeper(Global->getName()) ||
           Global->getName() == "llvm.compiler.used" ||
           Global->getName() == "llvm.used";
  return isa<Constant>(Value) && all_of(Value->users(), onlyLists);
}

/// Takes those that \p Image refers to out of \p Unused.
static Error eraseUsed(StringRef Image, Names &Unused) {
  if (isBitcode(Image))
    return inspectBitcode(Image, [&](Module &M) {
      Error Broken = M.materializeAll();
      for (const GlobalVariable &Global : M.globals())
        if (!all_of(Global.users(), onlyLists))
          Unused.erase(Global.getName().str());
      return Broken;
    });
  // Clang makes the variables protected, so it never refers to one by its
  // section.
  Expected<ElfFile> File = ElfFile::open(Image);
  if (!File)
    return File.takeError();
  DenseSet<std::pair<const ElfFile::Section *, uint64_t>> Keepers;
  for (const ElfFile::Sym &Symbol : File->symbols())
    if (isKeeper(File->name(Symbol)))
      Keepers.insert({File->sectionOf(Symbol), Symbol.st_value});
  return File->forEachRelocation(
      [&](const ElfFile::Section *Target) {
        return Target && (Target->sh_flags & ELF::SHF_ALLOC) &&
               File->name(*Target) != EntrySection;
      },
      [&](const ElfFile::Section *Target, const ElfFile::Relocation &Place) {
        if (auto At = Unused.find(File->name(File->symbolOf(Place)));
            At != Unused.end() && !Keepers.contains({Target, Place.r_offset}))
          Unused.erase(At);
      });
}

static Names changingVariables(LinkContext &Link, const Selection &Chosen,
                               const LinkManifest &Manifest) {
  // The flags of `to`, `link` and `enter`.
  constexpr uint32_t LastPlainFlag = 2;
  Names Found;
  for (auto [Object, Listed] : zip(Chosen.Linked, Manifest.Objects)) {
    if (!Object->has(object::OFK_OpenMP))
      continue;
    // With unified shared memory, each image gets the host's pointer.
    bool HasRequires =
        any_of(Link.Symbols.of(Object->Bytes), [](const Symbol &Sym) {
          return Sym.Name == EntrySymbolPrefix.str() + ".requires";
        });
    for (const HostEntry &Entry : Listed.Entries)
      if (Entry.Kind == object::OFK_OpenMP && Entry.Size && !Entry.IsReadOnly &&
          Entry.Flags <= LastPlainFlag &&
          is_contained(Entry.Shadows, Entry.Name) &&
          !(HasRequires && Entry.Name.ends_with(LinkPointerSuffix.str())))
        Found.insert(Entry.Name);
  }
  return Found;
}

Expected<OpenMPVariables> findOpenMPVariables(LinkContext &Link,
                                              const Selection &Chosen,
                                              const LinkManifest &Manifest) {
  Names All = changingVariables(Link, Chosen, Manifest), Unused = All;
  for (const DeviceLink &Device : Chosen.Links) {
    for (const auto &[From, Image] : Device.Inputs) {
      if (Device.Target.Kind != object::OFK_OpenMP || Unused.empty())
        break;
      if (any_of(Link.Symbols.of(Image.Bytes),
                 [&](const Symbol &Sym) { return Unused.contains(Sym.Name); }))
        if (Error E = eraseUsed(Image.Bytes, Unused))
          return createFileError(From->name(), std::move(E));
    }
  }
  OpenMPVariables Found;
  for (const std::string &Name : All)
    (Unused.contains(Name) ? Found.Unused : Found.Used).push_back(Name);
  return Found;
}

} // namespace offload
