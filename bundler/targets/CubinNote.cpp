#include "bundler/targets/CubinNote.h"
#include "support/files/ElfFile.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace offload {

using Section = ElfFile::Section;
using Segment = object::ELF64LE::Phdr;

/// A note is three words, its owner's name and its content. The options are the
/// last string of that, and zeros fill it up to a whole word.
static std::optional<std::string> shortenNote(StringRef Note,
                                              StringRef Option) {
  constexpr size_t Word = 4, SizeField = Word;
  StringRef Text = Note.rtrim('\0');
  size_t At = Text.rfind(Option);
  if (At == StringRef::npos || At < 3 * Word ||
      Text.substr(At).contains('\0') ||
      alignTo(Text.size() + 1, Word) != Note.size())
    return std::nullopt;
  std::string Short = Text.str().erase(At, Option.size());
  Short.resize(alignTo(Short.size() + 1, Word));
  support::endian::write32le(&Short[SizeField],
                             support::endian::read32le(&Short[SizeField]) -
                                 (Note.size() - Short.size()));
  return Short;
}

template <class T>
static void appendTable(std::string &Out, ArrayRef<T> Table) {
  Out.append(reinterpret_cast<const char *>(Table.data()),
             Table.size() * sizeof(T));
}

/// Writes the file anew, with \p Content in \p Changed. Each section follows
/// the one before it, and then come the headers of the sections and the
/// segments.
static std::string layOut(const ElfFile &File, const Section *Changed,
                          StringRef Content) {
  object::ELF64LE::Ehdr Header = File.header();
  std::vector<Section> Sections = File.sections().vec();
  std::vector<Segment> Segments = File.segments().vec();
  std::string Out(sizeof(Header), '\0');
  // New offsets by the old ones, for segments.
  DenseMap<uint64_t, uint64_t> Starts, Ends;
  for (auto [Old, New] : drop_begin(zip(File.sections(), Sections))) {
    StringRef Bytes = &Old == Changed ? Content : File.contents(Old);
    Out.resize(alignTo(Out.size(), std::max<uint64_t>(Old.sh_addralign, 1)));
    New.sh_offset = Starts[Old.sh_offset] = Out.size();
    if (&Old == Changed)
      New.sh_size = Bytes.size();
    Out += Bytes;
    Ends.try_emplace(Old.sh_offset + File.contents(Old).size(), Out.size());
  }
  Out.resize(alignTo(Out.size(), sizeof(uint64_t)));
  Header.e_shoff = Out.size();
  appendTable<Section>(Out, Sections);
  if (!Segments.empty()) {
    Starts[Header.e_phoff] = Out.size();
    Ends[Header.e_phoff + Segments.size() * sizeof(Segment)] =
        Out.size() + Segments.size() * sizeof(Segment);
    Header.e_phoff = Out.size();
  }
  for (Segment &Each : Segments) {
    uint64_t Start = Starts.lookup(Each.p_offset);
    uint64_t Size =
        Each.p_filesz ? Ends.lookup(Each.p_offset + Each.p_filesz) - Start : 0;
    Each.p_memsz = Each.p_memsz - Each.p_filesz + Size;
    Each.p_filesz = Size;
    Each.p_offset = Start;
  }
  appendTable<Segment>(Out, Segments);
  return Out.replace(0, sizeof(Header), reinterpret_cast<const char *>(&Header),
                     sizeof(Header));
}

Attempt<std::string> withoutOptionInNote(StringRef Cubin, StringRef Option) {
  Expected<ElfFile> File = ElfFile::open(Cubin);
  if (!File)
    return decline(File.takeError());
  const Section *Note = File->findSection(".note.nv.tkinfo");
  std::optional<std::string> Short =
      Note ? shortenNote(File->contents(*Note), Option) : std::nullopt;
  if (!Short || layOut(*File, nullptr, "") != Cubin)
    return decline("the cubin is not laid out as expected");
  return layOut(*File, Note, *Short);
}

} // namespace offload
