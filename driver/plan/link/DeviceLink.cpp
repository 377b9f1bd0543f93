#include "driver/plan/link/DeviceLink.h"
#include "driver/plan/targets/TargetPlanner.h"
#include "driver/toolchain/OpenMPRuntime.h"
#include "driver/toolchain/VendorTools.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

DeviceLinkPlanner::DeviceLinkPlanner(Planner &P,
                                     const DeviceLinkRequest &Request)
    : P(P), Request(Request), Target(Request.Target), Options(P.Line, Target),
      List(linkerListFile(Request.Stem)),
      Output((Request.Stem + Target.rules()->Traits.ImageExtension).str()) {
  if (Request.Optional)
    Conditions = {List};
}

Job DeviceLinkPlanner::job(JobKind Kind, ArrayRef<std::string> Command,
                           const std::string &Made) const {
  return {{.Kind = Kind,
           .Unit = Request.Unit,
           .Arch = Target.label().str(),
           .Target = Target,
           .Inputs = {Request.Input.empty() ? List : Request.Input},
           .Outputs = {Made}},
          {.Args = {Command.begin(), Command.end()},
           .Explainer = Request.Explainer}};
}

Expected<ClangCommand> DeviceLinkPlanner::askForLinkLine(Strings Args) const {
  append_range(Args, Options.render({opt::OPT_O_Group, opt::OPT_R_Group,
                                     opt::OPT_flto_partitions_EQ,
                                     opt::OPT_fsave_optimization_record_EQ,
                                     opt::OPT_fsave_optimization_record,
                                     opt::OPT_foptimization_record_passes_EQ,
                                     opt::OPT_fpass_plugin_EQ}));
  // -fopenmp-targets=x86_64 names no system, but the plugin runs on this one.
  Triple Device(Target.Triple);
  if (!Device.isGPU() && Device.isOSUnknown())
    Device = Triple(Device.getArchName(), "unknown", "linux", "gnu");
  append_values(Args, "--no-default-config", "--target=" + Device.str(),
                SomeInput.str());
  Expected<Commands> Answer = P.ask(Args);
  if (!Answer)
    return Answer.takeError();
  return std::move(Answer->back());
}

Expected<Strings> DeviceLinkPlanner::deviceRuntime() const {
  if (Target.Kind != object::OFK_OpenMP || !P.Line.usesDeviceLibraries())
    return Strings();
  Strings Args = Options.linkerArgs();
  for (const std::string &Folder : Options.values({opt::OPT_L}))
    Args.push_back("-L" + Folder);
  Expected<LinkLine> Search = LinkLine::parse(Args);
  if (!Search)
    return Search.takeError();
  if (std::string Path = findOpenMPRuntime(Target.Triple, Search->SearchPaths);
      !Path.empty())
    return Strings{Path};
  if (Request.Optional)
    return Strings();
  return createStringError("cannot find OpenMP's device runtime for " +
                           Target.Triple + "; " + openMPRuntimeCure());
}

LinkedImage ptxImage(const DeviceLinkRequest &Request) {
  DeviceTarget Virtual = Request.Target;
  Virtual.Arch.replace(0, StringRef("sm").size(), "compute");
  return {Virtual, Request.Stem + ".ptx", {ptxListFile(Request.Stem)}};
}

bool canLink(const DeviceTarget &Target) {
  return TargetPlanner::of(Target) && Target.rules()->canLink(Target);
}

Expected<LinkedImage> planDeviceLink(Planner &P,
                                     const DeviceLinkRequest &Request) {
  if (!canLink(Request.Target))
    return createStringError("cannot link device code for " +
                             Request.Target.label());
  DeviceLinkPlanner Link(P, Request);
  if (Error E = checkNoEntryPoint(Link.Options.linkerArgs()))
    return E;
  if (Error E = TargetPlanner::of(Request.Target)->planLink(Link))
    return E;
  return LinkedImage{Request.Target, Link.Output, Link.Conditions};
}

} // namespace offload
