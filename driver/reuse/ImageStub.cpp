#include "driver/reuse/ImageStub.h"
#include "bundler/KernelGroups.h"
#include "support/files/ElfFile.h"

using namespace llvm;

namespace offload {

std::optional<ImageStub> ImageStub::create(const Run &Job) {
  ArrayRef<std::string> Images = Job.Work.LateInputs;
  if (Images.size() != 1 || !Job.isTemporary(Images.front()))
    return std::nullopt;
  if (!Job.Work.Stub.empty())
    return ImageStub(Images.front(), Job.Work.Stub);
  ImageStub Made(Images.front(), Images.front() + ".stub");
  return writeWhole(Made.path(), KernelGroups().stub()) ? std::optional(Made)
                                                        : std::nullopt;
}

JobCommand ImageStub::applyTo(JobCommand Compile) const {
  for (Argument &Each : Compile.Args)
    if (Each.Is == Argument::Input && Each.Text == Image)
      Each.Text = path();
  return Compile;
}

/// Lays \p File out as LLVM's writer does, with \p Content in \p Changed: each
/// section follows the one before at its own alignment, and the table of
/// sections comes last.
static std::string layOut(const ElfFile &File, const ElfFile::Section &Changed,
                          StringRef Content) {
  ArrayRef<ElfFile::Section> Old = File.sections();
  auto Order = to_vector(make_pointer_range(Old.drop_front()));
  auto Place = [&](const ElfFile::Section *Each) {
    return std::tuple(uint64_t(Each->sh_offset), !File.contents(*Each).empty(),
                      Each);
  };
  sort(Order, [&](auto *A, auto *B) { return Place(A) < Place(B); });

  auto Header = File.header();
  std::vector<ElfFile::Section> Table = Old;
  Table[&Changed - Old.begin()].sh_size = Content.size();
  std::string Bytes(sizeof(Header), 0);
  auto Pad = [&](uint64_t Alignment) {
    Bytes.resize(alignTo(Bytes.size(), std::max<uint64_t>(Alignment, 1)));
    return Bytes.size();
  };
  for (const ElfFile::Section *Each : Order) {
    Table[Each - Old.begin()].sh_offset = Pad(Each->sh_addralign);
    Bytes += Each == &Changed ? Content : File.contents(*Each);
  }
  Header.e_shoff = Pad(sizeof(uint64_t));
  Bytes.append(reinterpret_cast<const char *>(Table.data()),
               Table.size() * sizeof(ElfFile::Section));
  std::memcpy(Bytes.data(), &Header, sizeof(Header));
  return Bytes;
}

/// Moves the address in each group's wrapper from its byte of the stub to its
/// container. Says whether it has found them all.
static bool pointAtGroups(const ElfFile &File, const ElfFile::Section &Holder,
                          ArrayRef<uint64_t> Offsets) {
  std::vector<unsigned> Uses(Offsets.size());
  bool AreKnown = true;
  File.editRelocations(nullptr, [&](ElfFile::Relocation &Pointer) {
    if (File.sectionOf(File.symbolOf(Pointer)) != &Holder)
      return true;
    auto Group = static_cast<uint64_t>(Pointer.r_addend);
    AreKnown &= Group < Offsets.size();
    if (AreKnown) {
      ++Uses[Group];
      Pointer.r_addend = static_cast<int64_t>(Offsets[Group]);
    }
    return true;
  });
  return AreKnown && Uses == std::vector(Uses.size(), 1U);
}

Attempt<std::string>
ImageStub::replaceIn(StringRef Object, const HostInterface &Interface) const {
  FileBytes Memory;
  Expected<StringRef> Code = Memory.read(Image);
  if (!Code)
    return decline(Code.takeError());
  StringRef Stub = expectedToOptional(Memory.read(Path)).value_or("");
  Expected<std::vector<uint64_t>> Offsets = containerOffsets(*Code);
  if (!Offsets)
    return decline(Offsets.takeError());
  auto Problems = expectedToOptional(findDisagreements(Interface, *Code));
  if (!Problems || !Problems->empty())
    return decline("the host and the device code disagree");
  std::string Edited = Object.str();
  Expected<ElfFile> File = ElfFile::open(Edited);
  if (!File)
    return decline(File.takeError());
  // If a section holds nothing else and no symbol spans it, then only the table
  // of sections can depend on its size.
  const ElfFile::Section *Holder = find_singleton<const ElfFile::Section>(
      File->sections(), [&](const ElfFile::Section &Each, bool) {
        return File->contents(Each) == Stub ? &Each : nullptr;
      });
  if (!Holder || Code->empty() ||
      any_of(File->symbols(), [&](const ElfFile::Sym &Each) {
        return File->sectionOf(Each) == Holder &&
               Each.getType() != ELF::STT_SECTION && Each.st_size;
      }))
    return decline("the device image has no section of its own");
  if (layOut(*File, *Holder, Stub) != Object)
    return decline("its object is laid out in an unknown way");
  if (Offsets->size() > 1 && !pointAtGroups(*File, *Holder, *Offsets))
    return decline("its object refers to the device image in an unknown way");
  return layOut(*File, *Holder, *Code);
}

} // namespace offload
