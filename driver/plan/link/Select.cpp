#include "driver/plan/link/Select.h"
#include "driver/plan/link/HostDriver.h"
#include "driver/toolchain/VendorTools.h"
#include "wrapper/edit/UnusedVariables.h"
#include "wrapper/select/DeviceInputs.h"
#include "wrapper/select/PatchedInputs.h"
#include "wrapper/select/TargetChoice.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

bool linkerIs(const ClangCommand &Host, StringRef Name) {
  SmallString<128> Linker;
  std::ignore = sys::fs::real_path(Host.Command[0], Linker);
  return sys::path::filename(Linker).contains(Name);
}

namespace {

class SelectPlanner {
public:
  SelectPlanner(Planner &P, const ClangCommand &Host, const LinkInputs &Inputs,
                StringRef Output)
      : P(P), Host(Host), Inputs(Inputs), Objects(Inputs.Found.FatObjects),
        Output(Output) {}

  Expected<PlannedSelection> run(bool HasDriver);

private:
  void describeRequest(const LinkLine &Line);
  bool needsPatch(const FatObject &Object) const;
  Strings planHostInputs(const LinkLine &Line, bool HasDriver);
  void planToolkitFiles();
  std::vector<DeviceLinkRequest> planTargets();
  std::string file(const Twine &Name) {
    return P.Files.intermediate(Output, Name);
  }

  Planner &P;
  const ClangCommand &Host;
  const LinkInputs &Inputs;
  ArrayRef<FatObject> Objects;
  StringRef Output;
  SelectStep Step;
};

} // namespace

void SelectPlanner::describeRequest(const LinkLine &Line) {
  Step.Manifest = file("manifest");
  Step.Scratch = file("host");
  Step.OnlyWarns = P.Line.OnlyWarns;
  Step.Archs = requestedArchitectures(P.Line);
  Step.DropsUnused = P.Line.DropsUnused;
  Step.NeedsWritableTable =
      linkerIs(Host, "mold") && none_of(Line.Args, [](StringRef Arg) {
        return is_contained({"-pie", "-shared", "-r"}, Arg);
      });
  for (const FatObject &Object : Objects)
    if (!Object.Source.empty())
      Step.Sources.push_back({Object.File, Object.Source});
  Step.HostLink = Host.Command;
}

bool SelectPlanner::needsPatch(const FatObject &Object) const {
  return Object.Rewritten || !Object.SeveredNamesakes.empty() ||
         (Step.NeedsWritableTable && Object.HasReadOnlyTable) ||
         (Step.DropsUnused && mayHaveUnusedVariables(Object));
}

/// Returns the host linker's arguments.
Strings SelectPlanner::planHostInputs(const LinkLine &Line, bool HasDriver) {
  PatchedInputs Copies(Line, Objects, Step.Scratch);
  for (const FatObject &Object : Objects)
    if (needsPatch(Object))
      Copies.add(Object.File);
  append_range(Step.PatchedInputs, Copies.files());

  Strings Forced;
  std::optional<size_t> Place = forcedMembersPlace(Objects);
  if (Place || any_of(Objects, std::mem_fn(&FatObject::RegistersItself))) {
    Step.HostList = file("host.rsp");
    Forced = {"@" + Step.HostList};
  }
  if (!HasDriver)
    return Copies.arguments(Forced, Place.value_or(0));
  Strings Args = Copies.arguments();
  Args.insert(startOfInputs(Args), Forced.begin(), Forced.end());
  return Args;
}

/// If the user gives it to nvlink, it is linked as with Clang.
static bool maySupplyDeviceRuntime(const CommandLine &Line,
                                   ArrayRef<FatObject> Objects) {
  return (!Line.Nvcc || Line.Nvcc->LinksDeviceRuntime) &&
         any_of(Objects,
                [](const FatObject &Each) {
                  return Each.has(object::OFK_Cuda);
                }) &&
         none_of(DeviceOptions(Line, DeviceTarget::native(object::OFK_Cuda))
                     .linkerArgs(),
                 [](StringRef Arg) {
                   return Arg == "-lcudadevrt" ||
                          Arg.ends_with("libcudadevrt.a");
                 });
}

void SelectPlanner::planToolkitFiles() {
  if (any_of(Objects,
             [](const FatObject &Each) { return !Each.NvccModules.empty(); }))
    Step.Assembler = cudaTool(P.Installed.cuda(), "ptxas");
  if (maySupplyDeviceRuntime(P.Line, Objects)) {
    Step.RuntimeList = file("cudadevrt.rsp");
    Step.DeviceRuntime = P.Installed.cuda().LibraryDir + "/libcudadevrt.a";
  }
}

std::vector<DeviceLinkRequest> SelectPlanner::planTargets() {
  Strings Explainer =
      stepCommand(ExplainStep{Step.Sources, Step.Manifest, Host.Command});
  std::vector<DeviceLinkRequest> Links;
  for (const auto &[Target, Certain] :
       possibleTargets(to_vector(make_pointer_range(Objects)), Step.Archs)) {
    if (!Certain && !canLink(Target))
      continue;
    std::string Name = Target.Kind == object::OFK_OpenMP && !Target.isGeneric()
                           ? Target.Triple + "-" + Target.Arch
                           : Target.label().str();
    std::string Stem =
        file(object::getOffloadKindName(Target.Kind) + "-" + Name);
    Step.Targets.push_back({Target, Stem});
    Links.push_back({.Unit = Output.str(),
                     .Target = Target,
                     .Stem = Stem,
                     .Optional = !Certain,
                     .HasBitcode = Inputs.hasBitcodeFor(Target),
                     .MayMakePtx = Inputs.wantsPtxFor(Target) &&
                                   Inputs.hasBitcodeFor(Target),
                     .HostLibraries = Inputs.libraries(),
                     .Manifest = Step.Manifest,
                     .Explainer = Explainer});
  }
  return Links;
}

Expected<PlannedSelection> SelectPlanner::run(bool HasDriver) {
  // The step counts arguments and files in the command as it is now.
  Expected<LinkLine> Line =
      LinkLine::parse(ArrayRef(Host.Command).drop_front());
  if (!Line)
    return Line.takeError();
  describeRequest(*Line);
  Strings HostArguments = planHostInputs(*Line, HasDriver);
  planToolkitFiles();
  std::vector<DeviceLinkRequest> Links = planTargets();

  Job Select = stepJob(JobKind::Select, Output, Step);
  Select.Inputs = Host.Work.Inputs;
  for (const DeviceLinkRequest &Each : Links) {
    Select.Outputs.push_back(linkerListFile(Each.Stem));
    if (Each.MayMakePtx)
      Select.Outputs.push_back(ptxListFile(Each.Stem));
  }
  P.add(std::move(Select));
  return PlannedSelection{Step.Manifest, Step.RuntimeList, std::move(Links),
                          std::move(HostArguments)};
}

Expected<PlannedSelection> planSelect(Planner &P, const ClangCommand &Host,
                                      const LinkInputs &Inputs,
                                      StringRef Output, bool HasDriver) {
  return SelectPlanner(P, Host, Inputs, Output).run(HasDriver);
}

} // namespace offload
