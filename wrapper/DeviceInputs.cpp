#include "wrapper/DeviceInputs.h"
#include "wrapper/ResponseFile.h"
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

} // namespace offload
