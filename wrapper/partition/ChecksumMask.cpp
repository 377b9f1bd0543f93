#include "wrapper/partition/ChecksumMask.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace offload {

static SetVector<const DIFile *> filesOf(const Module &M) {
  DebugInfoFinder Finder;
  Finder.processModule(M);
  SetVector<const DIFile *> Files;
  auto Add = [&](const auto &Scopes) {
    for (const DIScope *Each : Scopes)
      if (Each->getFile())
        Files.insert(Each->getFile());
  };
  Add(Finder.compile_units());
  Add(Finder.subprograms());
  Add(Finder.types());
  Add(Finder.scopes());
  return Files;
}

/// Bitcode has the strings of metadata as plain text, and each only once.
void ChecksumMask::apply(const Module &M, std::string &Bitcode) {
  if (M.debug_compile_units().empty())
    return;
  std::vector<std::pair<size_t, std::string>> Edits;
  StringSet<> Checksums, Placeholders;
  for (const DIFile *File : filesOf(M)) {
    auto Checksum = File->getChecksum();
    if (!Checksum || Checksum->Kind != DIFile::CSK_MD5 ||
        !Checksums.insert(Checksum->Value).second)
      continue;
    StringRef Text = Bitcode;
    size_t At = Text.find(Checksum->Value);
    std::string Placeholder(
        MD5::hash(arrayRefFromStringRef(("checksum of " + File->getDirectory() +
                                         "/" + File->getFilename())
                                            .str()))
            .digest());
    if (At == StringRef::npos ||
        Text.substr(At + 1).contains(Checksum->Value) ||
        !Placeholders.insert(Placeholder).second)
      continue;
    Replaced.emplace_back(fromHex(Placeholder), fromHex(Checksum->Value));
    Edits.emplace_back(At, std::move(Placeholder));
  }
  for (const auto &[At, Placeholder] : Edits)
    copy(Placeholder, &Bitcode[At]);
}

Error ChecksumMask::undoIn(std::string &Object) const {
  if (Replaced.empty() || !ElfFile::recognizes(Object))
    return Error::success();
  Expected<ElfFile> File = ElfFile::open(Object);
  if (!File)
    return File.takeError();
  const ElfFile::Section *Lines = File->findSection(".debug_line");
  StringRef Table = Lines ? File->contents(*Lines) : "";
  for (const auto &[Placeholder, Checksum] : Replaced)
    for (size_t At = 0; (At = Table.find(Placeholder, At)) != StringRef::npos;
         ++At)
      copy(Checksum, &Object[Table.data() - Object.data() + At]);
  return Error::success();
}

} // namespace offload
