// The first step of an offloading link: decides what is in it, and writes the
// inputs of the device links and of the host link.

#include "driver/steps/StepArgs.h"
#include "driver/steps/Steps.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Arguments.h"
#include "wrapper/edit/CodeObjectVersions.h"
#include "wrapper/edit/Duplicates.h"
#include "wrapper/edit/TableEdits.h"
#include "wrapper/edit/UnusedVariables.h"
#include "wrapper/inputs/CompilationIDs.h"
#include "wrapper/inputs/NvccObjects.h"
#include "wrapper/inputs/StubNames.h"
#include "wrapper/select/DeviceInputs.h"
#include "wrapper/select/DeviceRuntime.h"
#include "wrapper/select/OpenMPVariables.h"
#include "wrapper/select/PatchedInputs.h"
#include "wrapper/select/TargetChoice.h"
#include "wrapper/verify/Verification.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

Expected<LinkContext> readLink(const StepArgs &Args) {
  Expected<LinkContext> Link = LinkContext::read(Args.command());
  if (!Link)
    return Link;
  StringMap<std::string> Sources;
  for (StringRef Spec : Args.all("source"))
    Sources[Spec.split(',').first] = Spec.split(',').second;
  for (FatObject &Object : Link->Inputs.FatObjects)
    Object.Source = Sources.lookup(utostr(Object.File));
  return Link;
}

static Error editInputs(const StepArgs &Args, LinkContext &Link,
                        Selection &Chosen) {
  for (DeviceLink &Device : Chosen.Links) {
    if (Error E = reconcileCodeObjectVersions(Link, Device))
      return E;
    if (Link.Line.AllowsDuplicates)
      if (Error E = keepFirstDefinitions(Link, Device))
        return E;
    if (Error E = preferFirstWeakFunctions(Link, Device))
      return E;
  }
  if (Error E = outrankSeveredNamesakes(Link, Chosen.Linked))
    return E;
  if (Args.has("writable-table"))
    for (const FatObject *Object : Chosen.Linked)
      if (Object->HasReadOnlyTable)
        if (Error E =
                Link.Inputs.rewrite(*Object, makeTableWritable(Object->Bytes)))
          return E;
  return Args.has("drop-unused") ? dropUnusedVariables(Link, Chosen)
                                 : Error::success();
}

/// What is certain to be wrong need not wait for the device links.
static Error verifyEarly(const StepArgs &Args, LinkContext &Link,
                         const Selection &Chosen,
                         const LinkManifest &Manifest) {
  Strings Problems = findIDCollisions(Chosen.Linked, Manifest, Link.Symbols,
                                      Link.Line.AllowsDuplicates);
  printWarnings(findUnservedArchitectures(Chosen.Links, Args.all("arch")));
  printWarnings(findMissingPtx(Chosen.Links));
  if (!Args.has("warn"))
    append_range(Problems,
                 verifyCoverage(Manifest, Chosen.Links, Link.Symbols));
  return reportProblems(Args, std::move(Problems));
}

static Error writeDeviceLinks(const StepArgs &Args, const Selection &Chosen,
                              LinkManifest &Manifest) {
  // Later jobs take a missing list to mean that the target is not needed.
  StringMap<std::string> Stems;
  for (StringRef Spec : Args.all("target")) {
    Expected<DeviceTarget> Target = DeviceTarget::consume(Spec);
    if (!Target)
      return Target.takeError();
    Stems[Target->str()] = Spec;
    std::ignore = sys::fs::remove(linkerListFile(Spec));
    std::ignore = sys::fs::remove(ptxListFile(Spec));
  }
  for (const DeviceLink &Device : Chosen.Links) {
    ListedLink &Listed = Manifest.Links.emplace_back(Device.Target);
    for (const DeviceLinkInput &Input : Device.Inputs)
      Listed.Objects.push_back(Input.From->name());
    auto Stem = Stems.find(Device.Target.str());
    if (Stem == Stems.end())
      return createStringError(
          "cannot link the device code for " + Device.Target.label() + " in '" +
          join(ArrayRef(Listed.Objects).take_front(1), "") +
          "': that target is not supported, or the file has changed since the "
          "link was planned");
    Listed.InputList = inputListFile(Device.Target, Stem->second);
    if (Error E = writeDeviceInputs(Device, Stem->second))
      return E;
  }
  return Error::success();
}

static Error writeDeviceRuntime(const StepArgs &Args, LinkContext &Link) {
  if (!Args.has("runtime-list"))
    return Error::success();
  Strings Paths;
  if (Link.Inputs.DeviceRuntime)
    if (Error E =
            writeFile(Paths.emplace_back(Args.last("scratch") + "-cudadevrt.o"),
                      Link.Inputs.DeviceRuntime->Bytes))
      return E;
  return writeResponseFile(Args.last("runtime-list"), Paths);
}

static Error writeHostInputs(const StepArgs &Args, LinkContext &Link,
                             const Selection &Chosen,
                             const LinkManifest &Manifest) {
  std::string Scratch = Args.last("scratch");
  PatchedInputs Copies(Link.Line, Link.Inputs.FatObjects, Scratch);
  for (StringRef Text : Args.all("patched-input")) {
    size_t File = 0;
    if (!to_integer(Text, File, 10) || File >= Link.Line.Files.size())
      return createStringError("the link has no input number " + Text);
    Copies.add(File);
  }
  // The planner cannot tell that an object which is yet to be made will need an
  // edit. That file is this command's own, so it needs no copy.
  for (const FatObject *Object : Chosen.Linked) {
    if (!Object->Rewritten || Copies.files().contains(Object->File))
      continue;
    if (Object->Source.empty())
      return createStringError("'" + Object->name() +
                               "' has changed since the link was planned");
    if (Error E = replaceFile(Object->Path, Object->Bytes))
      return E;
  }
  if (Error E = Copies.write(Link.Inputs))
    return E;
  if (!Args.has("host-list"))
    return Error::success();
  Expected<Strings> Added = writeForcedMembers(Chosen.Forced, Scratch);
  if (!Added)
    return Added.takeError();
  // lld wraps only a name that something mentions.
  if (!Manifest.SharedSymbols.empty())
    for (StringRef Function : HipWrappedFunctions)
      append_values(*Added, ("--wrap=" + Function).str(),
                    ("--undefined=" + Function).str());
  return writeResponseFile(Args.last("host-list"), *Added);
}

Error selectStep(const StepArgs &Args) {
  Expected<LinkContext> Link = readLink(Args);
  if (!Link)
    return Link.takeError();
  // Bitcode gets its symbol table from its target.
  initializeTargets();
  Link->Inputs.Assembler = Args.last("assembler");
  offerImagesFor(Link->Inputs, dictatedCudaArchitectures(Args.all("arch")));
  Expected<Selection> Chosen =
      selectMembers(*Link, Args.all("arch"), Args.last("scratch"));
  if (!Chosen)
    return Chosen.takeError();
  if (Args.has("device-runtime"))
    if (Error E = addDeviceRuntime(*Link, *Chosen, Args.last("device-runtime")))
      return E;
  if (Error E = editInputs(Args, *Link, *Chosen))
    return E;
  Expected<LinkManifest> Manifest = LinkManifest::of(*Link, Chosen->Linked);
  if (!Manifest)
    return Manifest.takeError();
  if (!Args.has("warn"))
    if (Error E = findOpenMPVariables(*Link, *Chosen, *Manifest)
                      .moveInto(Manifest->Variables))
      return E;
  if (Error E = verifyEarly(Args, *Link, *Chosen, *Manifest))
    return E;
  if (Args.has("dry-run")) // The benchmark times the step up to here.
    return Error::success();
  if (Error E = writeDeviceLinks(Args, *Chosen, *Manifest))
    return E;
  if (Error E = writeHostInputs(Args, *Link, *Chosen, *Manifest))
    return E;
  if (Error E = writeDeviceRuntime(Args, *Link))
    return E;
  return writeFile(Args.last("manifest"), Manifest->bytes());
}

Error stubNamesStep(const StepArgs &Args) {
  Expected<LinkContext> Link = readLink(Args);
  if (!Link)
    return Link.takeError();
  std::string Options;
  for (const OtherName &Each :
       findOtherStubNames(Link->Inputs, /*HasUnseenCallers=*/false)) {
    if (Each.IsShared)
      return createStringError(
          "'" + Each.Definer->name() + "' has kernel " +
          quotedName(Each.Wanted) +
          " under Clang's name, and its caller uses nvcc's; recompile that "
          "library with this release's offload-nvcc");
    Options += "--defsym=" + Each.Wanted + "=" + Each.Defined + "\n";
  }
  return Args.write(Options);
}

} // namespace offload
