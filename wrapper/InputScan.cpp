#include "wrapper/InputScan.h"
#include "bundler/ClangBundle.h"
#include "bundler/Symbols.h"
#include "runtime-glue/Runtime.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::object;

namespace offload {

std::string Carrier::name() const {
  return Member.empty() ? Path : Path + "(" + Member + ")";
}

const DeviceImage *Carrier::imageFor(const DeviceTarget &Target) const {
  const DeviceImage *Best = nullptr;
  for (const DeviceImage &Image : Code.Images)
    if (Image.Target.serves(Target) &&
        (!Best || Best->Target.serves(Image.Target)))
      Best = &Image;
  return Best;
}

bool Carrier::has(OffloadKind Kind) const {
  return any_of(Code.Images, [&](const DeviceImage &Image) {
    return Image.Target.Kind == Kind;
  });
}

/// Calls \p Visit with the section names of an object or bitcode file.
static Error forEachSection(StringRef Bytes,
                            function_ref<void(StringRef)> Visit) {
  switch (identify_magic(Bytes)) {
  case file_magic::bitcode: {
    auto Symbols = readSymbols(Bytes);
    if (!Symbols)
      return Symbols.takeError();
    for (const Symbol &Sym : *Symbols)
      Visit(Sym.Section);
    return Error::success();
  }
  case file_magic::elf_relocatable:
  case file_magic::coff_object: {
    auto File = ObjectFile::createObjectFile(
        MemoryBufferRef(Bytes, ""), file_magic::unknown, /*InitContent=*/false);
    if (!File)
      return File.takeError();
    for (const SectionRef &Section : (*File)->sections()) {
      Expected<StringRef> Name = Section.getName();
      if (!Name)
        return Name.takeError();
      Visit(*Name);
    }
    return Error::success();
  }
  default:
    return Error::success();
  }
}

static Error scanObject(Carrier Object, ScannedInputs &Found) {
  bool HasPackage = false, IsBundle = false;
  // An object that we cannot read may still suit the linker, which can have
  // plugins, and will complain if it does not.
  consumeError(forEachSection(Object.Bytes, [&](StringRef Name) {
    HasPackage |= Name == PackageSection;
    IsBundle |= Name.starts_with(BundleMagic);
    Object.HasEntries |= Name.split('$').first == EntrySection;
    if (Name == "__nv_relfatbin" && !Object.Lazy) {
      Found.HasForeignCudaCode = true;
      Found.Runtimes.insert(OFK_Cuda);
    }
    for (const Runtime &Each : runtimes())
      if (Name == Each.ImageSection)
        Found.Runtimes.insert(Each.Kind);
  }));
  if (IsBundle && !Object.Lazy)
    return createStringError(
        "'" + Object.name() +
        "' holds device code in the bundle format of Clang's older driver; "
        "recompile it with offload-clang, or with --offload-new-driver");
  if (!HasPackage)
    return Error::success();

  if (Error E = readPackage(Object.Bytes).moveInto(Object.Code))
    return createFileError(Object.name(), std::move(E));
  for (const DeviceImage &Image : Object.Code.Images)
    Found.Runtimes.insert(Image.Target.Kind);
  if (!Object.Code.Images.empty())
    Found.Carriers.push_back(std::move(Object));
  return Error::success();
}

static Expected<Carrier> readMember(StringRef Path, const Archive::Child &Child,
                                    FileBytes &Memory) {
  Expected<StringRef> Name = Child.getName();
  if (!Name)
    return Name.takeError();
  Carrier Member{.Path = Path.str(), .Member = Name->str(), .Lazy = true};
  if (!Child.getParent()->isThin()) {
    if (Error E = Child.getBuffer().moveInto(Member.Bytes))
      return E;
    return Member;
  }
  if (Error E = Child.getFullName().moveInto(Member.MemberPath))
    return E;
  // The linker minds a missing member only if it needs that one.
  Member.Bytes =
      expectedToOptional(Memory.read(Member.MemberPath)).value_or("");
  return Member;
}

static Error scanArchive(StringRef Path, StringRef Bytes,
                         ScannedInputs &Found) {
  auto File = Archive::create(MemoryBufferRef(Bytes, Path));
  if (!File)
    return createFileError(Path, File.takeError());
  std::vector<Carrier> Members;
  StringMap<unsigned> Uses;
  Error Broken = Error::success();
  for (const Archive::Child &Child : (*File)->children(Broken)) {
    Expected<Carrier> Member = readMember(Path, Child, Found.Memory);
    if (!Member)
      return createFileError(Path,
                             joinErrors(std::move(Broken), Member.takeError()));
    ++Uses[Member->Member];
    Members.push_back(std::move(*Member));
  }
  if (Broken)
    return createFileError(Path, std::move(Broken));

  for (Carrier &Member : Members) {
    Member.HasNamesake = Uses[Member.Member] > 1;
    if (Error E = scanObject(std::move(Member), Found))
      return E;
  }
  return Error::success();
}

Expected<ScannedInputs> scanInputs(ArrayRef<LinkFile> Files) {
  ScannedInputs Found;
  std::set<sys::fs::UniqueID> Seen;
  for (const LinkFile &File : Files) {
    sys::fs::file_status Status;
    if (sys::fs::status(File.Path, Status) ||
        !sys::fs::is_regular_file(Status) ||
        !Seen.insert(Status.getUniqueID()).second)
      continue;
    Expected<StringRef> Bytes = Found.Memory.read(File.Path);
    if (!Bytes)
      return Bytes.takeError();
    if (Error E =
            identify_magic(*Bytes) == file_magic::archive
                ? scanArchive(File.Path, *Bytes, Found)
                : scanObject(
                      {.Path = File.Path, .Lazy = File.Lazy, .Bytes = *Bytes},
                      Found))
      return E;
  }
  return Found;
}

} // namespace offload
