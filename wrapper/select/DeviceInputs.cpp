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

std::string ptxListFile(StringRef Stem) { return (Stem + ".ptx.rsp").str(); }

static bool wantsPtx(const DeviceLink &Link) {
  return any_of(Link.Inputs, [&](const DeviceLinkInput &Input) {
    return Input.Image.WantsPtx && Input.Image.Target == Link.Target;
  });
}

/// The first input that has machine code, or null.
static const FatObject *compiledInput(const DeviceLink &Link) {
  for (const auto &[From, Image] : Link.Inputs)
    if (!Image.isBitcode())
      return From;
  return nullptr;
}

Strings findMissingPtx(ArrayRef<DeviceLink> Links) {
  for (const DeviceLink &Link : reverse(Links))
    if (const FatObject *Compiled = compiledInput(Link);
        Compiled && wantsPtx(Link))
      return {"the link embeds no PTX, so it will not run on a GPU that is "
              "newer than its architectures: '" +
              Compiled->name() + "' holds machine code; " +
              (Compiled->NvccModules.empty() ? "compile with -foffload-lto, or "
                                             : "") +
              "ask for no PTX, as with " +
              Link.Target.Arch.substr(StringRef("sm_").size()) +
              "-real in CMake"};
  return {};
}

std::string inputListFile(const DeviceTarget &Target, StringRef Stem) {
  return Target.traits().Assembler.empty() ? linkerListFile(Stem)
                                           : optimizerListFile(Stem);
}

std::string wholeAssemblyFile(StringRef Stem) {
  return (Stem + ".lto.s").str();
}

std::string wholeObjectFile(const DeviceTarget &Target, StringRef Stem) {
  return (Stem + ".lto" + Target.traits().ObjectExtension).str();
}

Error writeDeviceInputs(const DeviceLink &Link, StringRef Stem) {
  TargetTraits Traits = Link.Target.traits();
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
  if (wantsPtx(Link) && !compiledInput(Link))
    if (Error E = writeResponseFile(ptxListFile(Stem), All))
      return E;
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
