#include "wrapper/inputs/CompilationIDs.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "support/files/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

static StringRef idInEntry(StringRef Name) {
  // Clang's own numbers are shorter, as is ours for a function that is inline.
  constexpr size_t Digits = 16;
  if (std::optional<RegionName> Region = RegionName::parse(Name))
    return Region->Device.size() == Digits ? Region->Device : "";
  return compilationIDIn(Name);
}

/// Empty if it has none, or if two copies could not be linked anyway.
static std::string replaceableID(StringRef Object) {
  std::string ID;
  SymbolCache Symbols;
  for (const Symbol &Sym : Symbols.of(Object)) {
    if (StringRef Name = Sym.Name; Name.consume_front(HipIDPrefix))
      ID = Name;
    else if (Sym.isExported() && !Sym.Weak)
      return "";
    else if (Name.consume_front(EntrySymbolPrefix) && ID.empty())
      ID = idInEntry(Name);
  }
  return ID;
}

/// Empty if \p Code has no symbol that marks it.
static Expected<std::string> hipIDOf(StringRef Code) {
  Expected<std::vector<Symbol>> Symbols = readSymbols(Code);
  if (!Symbols)
    return Symbols.takeError();
  for (const Symbol &Sym : *Symbols)
    if (StringRef Name = Sym.Name; Name.consume_front(HipIDPrefix))
      return Name.str();
  return "";
}

Error giveDeviceHostID(MutableArrayRef<BundleEntry> Entries,
                       FileBytes &Memory) {
  Strings IDs;
  std::string New;
  for (const BundleEntry &Entry : Entries) {
    if (Error E = hipIDOf(Entry.Bytes).moveInto(IDs.emplace_back()))
      return createFileError(Entry.ID, std::move(E));
    if (Entry.isHost())
      New = IDs.back();
  }
  for (auto [Entry, Old] : zip(Entries, IDs)) {
    if (Old.size() != New.size())
      return createStringError("the compilation ID of " + Entry.ID +
                               " is not as long as the host's");
    if (Old == New)
      continue;
    Expected<std::string> Code =
        withFreshGUIDs(replaceAll(Entry.Bytes, Old, New));
    if (!Code)
      return Code.takeError();
    Entry.Bytes = Memory.keep(*Code);
  }
  return Error::success();
}

/// Names are plain text in ELF, in cubins and in bitcode's string table, so an
/// ID of the same length can go in place.
static void replaceID(FatObject &Object, StringRef Old, size_t Copy,
                      FileBytes &Memory) {
  std::string New = utohexstr(xxh3_64bits((Old + Twine(Copy)).str()),
                              /*LowerCase=*/true, /*Width=*/Old.size());
  StringRef Kept = Memory.keep(replaceAll(Object.Bytes, Old, New));
  for (DeviceImage &Image : Object.Images)
    Image.Bytes = Kept.substr(Image.Bytes.data() - Object.Bytes.data(),
                              Image.Bytes.size());
  Object.Bytes = Kept;
  Object.Rewritten = true;
}

void separateCopies(ScannedInputs &Inputs) {
  // Shorter ones might occur by chance.
  constexpr size_t ShortestID = 10;
  // ELF files end in their section headers, which seldom agree. That spares
  // reading the rest.
  constexpr size_t Sample = 2048;
  DenseMap<StringRef, unsigned> Ends, Copies;
  for (const FatObject &Object : Inputs.FatObjects)
    ++Ends[Object.Bytes.take_back(Sample)];
  for (FatObject &Object : Inputs.FatObjects) {
    if (Object.Rewritten || !ElfFile::recognizes(Object.Bytes) ||
        Ends[Object.Bytes.take_back(Sample)] == 1)
      continue;
    if (unsigned Copy = Copies[Object.Bytes]++)
      if (std::string ID = replaceableID(Object.Bytes); ID.size() >= ShortestID)
        replaceID(Object, ID, Copy, Inputs.Memory);
  }
}

Strings findIDCollisions(ArrayRef<const FatObject *> Linked,
                         const LinkManifest &Manifest, SymbolCache &Symbols,
                         bool AllowsDuplicates) {
  Strings Problems;
  StringMap<const FatObject *> Owners;
  for (auto [Object, Listed] : zip(Linked, Manifest.Objects)) {
    bool Reported = false;
    auto Claim = [&](StringRef Name, const Twine &Effect) {
      const FatObject *Owner = Owners.try_emplace(Name, Object).first->second;
      // Of two equal objects, host and device alike then use only the first.
      if (Owner == Object || Reported ||
          (AllowsDuplicates && Owner->Bytes == Object->Bytes))
        return;
      Reported = true;
      Problems.push_back(("'" + Owner->name() + "' and '" + Object->name() +
                          "' have the same compilation ID (-cuid), so " +
                          Effect + " on " + labels(Listed.Targets) + "; " +
                          IDCollisionCure)
                             .str());
    };
    for (const HostEntry &Entry : Listed.Entries)
      if (!compilationIDIn(Entry.Name).empty())
        Claim(Entry.Name, "they would share the static " + describe(Entry));
    if (!AllowsDuplicates && Object->has(object::OFK_HIP))
      for (const Symbol &Sym : Symbols.of(Object->Bytes))
        if (Sym.isExported() && Sym.Name.starts_with(HipIDPrefix))
          Claim(Sym.Name, "both define '" + Sym.Name + "'");
  }
  return Problems;
}

} // namespace offload
