#include "wrapper/inputs/CompilationIDs.h"
#include "bundler/files/ElfFile.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

/// Empty if it has none, or if two copies could not be linked anyway.
static std::string replaceableID(StringRef Object) {
  std::string ID;
  SymbolCache Symbols;
  for (const Symbol &Sym : Symbols.of(Object)) {
    if (StringRef Name = Sym.Name; Name.consume_front(HipIDPrefix))
      ID = Name;
    else if (Sym.isExported() && !Sym.Weak)
      return "";
    else if (Name.starts_with(EntrySymbolPrefix) && ID.empty())
      ID = compilationIDIn(Name);
  }
  return ID;
}

/// Names are plain text in ELF, in cubins and in bitcode's string table, so an
/// ID of the same length can go in place.
static void replaceID(Carrier &Object, StringRef Old, size_t Copy,
                      FileBytes &Memory) {
  std::string New = utohexstr(xxh3_64bits((Old + Twine(Copy)).str()),
                              /*LowerCase=*/true, /*Width=*/Old.size());
  std::string Bytes = Object.Bytes.str();
  for (size_t At = 0; (At = Bytes.find(Old, At)) != std::string::npos; ++At)
    Bytes.replace(At, Old.size(), New);
  StringRef Kept = Memory.keep(Bytes);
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
  for (const Carrier &Object : Inputs.Carriers)
    ++Ends[Object.Bytes.take_back(Sample)];
  for (Carrier &Object : Inputs.Carriers) {
    if (Object.Rewritten || !ElfFile::recognizes(Object.Bytes) ||
        Ends[Object.Bytes.take_back(Sample)] == 1)
      continue;
    if (unsigned Copy = Copies[Object.Bytes]++)
      if (std::string ID = replaceableID(Object.Bytes); ID.size() >= ShortestID)
        replaceID(Object, ID, Copy, Inputs.Memory);
  }
}

Strings findIDCollisions(ArrayRef<const Carrier *> Linked,
                         const LinkManifest &Manifest, SymbolCache &Symbols,
                         bool AllowsDuplicates) {
  Strings Problems;
  StringMap<const Carrier *> Owners;
  for (auto [Object, Listed] : zip(Linked, Manifest.Objects)) {
    bool Reported = false;
    auto Claim = [&](StringRef Name, const Twine &Effect) {
      const Carrier *Owner = Owners.try_emplace(Name, Object).first->second;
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
