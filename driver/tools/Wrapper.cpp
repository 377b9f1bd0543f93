// offload-wrapper: takes the command line of llvm-offload-wrapper.

#include "bundler/OffloadPackage.h"
#include "driver/tools/Tool.h"
#include "support/Targets.h"
#include "wrapper/output/HostObject.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace offload;

static Error wrap(StringRef KindName, ArrayRef<std::string> Paths,
                  StringRef Host, StringRef Output) {
  if (!is_contained({"cuda", "hip", "openmp"}, KindName))
    return createStringError(
        "--kind=" + KindName +
        " is not supported; the kinds are cuda, hip and openmp");
  OffloadKind Kind = object::getOffloadKind(KindName);
  if (Kind != object::OFK_OpenMP && Paths.size() > 1)
    return createStringError("CUDA and HIP take one fat binary or bundle");
  FileBytes Memory;
  std::vector<DeviceImage> Images;
  for (const std::string &Path : Paths) {
    Expected<StringRef> Bytes = readInput(Memory, Path);
    if (!Bytes)
      return Bytes.takeError();
    auto Own = Kind == object::OFK_OpenMP
                   ? readPackage(*Bytes)
                   : std::vector<DeviceImage>{{{}, *Bytes}};
    if (!Own)
      return createFileError(Path, Own.takeError());
    append_range(Images, *Own);
  }
  for (DeviceImage &Image : Images)
    Image.Target.Kind = Kind;
  Expected<std::string> Bitcode =
      wrapImages(Images, {.HostTriple = Host.str(), .As = HostForm::Bitcode});
  return Bitcode ? replaceFile(Output, *Bitcode) : Bitcode.takeError();
}

int main(int Argc, const char **Argv) {
  cl::OptionCategory Own("offload-wrapper options");
  cl::list<std::string> Inputs(cl::Positional, cl::OneOrMore,
                               cl::desc("<images>"));
  cl::opt<std::string> Kind("kind", cl::Required,
                            cl::desc("cuda, hip or openmp"), cl::cat(Own)),
      Output("o", cl::Required, cl::desc("The bitcode to write"), cl::cat(Own)),
      Host("triple", cl::init(sys::getDefaultTargetTriple()),
           cl::desc("The host's"), cl::cat(Own));
  cl::HideUnrelatedOptions(Own);
  cl::ParseCommandLineOptions(Argc, Argv,
                              "Makes the code that registers linked images, as "
                              "llvm-offload-wrapper does\n");
  initializeTargets();
  return exitStatus(Argv[0], wrap(Kind, Inputs, Host, Output));
}
