// The first step of an offloading link: decides what is in it, and writes the
// inputs of the device links and of the host link.

#include "driver/steps/Steps.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/Targets.h"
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

Expected<LinkContext> readLink(ArrayRef<std::string> HostLink,
                               const InputSources &Sources) {
  Expected<LinkContext> Link = LinkContext::read(HostLink);
  if (!Link)
    return Link;
  DenseMap<size_t, StringRef> ByNumber;
  for (const auto &[Number, Source] : Sources)
    ByNumber[Number] = Source;
  for (FatObject &Object : Link->Inputs.FatObjects)
    Object.Source = ByNumber.lookup(Object.File);
  return Link;
}

static Error editInputs(const SelectStep &Step, LinkContext &Link,
                        Selection &Chosen) {
  for (DeviceLink &Device : Chosen.Links) {
    if (Error E = reconcileCodeObjectVersions(Link, Device))
      return E;
    if (Error E = refreshGUIDs(Link, Device))
      return E;
    if (Link.Line.AllowsDuplicates)
      if (Error E = keepFirstDefinitions(Link, Device))
        return E;
    if (Error E = preferFirstWeakFunctions(Link, Device))
      return E;
  }
  if (Error E = outrankSeveredNamesakes(Link, Chosen.Linked))
    return E;
  if (Step.NeedsWritableTable)
    for (const FatObject *Object : Chosen.Linked)
      if (Object->HasReadOnlyTable)
        if (Error E =
                Link.Inputs.rewrite(*Object, makeTableWritable(Object->Bytes)))
          return E;
  return Step.DropsUnused ? dropUnusedVariables(Link, Chosen)
                          : Error::success();
}

/// What is certain to be wrong need not wait for the device links.
static Error verifyEarly(const SelectStep &Step, LinkContext &Link,
                         const Selection &Chosen,
                         const LinkManifest &Manifest) {
  Strings Problems = findIDCollisions(Chosen.Linked, Manifest, Link.Symbols,
                                      Link.Line.AllowsDuplicates);
  printWarnings(findUnservedArchitectures(Chosen.Links, Step.Archs));
  printWarnings(findMissingPtx(Chosen.Links));
  if (!Step.OnlyWarns)
    append_range(Problems,
                 verifyCoverage(Manifest, Chosen.Links, Link.Symbols));
  return reportProblems(std::move(Problems), Step.OnlyWarns);
}

static Error writeDeviceLinks(const SelectStep &Step, const Selection &Chosen,
                              LinkManifest &Manifest) {
  // Later jobs take a missing list to mean that the target is not needed.
  StringMap<std::string> Stems;
  for (const auto &[Target, Stem] : Step.Targets) {
    Stems[Target.str()] = Stem;
    std::ignore = sys::fs::remove(linkerListFile(Stem));
    std::ignore = sys::fs::remove(ptxListFile(Stem));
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

static Error writeDeviceRuntime(const SelectStep &Step, LinkContext &Link) {
  if (Step.RuntimeList.empty())
    return Error::success();
  Strings Paths;
  if (Link.Inputs.DeviceRuntime)
    if (Error E = writeFile(Paths.emplace_back(Step.Scratch + "-cudadevrt.o"),
                            Link.Inputs.DeviceRuntime->Bytes))
      return E;
  return writeResponseFile(Step.RuntimeList, Paths);
}

static Error writeHostInputs(const SelectStep &Step, LinkContext &Link,
                             const Selection &Chosen,
                             const LinkManifest &Manifest) {
  PatchedInputs Copies(Link.Line, Link.Inputs.FatObjects, Step.Scratch);
  for (size_t File : Step.PatchedInputs) {
    if (File >= Link.Line.Files.size())
      return createStringError("the link has no input number " + utostr(File));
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
  if (Step.HostList.empty())
    return Error::success();
  Expected<Strings> Added = writeForcedMembers(Chosen.Forced, Step.Scratch);
  if (!Added)
    return Added.takeError();
  // lld wraps only a name that something mentions.
  if (!Manifest.SharedSymbols.empty())
    for (StringRef Function : HipWrappedFunctions)
      append_values(*Added, ("--wrap=" + Function).str(),
                    ("--undefined=" + Function).str());
  return writeResponseFile(Step.HostList, *Added);
}

Error runStep(const SelectStep &Step) {
  Expected<LinkContext> Link = readLink(Step.HostLink, Step.Sources);
  if (!Link)
    return Link.takeError();
  // Bitcode gets its symbol table from its target.
  initializeTargets();
  Link->Inputs.Assembler = Step.Assembler;
  offerImagesFor(Link->Inputs, dictatedCudaArchitectures(Step.Archs));
  Expected<Selection> Chosen = selectMembers(*Link, Step.Archs, Step.Scratch);
  if (!Chosen)
    return Chosen.takeError();
  if (!Step.DeviceRuntime.empty())
    if (Error E = addDeviceRuntime(*Link, *Chosen, Step.DeviceRuntime))
      return E;
  if (Error E = editInputs(Step, *Link, *Chosen))
    return E;
  Expected<LinkManifest> Manifest = LinkManifest::of(*Link, Chosen->Linked);
  if (!Manifest)
    return Manifest.takeError();
  if (!Step.OnlyWarns)
    if (Error E = findOpenMPVariables(*Link, *Chosen, *Manifest)
                      .moveInto(Manifest->Variables))
      return E;
  if (Error E = verifyEarly(Step, *Link, *Chosen, *Manifest))
    return E;
  if (Step.IsDryRun)
    return Error::success();
  if (Error E = writeDeviceLinks(Step, *Chosen, *Manifest))
    return E;
  if (Error E = writeHostInputs(Step, *Link, *Chosen, *Manifest))
    return E;
  if (Error E = writeDeviceRuntime(Step, *Link))
    return E;
  return writeFile(Step.Manifest, Manifest->bytes());
}

Error runStep(const StubNamesStep &Step) {
  Expected<LinkContext> Link = readLink(Step.HostLink);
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
  return writeFile(Step.Output, Options);
}

} // namespace offload
