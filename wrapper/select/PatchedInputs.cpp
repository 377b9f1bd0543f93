#include "wrapper/select/PatchedInputs.h"
#include "support/files/Archives.h"
#include "support/files/Bitcode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

PatchedInputs::PatchedInputs(const LinkLine &Line,
                             ArrayRef<FatObject> FatObjects, const Twine &Stem)
    : Line(Line), Stem(Stem.str()) {
  // When GNU ld searches for a library, it tries the first member. If that is
  // bitcode, the LTO plugin keeps it, entries and all.
  for (const FatObject &Object : FatObjects)
    if (!Object.Member.empty() && Object.Index == 0 && isBitcode(Object.Bytes))
      Pinned.insert(Object.File);
}

void PatchedInputs::add(size_t File) {
  File = Line.Files[File].First;
  if (!Replaced.insert(File).second)
    return;
  for (const LinkFile &Mention : Line.Files)
    if (Mention.First == File && Mention.Script)
      add(*Mention.Script);
}

/// The name stays, for --exclude-libs and for patterns in linker scripts.
std::string PatchedInputs::pathOf(size_t File) const {
  File = Line.Files[File].First;
  return (Stem + "-" + Twine(File) + "/" +
          sys::path::filename(Line.Files[File].Path))
      .str();
}

Strings PatchedInputs::arguments(ArrayRef<std::string> Extra,
                                 size_t Before) const {
  std::vector<Strings> Words;
  for (const std::string &Arg : Line.Args)
    Words.push_back({Arg});
  for (const auto &[Index, Mention] : enumerate(Line.Files)) {
    if (Mention.Script || (!replaces(Index) && !Pinned.contains(Mention.First)))
      continue;
    std::fill_n(&Words[Mention.At], Mention.Length, Strings());
    if (Mention.IsMainScript)
      Words[Mention.At].emplace_back("-T");
    Words[Mention.At].push_back(replaces(Index) ? pathOf(Index) : Mention.Path);
  }
  Strings Args;
  for (const auto &[At, Each] : enumerate(Words)) {
    if (!Extra.empty() && At == Line.Files[Before].Slot)
      append_range(Args, Extra);
    append_range(Args, Each);
  }
  return Args;
}

InputObject PatchedInputs::placeOf(const FatObject &Object) const {
  InputObject Place = Object;
  if (!replaces(Object.File))
    return Place;
  Place.Path = pathOf(Object.File);
  Place.MemberPath.clear();
  Place.Member = sys::path::filename(Object.Member);
  // A copy of a thin archive is a regular one, where the folders are lost.
  if (Object.HasNamesake || !Object.MemberPath.empty())
    Place.Member = utostr(Object.Index) + "~" + Place.Member;
  return Place;
}

/// The copy is in another folder, so it also spells out what the script found
/// beside itself.
std::string PatchedInputs::rewriteScript(size_t File, StringRef Text) const {
  std::string Script = Text.str();
  for (size_t Index = Line.Files.size(); Index-- > File;) {
    const LinkFile &Mention = Line.Files[Index];
    if (Mention.Script == File &&
        (replaces(Index) || !Text.substr(Mention.At).starts_with("-l")))
      Script.replace(Mention.At, Mention.Length,
                     '"' + (replaces(Index) ? pathOf(Index) : Mention.Path) +
                         '"');
  }
  return Script;
}

Error PatchedInputs::writeCopy(size_t File, ScannedInputs &Inputs) const {
  const std::string &Original = Line.Files[File].Path;
  std::string Path = pathOf(File);
  if (std::error_code Code =
          sys::fs::create_directory(sys::path::parent_path(Path)))
    return createFileError(Path, Code);
  auto First = partition_point(Inputs.FatObjects, [&](const FatObject &Object) {
    return Object.File < File;
  });
  ArrayRef<FatObject> Ours = ArrayRef(Inputs.FatObjects)
                                 .drop_front(First - Inputs.FatObjects.begin())
                                 .take_while([&](const FatObject &Object) {
                                   return Object.File == File;
                                 });

  Expected<StringRef> Bytes = Inputs.Memory.read(Original);
  if (!Bytes)
    return Bytes.takeError();
  if (!isArchive(*Bytes)) {
    if (Ours.empty())
      return writeFile(Path, rewriteScript(File, *Bytes));
    return Ours.front().Bytes.empty() ? writeArchive(Path, {})
                                      : writeFile(Path, Ours.front().Bytes);
  }
  auto Members = readArchive(Original, *Bytes, Inputs.Memory);
  if (!Members)
    return Members.takeError();
  for (ArchiveMember &Member : *Members)
    Member.Name = sys::path::filename(Member.Name).str();
  for (const FatObject &Object : Ours)
    (*Members)[Object.Index] = {placeOf(Object).Member, "", Object.Bytes};
  erase_if(*Members,
           [](const ArchiveMember &Member) { return Member.Bytes.empty(); });
  return writeArchive(Path, *Members);
}

Error PatchedInputs::write(ScannedInputs &Inputs) const {
  for (size_t File : Replaced)
    if (Error E = writeCopy(File, Inputs))
      return E;
  return Error::success();
}

} // namespace offload
