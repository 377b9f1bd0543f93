#include "wrapper/select/DeviceInputs.h"
#include "support/files/Archives.h"
#include "support/files/Arguments.h"
#include "support/files/Bitcode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

std::string linkerListFile(StringRef Stem) { return (Stem + ".rsp").str(); }

std::string optimizerListFile(StringRef Stem) {
  return (Stem + ".lto.rsp").str();
}

static TargetTraits traitsOf(const DeviceTarget &Target) {
  return Target.rules() ? Target.rules()->Traits : TargetTraits();
}

std::string inputListFile(const DeviceTarget &Target, StringRef Stem) {
  return traitsOf(Target).Assembler.empty() ? linkerListFile(Stem)
                                            : optimizerListFile(Stem);
}

Error writeDeviceInputs(const DeviceLink &Link, StringRef Stem) {
  TargetTraits Traits = traitsOf(Link.Target);
  bool ReadsBitcode = Traits.Assembler.empty();
  Strings All, ForLinker;
  for (const auto &[From, Image] : Link.Inputs) {
    // The device linker's errors name these files.
    StringRef Object = From->Member.empty() ? From->Path : From->Member;
    StringRef Extension = Image.isBitcode() ? ".bc" : Traits.ObjectExtension;
    std::string Path = (Stem + "-" + Twine(All.size()) + "-" +
                        plainFileName(sys::path::stem(Object)) + Extension)
                           .str();
    if (Error E = writeFile(Path, Image.Bytes))
      return E;
    All.push_back(Path);
    if (ReadsBitcode || !Image.isBitcode())
      ForLinker.push_back(Path);
  }
  if (!ReadsBitcode)
    if (Error E = writeResponseFile(optimizerListFile(Stem), All))
      return E;
  return writeResponseFile(linkerListFile(Stem), ForLinker);
}

Expected<std::vector<DeviceFile>> readDeviceFiles(ArrayRef<std::string> Paths,
                                                  FileBytes &Memory) {
  std::vector<DeviceFile> Offered;
  for (const std::string &Path : Paths) {
    Expected<StringRef> Bytes = Memory.read(Path);
    if (!Bytes)
      return Bytes.takeError();
    if (!isArchive(*Bytes)) {
      Offered.push_back({Path, *Bytes});
      continue;
    }
    auto Members = readArchive(Path, *Bytes, Memory);
    if (!Members)
      return Members.takeError();
    for (const ArchiveMember &Member : *Members)
      if (isBitcode(Member.Bytes))
        Offered.push_back({(Twine(Path) + "(" + Member.Name + ")").str(),
                           Member.Bytes, true});
  }

  std::vector<StringRef> Contents;
  std::vector<bool> Taken;
  for (const DeviceFile &File : Offered) {
    Contents.push_back(File.Bytes);
    Taken.push_back(!File.IsMember);
  }
  SymbolCache Symbols;
  takeDefiners(Contents, Symbols, Taken);
  std::vector<DeviceFile> Files;
  for (auto [Index, File] : enumerate(Offered))
    if (Taken[Index])
      Files.push_back(std::move(File));
  return Files;
}

} // namespace offload
