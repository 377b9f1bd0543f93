#include "driver/reuse/ImageStub.h"
#include "support/files/ElfFile.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral Stub =
    "offload-clang replaces this text with the device image.";

std::optional<ImageStub> ImageStub::create(const Run &Job) {
  ArrayRef<std::string> Images = Job.Work.LateInputs;
  if (Images.size() != 1 || !Job.isTemporary(Images.front()))
    return std::nullopt;
  ImageStub Made(Images.front());
  return writeWhole(Made.path(), Stub) ? std::optional(Made) : std::nullopt;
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

Attempt<std::string>
ImageStub::replaceIn(StringRef Object, const HostInterface &Interface) const {
  FileBytes Memory;
  Expected<StringRef> Code = Memory.read(Image);
  if (!Code)
    return decline(Code.takeError());
  auto Problems = expectedToOptional(findDisagreements(Interface, *Code));
  if (!Problems || !Problems->empty())
    return decline("the host and the device code disagree");
  Expected<ElfFile> File = ElfFile::open(Object);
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
  return layOut(*File, *Holder, *Code);
}

} // namespace offload
