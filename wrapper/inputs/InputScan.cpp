#include "wrapper/inputs/InputScan.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Archives.h"
#include "support/files/ElfFile.h"
#include "wrapper/inputs/CompilationIDs.h"
#include "wrapper/inputs/NvccObjects.h"
#include "wrapper/inputs/ObjectSections.h"
#include "wrapper/inputs/RegionNames.h"
#include "wrapper/inputs/SeveredNamesakes.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

std::string InputObject::name() const {
  if (!Source.empty())
    return Source;
  return Member.empty() ? Path : Path + "(" + Member + ")";
}

std::vector<const DeviceImage *>
FatObject::imagesFor(const DeviceTarget &Target) const {
  auto IsBetter = [&](const DeviceTarget &New, const DeviceTarget &Old) {
    return New.Kind == Old.Kind ? Old.serves(New) : New.Kind == Target.Kind;
  };
  // Nothing parts the compilations, but none has two images for one target.
  std::vector<const DeviceImage *> Best = {nullptr};
  const DeviceImage *Start = Images.data();
  for (const DeviceImage &Image : Images) {
    if (std::any_of(Start, &Image, [&](const DeviceImage &Earlier) {
          return Earlier.Target == Image.Target;
        })) {
      Start = &Image;
      Best.push_back(nullptr);
    }
    if (Image.Target.serves(Target) &&
        (!Best.back() || IsBetter(Image.Target, Best.back()->Target)))
      Best.back() = &Image;
  }
  erase(Best, nullptr);
  return Best;
}

bool FatObject::has(OffloadKind Kind) const {
  return any_of(Images, [&](const DeviceImage &Image) {
    return Image.Target.Kind == Kind;
  });
}

Expected<std::vector<HostEntry>> FatObject::entries() const {
  if (!HasEntries)
    return std::vector<HostEntry>();
  auto Entries = !NvccModules.empty() ? readNvccEntries(*this)
                 : RegistersItself    ? readRegistrationCalls(Bytes)
                                      : readEntryTable(Bytes);
  if (!Entries)
    return createFileError(name(), Entries.takeError());
  return Entries;
}

bool ScannedInputs::hasLinkedLibrary() const {
  return any_of(Others, [](const OtherInput &Input) {
    if (Input.Role != OtherInput::SharedLibrary)
      return false;
    std::optional<ElfFile> File =
        expectedToOptional(ElfFile::open(Input.Bytes));
    return File && any_of(File->sections(), [&](const ElfFile::Section &Each) {
             return File->name(Each).starts_with(EntrySection);
           });
  });
}

Error ScannedInputs::rewrite(const FatObject &Object,
                             Expected<std::string> Bytes) {
  if (!Bytes)
    return createFileError(Object.name(), Bytes.takeError());
  FatObject &Ours = FatObjects[&Object - FatObjects.data()];
  Ours.Bytes = Memory.keep(*Bytes);
  Ours.Rewritten = true;
  return Error::success();
}

Error ScannedInputs::rewrite(const FatObject &Object, DeviceImage &Image,
                             Expected<std::string> Bytes) {
  if (!Bytes)
    return createFileError(Object.name(), Bytes.takeError());
  Image.Bytes = Memory.keep(*Bytes);
  return Error::success();
}

/// With -flto or without a host pass, Clang's older driver writes a bare bundle
/// in place of an object. This leaves the host's part in \p Object.
static Error openBundleFile(FatObject &Object, ObjectSections &Sections,
                            FileBytes &Memory) {
  Expected<std::vector<BundleEntry>> Entries = readBundle(Object.Bytes, Memory);
  if (!Entries)
    return Entries.takeError();
  Object.Bytes = "";
  Object.Rewritten = true;
  for (const BundleEntry &Entry : *Entries)
    if (Entry.isHost())
      Object.Bytes = Entry.Bytes;
  if (isArchive(Object.Bytes))
    return createStringError(
        "it is a bundle with a host archive in it; archive "
        "the bundled objects instead");
  Sections = readObjectSections(Object.Bytes, Memory);
  erase_if(*Entries, std::mem_fn(&BundleEntry::isHost));
  Sections.Bundled = std::move(*Entries);
  return Error::success();
}

static Error readImages(FatObject &Object, const ObjectSections &Sections) {
  for (StringRef Package : Sections.Packages) {
    Expected<std::vector<DeviceImage>> Images = readPackage(Package);
    if (!Images)
      return Images.takeError();
    append_range(Object.Images, *Images);
  }
  for (const BundleEntry &Entry : Sections.Bundled) {
    const auto &[ID, Bytes] = Entry;
    // The host's entry stands for the object itself, with one byte.
    if (Entry.isHost() && Bytes.size() > 1)
      return createStringError(
          "it is a partial link of objects from Clang's older driver, which "
          "ran their device code together; link those objects themselves");
    if (Entry.isHost() || Bytes.empty())
      continue;
    DeviceTarget Target = bundleTarget(ID);
    if (Target.Kind != object::OFK_HIP ||
        identify_magic(Bytes) == file_magic::elf_shared_object)
      return createStringError("its bundle entry '" + ID +
                               "' is not relocatable HIP code; recompile it "
                               "with offload-clang -fgpu-rdc");
    Object.Images.push_back({Target, Bytes});
  }
  for (const DeviceImage &Image : Object.Images)
    if (!runtimeFor(Image.Target.Kind))
      return createStringError(
          "it holds device code of a kind that is not supported: " +
          object::getOffloadKindName(Image.Target.Kind));
  return Error::success();
}

/// A bundle can hold an archive of device code for each target. Each of their
/// members becomes a fat object of its own.
static Error addDeviceArchives(const FatObject &Bundle, ScannedInputs &Found) {
  for (const DeviceImage &Image : Bundle.Images) {
    auto Members = readArchive(Bundle.Path, Image.Bytes, Found.Memory);
    if (!Members)
      return Members.takeError();
    for (const ArchiveMember &Member : *Members) {
      FatObject &Object = Found.FatObjects.emplace_back(Bundle);
      Object.Member = Member.Name;
      Object.Lazy = true;
      Object.Images = {{Image.Target, Member.Bytes}};
    }
  }
  return Error::success();
}

static Error addFatObject(FatObject Object, ObjectSections Sections,
                          ScannedInputs &Found) {
  Error Failure = isBundle(Object.Bytes)
                      ? openBundleFile(Object, Sections, Found.Memory)
                      : Error::success();
  if (Error E = Failure ? std::move(Failure) : readImages(Object, Sections)) {
    Object.Problem =
        "cannot link '" + Object.name() + "': " + toString(std::move(E));
    Object.Images.clear();
  }
  Object.RegistersItself = !Sections.Bundled.empty() && !Sections.HasEntries &&
                           Sections.Registers.contains(object::OFK_HIP);
  Object.HasReadOnlyTable = Sections.HasReadOnlyTable;
  Object.HasEntries = Sections.HasEntries || Object.RegistersItself;
  for (const DeviceImage &Image : Object.Images)
    Found.Runtimes.insert(Image.Target.Kind);
  if (!Object.Images.empty() && isArchive(Object.Images.front().Bytes))
    return addDeviceArchives(Object, Found);
  Found.FatObjects.push_back(std::move(Object));
  return Error::success();
}

static Error scanObject(InputObject Object, ScannedInputs &Found) {
  ObjectSections Sections = readObjectSections(Object.Bytes, Found.Memory);
  Object.Sdks = Sections.Sdks;
  Found.ImageBytes += Sections.ImageBytes;
  Found.HasLooseTable |= Sections.HasLooseTable;
  if (!Sections.HasNvccCode || !Object.Lazy)
    Found.Runtimes.insert(Sections.Registers.begin(), Sections.Registers.end());
  // In nvcc's format, a package only goes with the fat binary.
  bool HasCode = (!Sections.Packages.empty() &&
                  (!Sections.HasNvccCode || Sections.HasEntries)) ||
                 !Sections.Bundled.empty() || isBundle(Object.Bytes);
  Found.HasOwnWrapper |=
      !HasCode && Sections.HasEntries && !Sections.Registers.empty();
  if (HasCode || (Sections.HasEntries && Sections.Registers.empty()))
    return addFatObject({std::move(Object)}, std::move(Sections), Found);

  OtherInput &Other = Found.Others.emplace_back(OtherInput{std::move(Object)});
  Other.IsSevered = Sections.HasSeveredTable;
  if (Sections.HasNvccCode)
    Other.Role = OtherInput::Nvcc;
  else if (!Sections.Registers.empty())
    Other.Role = OtherInput::Finished;
  else if (identify_magic(Other.Bytes) == file_magic::elf_shared_object)
    Other.Role = OtherInput::SharedLibrary;
  return Error::success();
}

static Error scanArchive(const InputObject &Library, ScannedInputs &Found) {
  auto Members = readArchive(Library.Path, Library.Bytes, Found.Memory);
  if (!Members)
    return Members.takeError();
  size_t Before = Found.FatObjects.size();
  for (const auto &[Index, Member] : enumerate(*Members)) {
    if (Error E =
            scanObject({Library.Path, Member.Name, Member.Path, Library.File,
                        Index, /*Lazy=*/true, Library.Whole, Member.Bytes},
                       Found))
      return E;
  }
  if (Found.FatObjects.size() == Before)
    return Error::success();
  StringMap<unsigned> Uses;
  for (const ArchiveMember &Member : *Members)
    ++Uses[Member.Name];
  for (FatObject &Object : drop_begin(Found.FatObjects, Before))
    Object.HasNamesake = Uses[Object.Member] > 1;
  return Error::success();
}

Expected<ScannedInputs> scanInputs(ArrayRef<LinkFile> Mentions) {
  std::vector<LinkFile> Files = Mentions;
  for (const LinkFile &Mention : Mentions) {
    Files[Mention.First].Lazy &= Mention.Lazy;
    Files[Mention.First].Whole |= Mention.Whole;
  }
  ScannedInputs Found;
  for (const auto &[Index, File] : enumerate(Files)) {
    if (File.First != Index || !sys::fs::is_regular_file(File.Path))
      continue;
    InputObject Object{.Path = File.Path,
                       .File = Index,
                       .Lazy = File.Lazy,
                       .Whole = File.Whole};
    if (Error E = Found.Memory.read(File.Path).moveInto(Object.Bytes))
      return E;
    if (Error E = isArchive(Object.Bytes) ? scanArchive(Object, Found)
                                          : scanObject(Object, Found))
      return E;
  }
  separateCopies(Found);
  if (Error E = separateRegions(Found))
    return E;
  adoptNvccObjects(Found);
  findSeveredNamesakes(Found);
  return Found;
}

} // namespace offload
