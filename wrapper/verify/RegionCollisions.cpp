// Clang names an OpenMP target region after its file, function and line, and
// makes it weak. Where two objects have different code under one such name,
// both linkers keep the first without a word. Our compiles give each source its
// own names, so this is for other objects.

#include "runtime-glue/DeviceNames.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "wrapper/verify/Verification.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {
namespace {

/// What is compared of one object.
struct Definitions {
  /// Without its folder.
  std::string Source;
  /// Its device code for the first of the links.
  StringRef Image;
  /// A hash of each function there that belongs to a region.
  std::map<std::string, uint64_t, std::less<>> Code;

  /// Covers the functions that Clang has split off, and named after \p Region.
  uint64_t hashOf(StringRef Region) const {
    uint64_t Sum = 0;
    for (auto At = Code.lower_bound(Region);
         At != Code.end() && At->first.starts_with(Region); ++At)
      if (!isDigit(At->first[Region.size()]))
        Sum += At->second;
    return Sum;
  }
};

} // namespace

// What cannot be read is left for the linkers to report.

static std::string sourceOf(StringRef Object) {
  std::string Source;
  if (isBitcode(Object))
    consumeError(inspectBitcode(Object, [&](const Module &M) {
      Source = sys::path::filename(M.getSourceFileName());
      return Error::success();
    }));
  else if (auto File = expectedToOptional(ElfFile::open(Object)))
    for (const ElfFile::Sym &Symbol : File->symbols())
      if (Symbol.getType() == ELF::STT_FILE)
        return sys::path::filename(File->name(Symbol)).str();
  return Source;
}

static void hashRegions(Definitions &Own) {
  if (isBitcode(Own.Image)) {
    consumeError(inspectBitcode(Own.Image, [&](Module &M) {
      for (Function &F : M) {
        if (!RegionName::parse(F.getName()))
          continue;
        if (Error E = F.materialize())
          return E;
        Own.Code[F.getName().str()] = StructuralHash(F, /*DetailedHash=*/true);
      }
      return Error(Error::success());
    }));
  } else if (auto File = expectedToOptional(ElfFile::open(Own.Image))) {
    for (const ElfFile::Sym &Symbol : File->symbols())
      if (Symbol.getType() == ELF::STT_FUNC &&
          RegionName::parse(File->name(Symbol)))
        Own.Code[File->name(Symbol).str()] =
            xxh3_64bits(File->contents(Symbol));
  }
}

static Definitions readDefinitions(const Selection &Chosen,
                                   const FatObject &Object) {
  Definitions Own{sourceOf(Object.Bytes)};
  for (const DeviceLink &Link : Chosen.Links)
    if (Link.Target.Kind == object::OFK_OpenMP && Own.Image.empty())
      for (const DeviceImage *Image : Object.imagesFor(Link.Target))
        Own.Image = Image->Bytes;
  hashRegions(Own);
  return Own;
}

/// Whether each source that has \p Function has one of its own. C does not
/// say, but seldom has a function in two sources unless it is static.
static bool isStatic(StringRef Function) {
  if (!Function.consume_front("_Z"))
    return true;
  Function.consume_front("N");
  for (size_t Length = 0; !Function.consumeInteger(10, Length);
       Function = Function.substr(Length))
    if (Function.starts_with("_GLOBAL__N_"))
      return true;
  return Function.starts_with("L");
}

Mismatches findRegionCollisions(const Selection &Chosen,
                                const LinkManifest &Manifest) {
  std::map<const FatObject *, Definitions> Known;
  auto DefinitionsOf = [&](const FatObject *Object) -> const Definitions & {
    auto [At, IsNew] = Known.try_emplace(Object);
    if (IsNew)
      At->second = readDefinitions(Chosen, *Object);
    return At->second;
  };

  Mismatches Found;
  StringMap<const FatObject *> Owners;
  for (auto [Object, Listed] : zip(Chosen.Linked, Manifest.Objects)) {
    for (const HostEntry &Entry : Listed.Entries) {
      std::optional<RegionName> Region = RegionName::parse(Entry.Name);
      if (!Region || Entry.Size)
        continue;
      const FatObject *Owner =
          Owners.try_emplace(Entry.Name, Object).first->second;
      // C++ lets a linker choose among the copies of an inline function.
      if (Owner == Object || !isStatic(Region->Function))
        continue;
      const Definitions &First = DefinitionsOf(Owner);
      const Definitions &Second = DefinitionsOf(Object);
      bool Differs = First.hashOf(Entry.Name) != Second.hashOf(Entry.Name);
      bool IsOneSource = First.Source == Second.Source;
      if (!Differs && (!IsOneSource || First.Image == Second.Image))
        continue;
      // A header's region differs between two sources with no more than their
      // levels of optimization.
      (Differs && IsOneSource ? Found.Errors : Found.Warnings)
          .push_back("'" + Owner->name() + "' and '" + Object->name() +
                     "' have different code " + (Differs ? "for " : "around ") +
                     describe(Entry) +
                     " under one name, so both would run the first; recompile "
                     "them with offload-clang, and with no -cuid in common");
    }
  }
  return Found;
}

} // namespace offload
