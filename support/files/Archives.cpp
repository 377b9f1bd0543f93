#include "support/files/Archives.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using object::Archive;

namespace offload {

bool isArchive(StringRef Bytes) {
  return identify_magic(Bytes) == file_magic::archive;
}

static Error readMember(const Archive::Child &Child, FileBytes &Memory,
                        ArchiveMember &Member) {
  Expected<StringRef> Name = Child.getName();
  if (!Name)
    return Name.takeError();
  Member.Name = *Name;
  if (!Child.getParent()->isThin())
    return Child.getBuffer().moveInto(Member.Bytes);
  if (Error E = Child.getFullName().moveInto(Member.Path))
    return E;
  // A device or a pipe would never end.
  if (sys::fs::is_regular_file(Member.Path))
    Member.Bytes = expectedToOptional(Memory.read(Member.Path)).value_or("");
  return Error::success();
}

Expected<std::vector<ArchiveMember>>
readArchive(StringRef Path, StringRef Bytes, FileBytes &Memory) {
  auto File = Archive::create(MemoryBufferRef(Bytes, Path));
  if (!File)
    return createFileError(Path, File.takeError());
  std::vector<ArchiveMember> Members;
  Error Broken = Error::success();
  for (const Archive::Child &Child : (*File)->children(Broken))
    if (Error E = readMember(Child, Memory, Members.emplace_back()))
      return createFileError(Path, joinErrors(std::move(Broken), std::move(E)));
  if (Broken)
    return createFileError(Path, std::move(Broken));
  return Members;
}

Expected<std::string> archiveOf(ArrayRef<ArchiveMember> Members) {
  std::vector<NewArchiveMember> New;
  for (const ArchiveMember &Member : Members)
    New.emplace_back(MemoryBufferRef(Member.Bytes, Member.Name));
  std::string Bytes;
  raw_string_ostream Out(Bytes);
  if (Error E = writeArchiveToStream(Out, New, SymtabWritingMode::NormalSymtab,
                                     Archive::K_GNU,
                                     /*Deterministic=*/true, /*Thin=*/false))
    return E;
  return Bytes;
}

Error writeArchive(StringRef Path, ArrayRef<ArchiveMember> Members) {
  Expected<std::string> Bytes = archiveOf(Members);
  return Bytes ? replaceFile(Path, *Bytes)
               : createFileError(Path, Bytes.takeError());
}

} // namespace offload
