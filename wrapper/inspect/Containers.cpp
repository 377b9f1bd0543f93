#include "wrapper/inspect/Containers.h"
#include "bundler/CudaFatBinary.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Archives.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "wrapper/inputs/ObjectSections.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

StringRef containerName(ContainerKind Kind) {
  constexpr StringLiteral Names[] = {"none", "offload-binary", "bundle",
                                     "fatbin"};
  return Names[static_cast<size_t>(Kind)];
}

StringRef stateName(LinkState State) {
  constexpr StringLiteral Names[] = {"relocatable", "severed", "linked"};
  return Names[static_cast<size_t>(State)];
}

std::string Container::owner() const {
  return Member.empty() ? Path : Path + "(" + Member + ")";
}

Error Container::explain(Error Problem) const {
  if (!Problem)
    return Problem;
  return createStringError("'" + owner() + "' at offset 0x" +
                           utohexstr(Offset, /*LowerCase=*/true) +
                           (Section.empty() ? "" : " in " + Section) + ": " +
                           toString(std::move(Problem)));
}

Error withKernels(const Container &In, const FoundImage &Image,
                  function_ref<void(StringRef, ArrayRef<KernelFacts>)> Visit) {
  if (Image.Format == ImageFormat::NvidiaIR ||
      Image.Format == ImageFormat::Unknown) {
    Visit(Image.Data, {});
    return Error::success();
  }
  std::unique_ptr<MemoryBuffer> Bytes;
  std::vector<KernelFacts> Kernels;
  if (Error E = Image.read().moveInto(Bytes))
    return In.explain(std::move(E));
  if (Error E = guarded(Bytes->getBuffer(), [&] {
        return readKernels(Bytes->getBuffer()).moveInto(Kernels);
      }))
    return In.explain(std::move(E));
  Visit(Bytes->getBuffer(), Kernels);
  return Error::success();
}

static FoundImage plainImage(const DeviceTarget &Target, StringRef Bytes) {
  return {Target,       formatOf(Bytes),   Bytes.size(),
          Bytes.size(), Compression::None, Bytes};
}

static bool isContainer(StringRef Bytes) {
  return isBundle(Bytes) || isFatBinary(Bytes) || isPackage(Bytes);
}

namespace {

/// Each method takes the place as a container without images.
class Finder {
public:
  explicit Finder(function_ref<Error(const Container &)> Visit)
      : Visit(Visit) {}

  Error readFile(Container At, StringRef Bytes, bool IsMember);

private:
  Error readMembers(Container At, StringRef Bytes);
  Error readHostElf(Container At, StringRef Bytes);
  Error readOtherHost(Container At, StringRef Bytes);
  Error readBareImage(Container At, StringRef Bytes);
  Error readContainers(Container At, StringRef Bytes);
  Error takeFatBinary(Container At, StringRef &Rest);
  Error takePackage(Container At, StringRef &Rest);
  Error takeBundle(Container At, StringRef &Rest);
  Error addBundled(Container At, ArrayRef<BundleEntry> Entries,
                   double Shrinkage);
  Error finish(Container Found);

  function_ref<Error(const Container &)> Visit;
  unsigned Depth = 0;
};

} // namespace

Error Finder::finish(Container Found) {
  // Where no host file says what state the code is in, the code itself does.
  for (const FoundImage &Image : Found.Images)
    if (Found.Host.empty() &&
        (Image.Format == ImageFormat::Bitcode ||
         Image.Format == ImageFormat::NvidiaIR ||
         (Image.Method == Compression::None &&
          identify_magic(Image.Data) == file_magic::elf_relocatable)))
      Found.State = LinkState::Relocatable;
  return Found.Images.empty() ? Error::success() : Visit(Found);
}

Error Finder::takeFatBinary(Container At, StringRef &Rest) {
  auto Entries = consumeFatBinary(Rest);
  if (!Entries)
    return At.explain(Entries.takeError());
  At.Kind = ContainerKind::FatBinary;
  for (const FatBinaryEntry &Entry : *Entries)
    At.Images.push_back({DeviceTarget::native(object::OFK_Cuda, Entry.Arch),
                         Entry.Format, Entry.Record.size(), Entry.Size,
                         Entry.Method, Entry.Data, Entry.Record});
  return finish(std::move(At));
}

/// Nothing parts two compilations' images, but none has two for one target.
Error Finder::takePackage(Container At, StringRef &Rest) {
  At.Kind = ContainerKind::OffloadBinary;
  const char *Start = Rest.data();
  StringSet<> Seen;
  for (StringRef Next = Rest; isPackage(Next); Rest = Next = Next.ltrim('\0')) {
    Container Here{At.Path, At.Member, At.Host, At.Section,
                   At.Offset + (Next.data() - Start)};
    Here.State = At.State;
    Expected<std::vector<DeviceImage>> Images = consumeOffloadBinary(Next);
    if (!Images)
      return Here.explain(Images.takeError());
    if (any_of(*Images, [&](const DeviceImage &Each) {
          return Seen.contains(Each.Target.str());
        }))
      break;
    for (DeviceImage &Each : *Images) {
      Seen.insert(Each.Target.str());
      if (!isFatBinary(Each.Bytes))
        At.Images.push_back(plainImage(Each.Target, Each.Bytes));
      else if (Error E = takeFatBinary(Here, Each.Bytes))
        return E;
    }
  }
  return finish(std::move(At));
}

Error Finder::addBundled(Container At, ArrayRef<BundleEntry> Entries,
                         double Shrinkage) {
  At.Kind = ContainerKind::Bundle;
  std::vector<FoundImage> Images;
  for (const BundleEntry &Entry : Entries) {
    if (isArchive(Entry.Bytes)) {
      if (Error E = readFile(At, Entry.Bytes, /*IsMember=*/true))
        return E;
    } else if (!Entry.isHost() && !Entry.Bytes.empty()) {
      FoundImage &Image =
          Images.emplace_back(plainImage(bundleTarget(Entry.ID), Entry.Bytes));
      Image.StoredSize =
          static_cast<uint64_t>(static_cast<double>(Image.Size) * Shrinkage);
    }
  }
  At.Images = std::move(Images);
  return finish(std::move(At));
}

Error Finder::takeBundle(Container At, StringRef &Rest) {
  if (!isCompressedBundle(Rest)) {
    auto Entries = consumeBundle(Rest);
    return Entries ? addBundled(std::move(At), *Entries, 1)
                   : At.explain(Entries.takeError());
  }
  // One small file could otherwise stand for any amount of work.
  if (At.Method != Compression::None)
    return At.explain(
        createStringError("a compressed bundle is inside another"));
  Expected<CompressedBundle> Packed = consumeCompressedBundle(Rest);
  if (!Packed)
    return At.explain(Packed.takeError());
  auto Bytes = decompress(Packed->Method, Packed->Data, Packed->Size);
  if (!Bytes)
    return At.explain(Bytes.takeError());
  auto Entries = readBundle((*Bytes)->getBuffer());
  if (!Entries)
    return At.explain(Entries.takeError());
  At.Method = Packed->Method;
  At.CompressedVersion = Packed->Version;
  return addBundled(std::move(At), *Entries,
                    static_cast<double>(Packed->Data.size()) /
                        static_cast<double>(Packed->Size));
}

/// Linkers lay them end to end, with zeros between.
Error Finder::readContainers(Container At, StringRef Bytes) {
  uint64_t Start = At.Offset;
  for (StringRef Rest = Bytes; !(Rest = Rest.ltrim('\0')).empty();) {
    At.Offset = Start + (Bytes.size() - Rest.size());
    if (Error E = isFatBinary(Rest) ? takeFatBinary(At, Rest)
                  : isBundle(Rest)  ? takeBundle(At, Rest)
                  : isPackage(Rest)
                      ? takePackage(At, Rest)
                      : At.explain(createStringError(
                            "this is no fat binary, bundle or offload binary")))
      return E;
  }
  return Error::success();
}

bool holdsImages(StringRef Section) {
  return Section == PackageSection || Section == NvccRelocatableSection ||
         any_of(runtimes(), [&](const Runtime &Each) {
           return Section == Each.ImageSection;
         });
}

Error Finder::readHostElf(Container At, StringRef Bytes) {
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (Error E = File ? File->checkNames() : File.takeError())
    return At.explain(std::move(E));
  bool IsObject = File->isRelocatable();
  bool IsSevered =
      IsObject && any_of(File->sections(), [&](const ElfFile::Section &Header) {
        return File->name(Header).starts_with((EntrySection + "_").str());
      });
  At.Host = Bytes;
  Container Bundled = At;
  std::vector<BundleEntry> Entries;
  uint64_t Total = 0;
  for (const ElfFile::Section &Header : File->sections()) {
    StringRef Name = File->name(Header), Contents = File->contents(Header);
    if (Header.sh_type == ELF::SHT_NOBITS ||
        (!holdsImages(Name) && !Name.starts_with(BundleMagic)))
      continue;
    At.Section = Name;
    At.Offset = Header.sh_offset;
    Total += Contents.size();
    if (Contents.size() != Header.sh_size || Total > Bytes.size())
      return At.explain(
          createStringError("the section runs past the end of the file"));
    if (Name.consume_front(BundleMagic)) {
      Bundled.Offset = Entries.empty() ? At.Offset : Bundled.Offset;
      Entries.push_back({Name.str(), Contents});
      continue;
    }
    At.State =
        Name == NvccRelocatableSection || (IsObject && Name == PackageSection)
            ? LinkState::Relocatable
        : IsSevered ? LinkState::Severed
                    : LinkState::Linked;
    if (Error E = readContainers(At, Contents))
      return E;
  }
  Bundled.State = LinkState::Relocatable;
  return addBundled(std::move(Bundled), Entries, 1);
}

/// Bitcode or COFF, in which only relocatable code is looked for.
Error Finder::readOtherHost(Container At, StringRef Bytes) {
  FileBytes Memory;
  ObjectSections Sections;
  if (Error E = guarded(Bytes, [&] {
        Sections = readObjectSections(Bytes, Memory);
        return Error::success();
      }))
    return At.explain(std::move(E));
  At.Host = Bytes;
  At.State = LinkState::Relocatable;
  if (Error E = addBundled(At, Sections.Bundled, 1))
    return E;
  At.Section = PackageSection;
  for (StringRef Package : Sections.Packages)
    if (Error E = readContainers(At, Package))
      return E;
  return Error::success();
}

Error Finder::readBareImage(Container At, StringRef Bytes) {
  ImageFacts Facts;
  if (Error E =
          guarded(Bytes, [&] { return describeImage(Bytes).moveInto(Facts); }))
    return At.explain(std::move(E));
  if (isBitcode(Bytes) && !Triple(Facts.Target.Triple).isGPU())
    return readOtherHost(std::move(At), Bytes);
  At.Images = {plainImage(Facts.Target, Bytes)};
  return finish(std::move(At));
}

Error Finder::readMembers(Container At, StringRef Bytes) {
  // Only the user's own file may name others.
  if (Depth > 1 && Bytes.starts_with("!<thin>"))
    return At.explain(
        createStringError("a thin archive is inside another file"));
  FileBytes Memory;
  auto Members = readArchive(At.owner(), Bytes, Memory);
  if (!Members)
    return Members.takeError();
  std::string Outer = At.Member.empty() ? "" : At.Member + ")(";
  At.Offset = 0;
  for (const ArchiveMember &Member : *Members) {
    At.Member = Outer + Member.Name;
    if (!Member.Path.empty() && !sys::fs::is_regular_file(Member.Path))
      return At.explain(createStringError("'" + Member.Path + "' is missing"));
    if (Error E = readFile(At, Member.Bytes, /*IsMember=*/true))
      return E;
  }
  return Error::success();
}

Error Finder::readFile(Container At, StringRef Bytes, bool IsMember) {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > DeepestNesting)
    return At.explain(createStringError("files are nested more than " +
                                        Twine(DeepestNesting) + " deep"));
  if (isArchive(Bytes))
    return readMembers(std::move(At), Bytes);
  if (isContainer(Bytes))
    return readContainers(std::move(At), Bytes);
  ImageFormat Format = formatOf(Bytes);
  if (Format == ImageFormat::Elf && (!IsMember || ElfFile::recognizes(Bytes)))
    return readHostElf(std::move(At), Bytes);
  if (Format != ImageFormat::Unknown && Format != ImageFormat::Elf)
    return readBareImage(std::move(At), Bytes);
  if (identify_magic(Bytes) == file_magic::coff_object)
    return readOtherHost(std::move(At), Bytes);
  // An archive may hold anything.
  return IsMember ? Error::success()
                  : At.explain(
                        createStringError("this is no object, archive, "
                                          "library, program or device image"));
}

Error forEachContainer(StringRef Path, StringRef Bytes,
                       function_ref<Error(const Container &)> Visit) {
  return Finder(Visit).readFile({Path.str()}, Bytes, /*IsMember=*/false);
}

} // namespace offload
