#include "wrapper/inspect/Prune.h"
#include "bundler/ClangBundle.h"
#include "bundler/CudaFatBinary.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Archives.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "wrapper/inspect/Containers.h"
#include "wrapper/output/ObjectCopy.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace offload {
namespace {

using Targets = std::vector<DeviceTarget>;

class Pruner {
public:
  explicit Pruner(ArrayRef<std::string> Archs) : Archs(Archs) {}
  Expected<std::string> pruneFile(StringRef Path, StringRef Bytes);

private:
  Expected<std::vector<bool>> choose(const Targets &Offered) const;
  template <class Entry, class TargetOf>
  Error keepChosen(std::vector<Entry> &Entries, TargetOf Target) const;
  Expected<std::string> prunePackage(StringRef Bytes) const;
  Expected<std::string> takeContainer(StringRef &Rest) const;
  Expected<std::string> pruneFinished(const ElfFile &File,
                                      const ElfFile::Section &Header) const;
  Expected<std::string> pruneObject(StringRef Bytes) const;
  Expected<std::string> pruneBitcode(StringRef Bytes) const;
  Expected<std::string> pruneArchive(StringRef Path, StringRef Bytes);

  ArrayRef<std::string> Archs;
};

} // namespace

Expected<std::vector<bool>> Pruner::choose(const Targets &Offered) const {
  std::vector<bool> Kept(Offered.size());
  for (const std::string &Arch : Archs) {
    auto KeepAll = [&](function_ref<bool(const DeviceTarget &)> Wanted) {
      for (auto [Index, Target] : enumerate(Offered))
        Kept[Index] = Kept[Index] || Wanted(Target);
      return any_of(Offered, Wanted);
    };
    // Its own code, else other machine code that runs there, else PTX.
    std::ignore =
        KeepAll([&](const DeviceTarget &Target) {
          return Target.label() == Arch ||
                 Target.Arch.starts_with(Arch + ":") ||
                 Target.Arch == Arch + "a" || Target.Arch == Arch + "f";
        }) ||
        KeepAll([&](const DeviceTarget &Target) {
          return Target.runsOn(Arch) && !Target.Arch.starts_with("compute_");
        }) ||
        KeepAll(
            [&](const DeviceTarget &Target) { return Target.runsOn(Arch); });
  }
  if (!Offered.empty() && !is_contained(Kept, true))
    return createStringError("nothing would be left of code for " +
                             labels(Offered) +
                             ", so its kernels would not register");
  return Kept;
}

/// An entry without a target is the host's, and stays.
template <class Entry, class TargetOf>
Error Pruner::keepChosen(std::vector<Entry> &Entries, TargetOf Target) const {
  Targets Offered;
  for (const Entry &Each : Entries)
    if (std::optional<DeviceTarget> Own = Target(Each))
      Offered.push_back(*Own);
  Expected<std::vector<bool>> Kept = choose(Offered);
  if (!Kept)
    return Kept.takeError();
  std::vector<Entry> Left;
  size_t Index = 0;
  for (Entry &Each : Entries)
    if (!Target(Each) || (*Kept)[Index++])
      Left.push_back(std::move(Each));
  Entries = std::move(Left);
  return Error::success();
}

static std::optional<DeviceTarget> targetOfEntry(const BundleEntry &Entry) {
  return Entry.isHost() ? std::nullopt : std::optional(bundleTarget(Entry.ID));
}

/// A partial link puts several compilations' images into one section. Each is
/// pruned by itself.
Expected<std::string> Pruner::prunePackage(StringRef Bytes) const {
  using Binary = std::pair<DeviceTarget, StringRef>;
  std::vector<std::vector<Binary>> Compilations(1);
  FileBytes Apart;
  while (!(Bytes = Bytes.ltrim('\0')).empty()) {
    StringRef Start = Bytes;
    Expected<std::vector<DeviceImage>> Images = consumeOffloadBinary(Bytes);
    if (!Images)
      return Images.takeError();
    for (const DeviceImage &Each : *Images) {
      if (is_contained(make_first_range(Compilations.back()), Each.Target))
        Compilations.emplace_back();
      Compilations.back().emplace_back(
          Each.Target, Images->size() == 1 ? Start.drop_back(Bytes.size())
                                           : Apart.keep(writePackage(Each)));
    }
  }
  std::string Pruned;
  for (std::vector<Binary> &Binaries : Compilations) {
    if (Error E = keepChosen(Binaries, [](const Binary &Each) {
          return std::optional(Each.first);
        }))
      return E;
    for (const Binary &Each : Binaries)
      Pruned += Each.second;
  }
  return Pruned;
}

/// Takes a fat binary or a bundle off the front of \p Rest, and prunes it.
Expected<std::string> Pruner::takeContainer(StringRef &Rest) const {
  if (isFatBinary(Rest)) {
    auto Entries = consumeFatBinary(Rest);
    if (Error E =
            Entries ? keepChosen(*Entries,
                                 [](const FatBinaryEntry &Each) {
                                   return std::optional(DeviceTarget{
                                       object::OFK_Cuda, "nvptx64", Each.Arch});
                                 })
                    : Entries.takeError())
      return E;
    return writeFatBinary(*Entries);
  }
  if (isCompressedBundle(Rest)) {
    Expected<std::string> Plain = decompressBundle(Rest);
    if (!Plain)
      return Plain;
    uint16_t Version = std::max<uint16_t>(Rest[4], 2);
    cantFail(consumeCompressedBundle(Rest));
    StringRef Inner = *Plain;
    Expected<std::string> Pruned = takeContainer(Inner);
    return Pruned ? compressBundle(*Pruned, std::nullopt, Version)
                  : Pruned.takeError();
  }
  auto Entries = consumeBundle(Rest);
  if (Error E =
          Entries ? keepChosen(*Entries, targetOfEntry) : Entries.takeError())
    return E;
  return writeBundle(*Entries, CodeObjectAlignment);
}

/// The registration code points at each container, so what points there has to
/// follow it. \p File must be writable.
Expected<std::string>
Pruner::pruneFinished(const ElfFile &File,
                      const ElfFile::Section &Header) const {
  StringRef Bytes = File.contents(Header);
  std::string Pruned;
  // The new offset and size, by the old offset.
  std::map<uint64_t, std::pair<uint64_t, uint64_t>> Moves;
  for (StringRef Rest = Bytes; !(Rest = Rest.ltrim('\0')).empty();) {
    uint64_t Old = Bytes.size() - Rest.size();
    Expected<std::string> One = takeContainer(Rest);
    if (!One)
      return One;
    Pruned.resize(
        alignTo(Pruned.size(), std::clamp<uint64_t>(Header.sh_addralign, 1,
                                                    CodeObjectAlignment)));
    Moves[Old] = {Pruned.size(), One->size()};
    Pruned += *One;
  }

  bool IsLost = false;
  auto Moved = [&](uint64_t Old) {
    IsLost |= !Moves.contains(Old);
    return Moves[Old];
  };
  for (const ElfFile::Section &Other : File.sections())
    IsLost |= Other.sh_type == ELF::SHT_CREL && Moves.size() > 1;
  File.editRelocations(nullptr, [&](ElfFile::Relocation &Place) {
    const ElfFile::Sym &Symbol = File.symbolOf(Place);
    if (File.sectionOf(Symbol) == &Header &&
        Symbol.getType() == ELF::STT_SECTION)
      Place.r_addend = static_cast<int64_t>(Moved(Place.r_addend).first);
    return true;
  });
  for (const ElfFile::Sym &Symbol : File.symbols()) {
    if (File.sectionOf(Symbol) != &Header ||
        Symbol.getType() == ELF::STT_SECTION)
      continue;
    auto [Offset, Size] = Moved(Symbol.st_value);
    ElfFile::edit(Symbol).st_value = Offset;
    ElfFile::edit(Symbol).st_size = Symbol.st_size ? Size : 0;
  }
  if (IsLost)
    return createStringError("cannot follow what points into " +
                             File.name(Header));
  return Pruned;
}

Expected<std::string> Pruner::pruneObject(StringRef Bytes) const {
  std::string Copy = Bytes.str();
  Expected<ElfFile> File = ElfFile::open(Copy);
  if (!File)
    return File.takeError();
  if (!File->isRelocatable())
    return createStringError(
        "it is linked; prune the objects or archives that it is made of");
  ObjectEdits Edits;
  // llvm-objcopy's own way to replace a section loses the symbols in it. So new
  // contents go at the end, and the copy closes the gaps.
  std::string Appended;
  std::vector<BundleEntry> Bundled;
  for (const ElfFile::Section &Header : File->sections()) {
    StringRef Name = File->name(Header), Contents = File->contents(Header);
    bool IsOpenMP = Name == runtimeFor(object::OFK_OpenMP)->ImageSection;
    if (Name.starts_with(BundleMagic))
      Bundled.push_back({Name.drop_front(BundleMagic.size()).str()});
    if (!holdsImages(Name))
      continue;
    Expected<std::string> Pruned = Name == PackageSection || IsOpenMP
                                       ? prunePackage(Contents)
                                       : pruneFinished(*File, Header);
    if (!Pruned)
      return Pruned;
    if (!IsOpenMP) {
      ElfFile::edit(Header).sh_offset = Copy.size() + Appended.size();
      ElfFile::edit(Header).sh_size = Pruned->size();
      Appended += *Pruned;
    } else if (cantFail(readPackage(*Pruned)).size() !=
               cantFail(readPackage(Contents)).size())
      return createStringError(
          "its OpenMP code is severed; prune the objects before severing");
  }
  std::vector<BundleEntry> Kept = Bundled;
  if (Error E = keepChosen(Kept, targetOfEntry))
    return E;
  for (const BundleEntry &Entry : Bundled)
    if (none_of(Kept,
                [&](const BundleEntry &Each) { return Each.ID == Entry.ID; }))
      Edits.RemovedSections.push_back(BundleMagic.str() + Entry.ID);
  if (Appended.empty() && Edits.RemovedSections.empty())
    return Copy;
  return copyObject(Copy + Appended, Edits);
}

/// A host object for LTO has its images in variables.
Expected<std::string> Pruner::pruneBitcode(StringRef Bytes) const {
  Error Failure = Error::success();
  Expected<std::string> Edited = editBitcode(Bytes, [&](Module &M) {
    for (GlobalVariable &Global : M.globals()) {
      const auto *Data = dyn_cast_if_present<ConstantDataSequential>(
          Global.hasInitializer() ? Global.getInitializer() : nullptr);
      if (!Data || !holdsImages(Global.getSection()))
        continue;
      StringRef Old = Data->getRawDataValues();
      Expected<std::string> New = Global.getSection() == PackageSection
                                      ? prunePackage(Old)
                                      : takeContainer(Old);
      if (New)
        Global.replaceInitializer(ConstantDataArray::getString(
            M.getContext(), *New, /*AddNull=*/false));
      else
        Failure = joinErrors(std::move(Failure), New.takeError());
    }
  });
  if (Error E = joinErrors(std::move(Failure), Edited.takeError()))
    return E;
  return Edited;
}

Expected<std::string> Pruner::pruneArchive(StringRef Path, StringRef Bytes) {
  FileBytes Memory;
  auto Members = readArchive(Path, Bytes, Memory);
  if (!Members)
    return Members.takeError();
  for (ArchiveMember &Member : *Members) {
    Expected<std::string> Pruned =
        pruneFile((Path + "(" + Member.Name + ")").str(), Member.Bytes);
    if (!Pruned)
      return Pruned;
    Member.Bytes = Memory.keep(*Pruned);
    Member.Name = sys::path::filename(Member.Name).str();
  }
  std::string Pruned;
  if (Error E = guarded(
          to_vector(map_range(*Members, std::mem_fn(&ArchiveMember::Bytes))),
          [&] { return archiveOf(*Members).moveInto(Pruned); }))
    return createFileError(Path, std::move(E));
  return Pruned;
}

Expected<std::string> Pruner::pruneFile(StringRef Path, StringRef Bytes) {
  if (isArchive(Bytes))
    return pruneArchive(Path, Bytes);
  ImageFormat Format = formatOf(Bytes);
  auto Prune = [&]() -> Expected<std::string> {
    if (isBundle(Bytes) || isFatBinary(Bytes))
      return takeContainer(Bytes);
    if (isPackage(Bytes))
      return prunePackage(Bytes);
    if (Format == ImageFormat::Bitcode)
      return pruneBitcode(Bytes);
    if (Format == ImageFormat::Elf && ElfFile::recognizes(Bytes))
      return pruneObject(Bytes);
    return Bytes.str();
  };
  std::string Pruned;
  if (Error E = guarded(Bytes, [&] { return Prune().moveInto(Pruned); }))
    return createFileError(Path, std::move(E));
  return Pruned;
}

Expected<std::string> prune(StringRef Path, StringRef Bytes,
                            ArrayRef<std::string> Archs) {
  // This finds what is damaged or nested too deep, and says where.
  if (Error E = forEachContainer(Path, Bytes, [](const Container &Each) {
        return Each.Host.empty() || isBitcode(Each.Host) ||
                       ElfFile::recognizes(Each.Host)
                   ? Error::success()
                   : Each.explain(createStringError(
                         "only ELF and bitcode objects can be pruned"));
      }))
    return E;
  return Pruner(Archs).pruneFile(Path, Bytes);
}

} // namespace offload
