#include "driver/toolchain/VendorTools.h"
#include "driver/toolchain/ToolAnswers.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

std::string cudaTool(const CudaSdk &Cuda, StringRef Name) {
  return (Cuda.Found ? Cuda.BinDir + "/" + Name : Name).str();
}

static Error cannotAsk(const CudaSdk &Cuda) {
  return createStringError(Cuda.Problem.empty()
                               ? "cannot run '" + cudaTool(Cuda, "ptxas") + "'"
                               : Twine(Cuda.Problem));
}

Expected<Strings> listCudaArchitectures(const CommandLine &Line,
                                        const CudaSdk &Cuda) {
  std::string Help = askTool(Line, {cudaTool(Cuda, "ptxas"), "--help"});
  Strings Names;
  for (StringRef Word : split(Help, '\''))
    if (Word.consume_front("sm_") && !Word.empty() && all_of(Word, isAlnum) &&
        !is_contained(Names, Word))
      Names.push_back(Word.str());
  if (Names.empty())
    return cannotAsk(Cuda);
  sort(Names,
       [](StringRef A, StringRef B) { return A.compare_numeric(B) < 0; });
  return Names;
}

Expected<std::string> cudaReleaseText(const CommandLine &Line,
                                      const CudaSdk &Cuda) {
  std::string Text = askTool(Line, {cudaTool(Cuda, "ptxas"), "--version"});
  size_t At = Text.find("Cuda compilation tools");
  if (At == std::string::npos)
    return cannotAsk(Cuda);
  return Text.substr(At);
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
