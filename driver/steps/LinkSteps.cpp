// The steps of an offloading link, as thin fronts on wrapper/.

#include "driver/steps/StepArgs.h"
#include "driver/steps/Steps.h"
#include "support/files/Arguments.h"
#include "support/process/Program.h"
#include "wrapper/compile/NvptxLto.h"
#include "wrapper/output/HostObject.h"
#include "wrapper/output/Sever.h"
#include "wrapper/select/Manifest.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

Expected<LinkManifest> readManifest(const StepArgs &Args) {
  return Args.has("manifest") ? LinkManifest::read(Args.last("manifest"))
                              : LinkManifest();
}

Expected<CodeOptions> readCodeOptions(const StepArgs &Args) {
  std::string Spec = Args.last("target");
  StringRef Rest = Spec;
  DeviceTarget Target;
  std::optional<int> Level, CodegenLevel;
  if (Error E = DeviceTarget::consume(Rest).moveInto(Target))
    return E;
  if (!Target.rules())
    return createStringError("cannot link device code for " + Target.Triple);
  if (Error E = Args.number("level").moveInto(Level))
    return E;
  if (Error E = Args.number("codegen-level").moveInto(CodegenLevel))
    return E;
  CodeOptions Options{Target.Triple,
                      Args.has("processor") ? Args.last("processor")
                                            : Target.Arch,
                      Args.all("feature"), Args.all("mllvm")};
  Options.Level = Level.value_or(Options.Level);
  Options.CodegenLevel = CodegenLevel.value_or(Options.Level);
  if (std::max(Options.Level, Options.CodegenLevel) > 3)
    return createStringError("the levels of optimization are 0 to 3");
  return Options;
}

Expected<Strings> readInputPaths(const StepArgs &Args) {
  Expected<Strings> Paths = expandResponseFiles("@" + Args.last("inputs"));
  if (Paths)
    append_range(*Paths, Args.all("library"));
  return Paths;
}

Expected<StringSet<>> readRegistered(const StepArgs &Args) {
  Expected<LinkManifest> Manifest = readManifest(Args);
  if (!Manifest)
    return Manifest.takeError();
  StringSet<> Names;
  for (const LinkedObject &Object : Manifest->Objects)
    for (const HostEntry &Entry : Object.Entries)
      Names.insert(Entry.Name);
  return Names;
}

Error optimizeStep(const StepArgs &Args) {
  CodeOptions Options;
  Strings Paths;
  StringSet<> Registered;
  if (Error E = readCodeOptions(Args).moveInto(Options))
    return E;
  if (Error E = readInputPaths(Args).moveInto(Paths))
    return E;
  if (Error E = readRegistered(Args).moveInto(Registered))
    return E;
  initializeTargets();
  if (Error E = applyTuning(Options))
    return E;
  FileBytes Memory;
  auto Files = readDeviceFiles(Paths, Memory);
  if (!Files)
    return Files.takeError();
  return Args.write(compileToPtx(*Files, Options, Registered));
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
  WrapOptions Options{Args.last("host"),
                      Args.has("relocatable"),
                      Args.has("emit-llvm") ? HostForm::Text : HostForm::Object,
                      Manifest->SharedSymbols,
                      Manifest->ProtectedSymbols,
                      Manifest->HiddenSymbols};
  if (Args.has("manifest")) {
    Options.NvccModules = Manifest->NvccModules;
    Options.IsAllNvcc =
        all_of(Manifest->Objects, [](const LinkedObject &Object) {
          return Object.RegistersItself ||
                 none_of(Object.Targets, [](const DeviceTarget &Each) {
                   return Each.Kind == object::OFK_Cuda;
                 });
        });
    Options.LoadsOnDemand = Manifest->LoadsOnDemand;
    Options.Variables = Manifest->Variables;
    Options.MostEntries = 0;
    for (const LinkedObject &Object : Manifest->Objects)
      Options.MostEntries += Object.Entries.size();
  }
  return Args.write(wrapImages(*Images, Options));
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
    if (Arg.consume_front(ConditionFlag)) {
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
  return IsStep ? runStep(Command, Args.Services) : execute(Command);
}

} // namespace offload
