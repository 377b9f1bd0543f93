#include "wrapper/select/DeviceInputs.h"
#include "bundler/files/Archives.h"
#include "bundler/files/Arguments.h"
#include "bundler/files/Bitcode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

std::string linkerListFile(StringRef Stem) { return (Stem + ".rsp").str(); }

std::string optimizerListFile(StringRef Stem) {
  return (Stem + ".lto.rsp").str();
}

std::string inputListFile(const DeviceTarget &Target, StringRef Stem) {
  return Target.isNVPTX() ? optimizerListFile(Stem) : linkerListFile(Stem);
}

Error writeDeviceInputs(const DeviceLink &Link, StringRef Stem) {
  bool IsNVPTX = Link.Target.isNVPTX();
  Strings All, ForLinker;
  for (const auto &[From, Image] : Link.Inputs) {
    // The device linker's errors name these files. nvlink goes by extension.
    StringRef Object = From->Member.empty() ? From->Path : From->Member;
    StringRef Extension = Image.isBitcode() ? ".bc" : IsNVPTX ? ".cubin" : ".o";
    std::string Path = (Stem + "-" + Twine(All.size()) + "-" +
                        plainFileName(sys::path::stem(Object)) + Extension)
                           .str();
    if (Error E = writeFile(Path, Image.Bytes))
      return E;
    All.push_back(Path);
    if (!IsNVPTX || !Image.isBitcode())
      ForLinker.push_back(Path);
  }
  if (IsNVPTX)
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
