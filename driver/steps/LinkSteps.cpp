// The steps of an offloading link, as thin fronts on wrapper/.

#include "driver/steps/StepArgs.h"
#include "driver/steps/Steps.h"
#include "wrapper/HostObject.h"
#include "wrapper/Manifest.h"
#include "wrapper/NvptxLto.h"
#include "wrapper/ResponseFile.h"
#include "wrapper/Sever.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

/// Empty if there is none.
static Expected<LinkManifest> readManifest(const StepArgs &Args) {
  return Args.has("manifest") ? LinkManifest::read(Args.last("manifest"))
                              : LinkManifest();
}

Error optimizeStep(const StepArgs &Args) {
  std::string Spec = Args.last("target");
  StringRef Rest = Spec;
  DeviceTarget Target;
  std::optional<int> Level;
  Strings Inputs;
  if (Error E = DeviceTarget::consume(Rest).moveInto(Target))
    return E;
  if (Error E = Args.number("level").moveInto(Level))
    return E;
  if (Error E = expandResponseFiles("@" + Args.last("inputs")).moveInto(Inputs))
    return E;
  append_range(Inputs, Args.all("library"));

  initializeTargets();
  Strings Tuning = Args.all("mllvm");
  std::vector<const char *> Argv = {"offload-clang"};
  for (const std::string &Option : Tuning)
    Argv.push_back(Option.c_str());
  if (!cl::ParseCommandLineOptions(static_cast<int>(Argv.size()), Argv.data(),
                                   "", &errs()))
    return createStringError("invalid -mllvm option");

  NvptxLtoOptions Options{Target.Triple, Target.Arch, Args.all("feature")};
  Options.OptLevel = Level.value_or(Options.OptLevel);
  Expected<LinkManifest> Manifest = readManifest(Args);
  if (!Manifest)
    return Manifest.takeError();
  for (const LinkedObject &Object : Manifest->Objects)
    for (const HostEntry &Entry : Object.Entries)
      Options.Registered.insert(Entry.Name);
  return Args.write(compileToPtx(Inputs, Options));
}

Error wrapStep(const StepArgs &Args) {
  FileBytes Files;
  auto Images = Args.images(Files);
  if (!Images)
    return Images.takeError();
  Expected<LinkManifest> Manifest = readManifest(Args);
  if (!Manifest)
    return Manifest.takeError();
  initializeTargets();
  return Args.write(
      wrapImages(*Images, {Args.last("host"), Args.has("relocatable"),
                           Args.has("emit-llvm"), Manifest->SharedSymbols}));
}

Error embedStep(const StepArgs &Args) {
  FileBytes Files;
  auto Images = Args.images(Files);
  if (!Images)
    return Images.takeError();
  initializeTargets();
  return Args.write(embedImages(*Images, Args.last("host")));
}

Error severStep(const StepArgs &Args) {
  FileBytes Files;
  Expected<StringRef> Object = Files.read(Args.last("input"));
  return Object ? Args.write(sever(*Object)) : Object.takeError();
}

/// Runs a command without the arguments for targets that were not selected.
/// One or more --if=FILE before an argument keep it only if such a file exists.
/// If that keeps none, there is nothing to do, unless --always is given.
Error ifSelectedStep(const StepArgs &Args) {
  Strings Command;
  bool Wanted = Args.has("always");
  std::optional<bool> Present;
  for (StringRef Arg : Args.command()) {
    if (Arg.consume_front("--if=")) {
      Present = Present.value_or(false) || sys::fs::exists(Arg);
      continue;
    }
    if (Present.value_or(true))
      Command.push_back(Arg.str());
    Wanted |= Present.value_or(false);
    Present.reset();
  }
  if (!Wanted || Command.empty())
    return Error::success();
  bool IsStep = Command.size() > 1 && Command[1].starts_with(StepFlag);
  return IsStep ? runStep(Command) : execute(Command);
}

} // namespace offload
