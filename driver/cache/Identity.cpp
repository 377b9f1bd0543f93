#include "driver/cache/Identity.h"
#include "driver/cache/DependencyManifest.h"
#include "support/files/FileBytes.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <link.h>

using namespace llvm;

namespace offload {

/// Clang's driver turns the other variables, such as CPATH, SOURCE_DATE_EPOCH
/// and NO_COLOR, into arguments.
static constexpr StringLiteral Variables[] = {"LLVM_OVERRIDE_PRODUCER",
                                              "LLD_VERSION"};

/// The linker's hash of a loaded file, or empty.
static StringRef buildID(const dl_phdr_info &File) {
  for (const ElfW(Phdr) &Segment : ArrayRef(File.dlpi_phdr, File.dlpi_phnum)) {
    if (Segment.p_type != PT_NOTE)
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    StringRef Notes(reinterpret_cast<char *>(File.dlpi_addr + Segment.p_vaddr),
                    Segment.p_memsz);
    while (Notes.size() >= sizeof(ElfW(Nhdr))) {
      const auto &Note = *reinterpret_cast<const ElfW(Nhdr) *>(Notes.begin());
      Notes = Notes.substr(sizeof(Note) + alignTo(Note.n_namesz, 4));
      if (Note.n_type == NT_GNU_BUILD_ID)
        return Notes.take_front(Note.n_descsz);
      Notes = Notes.substr(alignTo(Note.n_descsz, 4));
    }
  }
  return "";
}

static int addLoadedFile(dl_phdr_info *File, size_t, void *Fields) {
  StringRef Path = File->dlpi_name, Name = sys::path::filename(Path);
  if (!Path.empty() && !Name.starts_with("libLLVM") &&
      !Name.starts_with("libclang"))
    return 0;
  std::string ID = buildID(*File).str();
  if (ID.empty())
    ID = encode(FileStamp::of(Path.empty() ? "/proc/self/exe" : Path));
  static_cast<Strings *>(Fields)->push_back(ID);
  return 0;
}

static Digest findOwnIdentity() {
  Strings Fields;
  ::dl_iterate_phdr(addLoadedFile, &Fields);
  for (StringRef Name : Variables)
    Fields.push_back(sys::Process::GetEnv(Name).value_or(""));
  return digestOfFields(Fields);
}

Digest ownIdentity() {
  static const Digest Own = findOwnIdentity();
  return Own;
}

Strings loadedLibraries() {
  Strings Paths;
  ::dl_iterate_phdr(
      [](dl_phdr_info *File, size_t, void *Into) {
        static_cast<Strings *>(Into)->emplace_back(File->dlpi_name);
        return 0;
      },
      &Paths);
  return Paths;
}

/// Each tool holds the words with which it introduces itself. A wrapper has no
/// use for them, since it passes --version on.
static Digest digestOfTool(StringRef Bytes) {
  constexpr StringLiteral Banners[] = {
      "Ptx optimizing assembler", "Cuda linker", "Cuda fat binary constructor",
      "lld is a generic driver"};
  bool IsTool =
      Bytes.starts_with(ELF::ElfMagic) &&
      any_of(Banners, [&](StringRef Each) { return Bytes.contains(Each); });
  return IsTool ? digestOf(Bytes) : Digest();
}

Attempt<Digest> toolIdentity(const Store *Cache, StringRef Program) {
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  if (!Path)
    return decline("'" + Program + "' cannot be found");
  FileStamp Stamp = FileStamp::of(*Path);
  Digest Key = digestOfFields("program", ownIdentity(), Stamp);
  std::optional<Digest> Content =
      Cache ? Cache->get<Digest>(Key) : std::nullopt;
  if (!Content) {
    bool IsSettled = Stamp.isSettled();
    FileBytes Memory;
    Expected<StringRef> Bytes = Memory.read(*Path);
    if (!Bytes)
      return decline(Bytes.takeError());
    Content = digestOfTool(*Bytes);
    if (Cache && IsSettled && !Content->empty())
      Cache->put(Key, *Content);
  }
  if (Content->empty())
    return decline("'" + Program + "' is a wrapper, or an unknown tool");
  return *Content;
}

} // namespace offload
