#include "driver/toolchain/VendorTools.h"

using namespace llvm;

namespace offload {

std::string cudaTool(const CudaSdk &Cuda, StringRef Name) {
  return (Cuda.Found ? Cuda.BinDir + "/" + Name : Name).str();
}

Error checkCudaArch(StringRef Arch, const CudaSdk &Cuda) {
  StringRef Digits = Arch.substr(StringRef("sm_").size());
  unsigned Number = 0;
  if (Digits.consumeInteger(10, Number) || Number >= Cuda.oldestArch())
    return Error::success();
  return createStringError("CUDA " + Twine(Cuda.Version / 1000) + " in " +
                           Cuda.Path + " does not support " + Arch +
                           "; its oldest architecture is sm_" +
                           Twine(Cuda.oldestArch()));
}

Error checkNoEntryPoint(ArrayRef<std::string> LinkerArgs) {
  for (StringRef Arg : LinkerArgs) {
    // Every other option that starts with -e has a dash in its name.
    StringRef Name = Arg.split('=').first;
    if (Name == "--entry" || (Name.consume_front("-e") && !Name.contains('-')))
      return createStringError("'" + Arg + "' is not valid for the device " +
                               "linker: a code object has no entry symbol");
  }
  return Error::success();
}

} // namespace offload
