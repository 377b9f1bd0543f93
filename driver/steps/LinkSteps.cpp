// The steps of an offloading link, as thin fronts on wrapper/.

#include "driver/steps/Steps.h"
#include "support/Targets.h"
#include "support/files/Arguments.h"
#include "wrapper/compile/NvptxLto.h"
#include "wrapper/output/HostObject.h"
#include "wrapper/output/Sever.h"
#include "wrapper/select/Manifest.h"

using namespace llvm;

namespace offload {

Expected<LinkManifest> readManifest(StringRef Path) {
  return Path.empty() ? LinkManifest() : LinkManifest::read(Path);
}

static Expected<CodeOptions> optionsOf(const LinkedCode &Code) {
  if (!Code.Target.rules())
    return createStringError("cannot link device code for " +
                             Code.Target.Triple);
  CodeOptions Options{Code.Target.Triple,
                      Code.Processor.empty() ? Code.Target.Arch
                                             : Code.Processor,
                      Code.Features, Code.Tuning};
  Options.Level = Code.Level.value_or(Options.Level);
  Options.CodegenLevel = Code.CodegenLevel.value_or(Options.Level);
  if (std::max(Options.Level, Options.CodegenLevel) > 3)
    return createStringError("the levels of optimization are 0 to 3");
  return Options;
}

Expected<LinkedProgram> LinkedProgram::read(const LinkedCode &Code,
                                            FileBytes &Memory) {
  LinkedProgram Program;
  if (Error E = optionsOf(Code).moveInto(Program.Options))
    return E;
  if (Error E = expandResponseFiles("@" + Code.Inputs).moveInto(Program.Inputs))
    return E;
  Expected<LinkManifest> Manifest = readManifest(Code.Manifest);
  if (!Manifest)
    return Manifest.takeError();
  for (const LinkedObject &Object : Manifest->Objects)
    for (const HostEntry &Entry : Object.Entries)
      Program.Registered.insert(Entry.Name);
  // An archive's bitcode gets its symbol table from its target.
  initializeTargets();
  Strings Paths = Program.Inputs;
  append_range(Paths, Code.Libraries);
  if (Error E = readDeviceFiles(Paths, Memory).moveInto(Program.Files))
    return E;
  return Program;
}

Error runStep(const OptimizeStep &Step) {
  FileBytes Memory;
  Expected<LinkedProgram> Program = LinkedProgram::read(Step.Code, Memory);
  if (!Program)
    return Program.takeError();
  if (Error E = applyTuning(Program->Options))
    return E;
  return writeOutput(Step.Output, compileToPtx(Program->Files, Program->Options,
                                               Program->Registered));
}

Error runStep(const WrapStep &Step) {
  FileBytes Files;
  auto Images = readImages(Step.Images, Files);
  if (!Images)
    return Images.takeError();
  Expected<LinkManifest> Manifest = readManifest(Step.Manifest);
  if (!Manifest)
    return Manifest.takeError();
  initializeTargets();
  WrapOptions Options{Step.HostTriple,
                      Step.IsRelocatable,
                      Step.WritesIR ? HostForm::Text : HostForm::Object,
                      Manifest->SharedSymbols,
                      Manifest->ProtectedSymbols,
                      Manifest->HiddenSymbols};
  if (!Step.Manifest.empty()) {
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
  return writeOutput(Step.Output, wrapImages(*Images, Options));
}

Error runStep(const EmbedStep &Step) {
  FileBytes Files;
  auto Images = readImages(Step.Images, Files);
  if (!Images)
    return Images.takeError();
  initializeTargets();
  return writeOutput(Step.Output, embedImages(*Images, Step.HostTriple));
}

Error runStep(const SeverStep &Step) {
  FileBytes Files;
  Expected<StringRef> Object = Files.read(Step.Input);
  return Object ? writeOutput(Step.Output, sever(*Object)) : Object.takeError();
}

} // namespace offload
