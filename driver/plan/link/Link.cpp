// Plans a link: select, link each device image, verify, bundle, wrap, link the
// host, verify again, and sever.

#include "driver/plan/link/Conditions.h"
#include "driver/plan/link/FatBinary.h"
#include "driver/plan/link/LinkInputs.h"
#include "driver/plan/link/RuntimeLibraries.h"
#include "driver/toolchain/VendorTools.h"
#include "runtime-glue/Runtime.h"
#include "wrapper/edit/UnusedVariables.h"
#include "wrapper/select/DeviceInputs.h"
#include "wrapper/select/StandIns.h"
#include "wrapper/select/TargetChoice.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {
namespace {

class LinkPlanner {
public:
  LinkPlanner(Planner &P, ClangCommand Command)
      : P(P), Host(std::move(Command)), Link(Host.Work),
        Output(Link.Outputs.empty() ? "a.out" : Link.Outputs.front()) {}

  Error run();

private:
  void unwrap();
  Error planArchive();
  Error planOffloadLink();
  Expected<Strings> planSelect(std::vector<DeviceLinkRequest> &Requests);
  std::string planVerify(ArrayRef<LinkedImage> Images);
  std::string planWrap(ArrayRef<LinkedImage> Images,
                       const std::string &Verified);
  bool linkerIs(StringRef Name) const;
  void keepEntries();
  void planHostLink();
  Job checkingStep(StringRef Step, StringRef Stamp = "") const;
  Job tableCheck(StringRef Linked) const;
  Strings explainer(ArrayRef<std::string> Options) const;

  std::string file(const Twine &Name) {
    return P.Files.intermediate(Output, Name);
  }

  Planner &P;
  ClangCommand Host;
  Job &Link;
  std::string Output;
  /// Whether -r is to finish the device code, and not just gather it.
  bool Severs = false;
  LinkInputs Inputs;
  /// Empty if there is no relocatable device code.
  std::string Manifest;
};

} // namespace

/// Takes the host linker's command out of clang-linker-wrapper's.
void LinkPlanner::unwrap() {
  const llvm::opt::ArgList &Args = P.Line.Args;
  Severs |= Args.hasArg(opt::OPT_offload_link, opt::OPT_hip_link);
  if (!Host.runs("clang-linker-wrapper"))
    return;
  Severs = P.Offloads = true;
  Strings &Command = Link.Command;
  constexpr StringLiteral Linker = "--linker-path=";
  Command.erase(Command.begin(), find_if(Command, [&](StringRef Arg) {
                  return Arg.starts_with(Linker);
                }));
  Command[0].erase(0, Linker.size());
  if (Command.back().starts_with("--compression-level="))
    Command.pop_back();
  if (Args.hasArg(opt::OPT_v) && Command.back() == "--verbose")
    Command.pop_back();
  if (Command.back() == "--compress")
    Command.pop_back();
}

bool LinkPlanner::linkerIs(StringRef Name) const {
  SmallString<128> Linker;
  std::ignore = sys::fs::real_path(Link.Command[0], Linker);
  return sys::path::filename(Linker).contains(Name);
}

Job LinkPlanner::checkingStep(StringRef Step, StringRef Stamp) const {
  Job Work = stepJob(JobKind::Verify, Step, Output, Stamp);
  if (!Manifest.empty())
    Work.Command.push_back("--manifest=" + Manifest);
  if (P.Line.OnlyWarns)
    Work.Command.emplace_back("--warn");
  return Work;
}

Strings LinkPlanner::explainer(ArrayRef<std::string> Options) const {
  Strings Command = stepJob(JobKind::Other, "explain", "", "").Command;
  append_range(Command, Options);
  Command.emplace_back("--");
  append_range(Command, Link.Command);
  return Command;
}

/// Returns the host linker's arguments, with the files that the step writes.
Expected<Strings>
LinkPlanner::planSelect(std::vector<DeviceLinkRequest> &Requests) {
  // The step counts arguments and files in the command as it is now.
  Expected<LinkLine> Line =
      LinkLine::parse(ArrayRef(Link.Command).drop_front());
  if (!Line)
    return Line.takeError();
  std::string Scratch = file("host");
  Job Select = checkingStep("select");
  Select.Kind = JobKind::Select;
  Select.Inputs = Link.Inputs;
  Select.Outputs = {Manifest};
  Select.Command.push_back("--scratch=" + Scratch);
  for (const std::string &Arch : P.Line.Archs)
    Select.Command.push_back("--arch=" + Arch);
  if (P.Line.DropsUnused)
    Select.Command.emplace_back("--drop-unused");
  bool SplitsTable = linkerIs("mold") && none_of(Line->Args, [](StringRef Arg) {
                       return is_contained({"-pie", "-shared", "-r"}, Arg);
                     });
  if (SplitsTable)
    Select.Command.emplace_back("--writable-table");

  std::vector<const Carrier *> Carriers;
  StandIns Copies(*Line, Inputs.Found.Carriers, Scratch);
  Strings Sources;
  for (const Carrier &Object : Inputs.Found.Carriers) {
    Carriers.push_back(&Object);
    if (!Object.Source.empty())
      Sources.push_back("--source=" + utostr(Object.File) + "," +
                        Object.Source);
    if (Object.Rewritten || (SplitsTable && Object.HasReadOnlyTable) ||
        (P.Line.DropsUnused && mayHaveUnusedVariables(Object)))
      Copies.add(Object.File);
  }
  append_range(Select.Command, Sources);
  Sources.push_back("--manifest=" + Manifest);
  for (size_t File : Copies.files())
    Select.Command.push_back("--stand-in=" + utostr(File));
  Strings Forced;
  std::optional<size_t> Place = forcedMembersPlace(Inputs.Found.Carriers);
  if (Place || any_of(Carriers, std::mem_fn(&Carrier::RegistersItself))) {
    Select.Outputs.push_back(file("host.rsp"));
    Select.Command.push_back("--host-list=" + Select.Outputs.back());
    Forced = {"@" + Select.Outputs.back()};
  }

  for (const auto &[Target, Certain] :
       possibleTargets(Carriers, P.Line.Archs)) {
    if (!Certain && !canLink(Target))
      continue;
    std::string Name = Target.Kind == object::OFK_OpenMP && !Target.isGeneric()
                           ? Target.Triple + "-" + Target.Arch
                           : Target.label().str();
    std::string Stem =
        file(object::getOffloadKindName(Target.Kind) + "-" + Name);
    Select.Command.push_back("--target=" + Target.str() + "," + Stem);
    Select.Outputs.push_back(linkerListFile(Stem));
    Requests.push_back({.Unit = Output,
                        .Target = Target,
                        .Stem = Stem,
                        .Optional = !Certain,
                        .HasBitcode = Inputs.hasBitcodeFor(Target),
                        .HostLibraries = Inputs.libraries(),
                        .Manifest = Manifest,
                        .Explainer = explainer(Sources)});
  }
  Select.Command.emplace_back("--");
  append_range(Select.Command, Link.Command);
  P.Jobs.add(std::move(Select));
  return Copies.arguments(Forced, Place.value_or(0));
}

/// Returns a file that is there once the images have passed.
std::string LinkPlanner::planVerify(ArrayRef<LinkedImage> Images) {
  std::string Stamp = file("verified");
  Job Verify = checkingStep("verify", Stamp);
  Verify.Inputs = {Manifest};
  for (const auto &[Target, Path, Conditions] : Images) {
    addConditions(Verify, Conditions);
    addImage(Verify, Target, Path);
  }
  Verify.Command.emplace_back("--");
  append_range(Verify.Command, Link.Command);
  P.Jobs.add(applyConditions(std::move(Verify), /*Always=*/true));
  return Stamp;
}

std::string LinkPlanner::planWrap(ArrayRef<LinkedImage> Images,
                                  const std::string &Verified) {
  std::vector<LinkedImage> Wrapped;
  for (const Runtime &Each : runtimes()) {
    std::vector<LinkedImage> Ours;
    copy_if(Images, std::back_inserter(Ours), [&](const LinkedImage &Image) {
      return Image.Target.Kind == Each.Kind;
    });
    if (Each.Kind == object::OFK_OpenMP || Ours.empty()) {
      append_range(Wrapped, Ours);
      continue;
    }
    LinkedImage Fat{{Each.Kind, Ours.front().Target.Triple, "generic"},
                    file(Each.Name.lower() + ".fatbin")};
    for (const LinkedImage &Image : Ours)
      append_range(Fat.Conditions, Image.Conditions);
    if (Fat.Conditions.size() < Ours.size())
      Fat.Conditions.clear();
    planFatBinary(P, Output, Ours, Fat.Path);
    Wrapped.push_back(Fat);
  }

  std::string Object = file("wrapper.o");
  Job Wrap = stepJob(JobKind::Wrap, "wrap", Output, Object);
  Wrap.Inputs = {Verified};
  append_values(Wrap.Command, "--host=" + Host.Target.Triple,
                "--manifest=" + Manifest);
  if (Inputs.Line.Relocatable)
    Wrap.Command.emplace_back("--relocatable");
  for (const auto &[Target, Path, Conditions] : Wrapped) {
    addConditions(Wrap, Conditions);
    addImage(Wrap, Target, Path);
  }
  P.Jobs.add(applyConditions(std::move(Wrap), /*Always=*/true));
  return Object;
}

/// Nothing refers to an entry but the table's bounds. Under --gc-sections that
/// is enough for every linker except lld, and GNU ld when told otherwise.
void LinkPlanner::keepEntries() {
  if (Triple(Host.Target.Triple).isOSBinFormatELF() &&
      (linkerIs("lld") || any_of(Link.Command, [](StringRef Arg) {
         return Arg == "start-stop-gc" || Arg == "-zstart-stop-gc";
       })))
    append_values(Link.Command, "-z", "nostart-stop-gc");
}

Job LinkPlanner::tableCheck(StringRef Linked) const {
  Job Check = checkingStep("verify-table");
  append_values(Check.Command, ("--linked=" + Linked).str(),
                "--name=" + Output);
  if (Inputs.hasNvccCode()) {
    Check.Command.emplace_back("--");
    append_range(Check.Command, Link.Command);
  }
  Check.Inputs = Check.Outputs = Link.Outputs;
  return Check;
}

void LinkPlanner::planHostLink() {
  keepEntries();
  std::string Linked = Inputs.Line.Output;
  if (Inputs.Line.Relocatable) {
    Linked = file("unsevered.o");
    for (auto At = Link.Command.begin(); At + 1 != Link.Command.end(); ++At)
      if (*At == "-o")
        At[1] = Linked;
    Link.Outputs = {Linked};
    // Nothing says yet which functions are needed. The final link collects.
    if (any_of(Link.Command,
               [](StringRef Arg) { return Arg.ltrim('-') == "gc-sections"; }))
      Link.Command.emplace_back("--no-gc-sections");
  }
  Link.Explainer = explainer({});
  P.Jobs.add(Link);
  P.Jobs.add(tableCheck(Linked));
  if (!Inputs.Line.Relocatable)
    return;
  Job Sever = stepJob(JobKind::Sever, "sever", Output, Output);
  Sever.Command.push_back("--input=" + Linked);
  Sever.Inputs = {Linked};
  P.Jobs.add(std::move(Sever));
}

Error LinkPlanner::planOffloadLink() {
  if (P.Line.Args.hasFlag(opt::OPT_fopenmp_target_jit,
                          opt::OPT_fno_openmp_target_jit, false))
    return createStringError("-fopenmp-target-jit is not supported");
  P.Offloads = true;
  Manifest = file("manifest");
  std::vector<DeviceLinkRequest> Requests;
  Expected<Strings> Args = planSelect(Requests);
  if (!Args)
    return Args.takeError();
  std::vector<LinkedImage> Images;
  for (const DeviceLinkRequest &Request : Requests)
    if (Error E = planDeviceLink(P, Request).moveInto(Images.emplace_back()))
      return E;
  std::string Wrapper = planWrap(Images, planVerify(Images));

  // It goes ahead of the libraries that it calls.
  auto Named = find(*Args, "-o");
  Args->insert(Args->end() - Named >= 2 ? Named + 2 : Args->begin(), Wrapper);
  Link.Inputs.push_back(Wrapper);
  Link.Command.resize(1);
  append_range(Link.Command, *Args);
  planHostLink();
  return Error::success();
}

/// --emit-static-lib: the inputs are severed into one object, and that is
/// archived.
Error LinkPlanner::planArchive() {
  std::string Severed = file(sys::path::stem(Output) + ".o");
  Strings Query = {"--target=" + Host.Target.Triple, "-r", "-o", Severed};
  for (const llvm::opt::Arg *Option :
       P.Line.Args.filtered(opt::OPT_fuse_ld_EQ, opt::OPT_ld_path_EQ,
                            opt::OPT_B, opt::OPT_flto_EQ))
    append_range(Query, P.Line.words(*Option));
  append_range(Query, Link.Inputs);
  for (const llvm::opt::Arg *Option :
       P.Line.Args.filtered(opt::OPT_L, opt::OPT_l))
    append_range(Query, P.Line.words(*Option));
  Expected<Commands> Answer = P.ask(Query);
  if (!Answer)
    return Answer.takeError();
  LinkPlanner Partial(P, Answer->back());
  Partial.Severs = true;
  if (Error E = Partial.run())
    return E;

  erase_if(Link.Command, [&](const std::string &Arg) {
    return is_contained(Link.Inputs, Arg);
  });
  Link.Command.push_back(Severed);
  Link.Inputs = {Severed};
  P.Jobs.add(Link);
  return Error::success();
}

Error LinkPlanner::run() {
  Link.Unit = Output;
  unwrap();
  if (Host.Target.isAMDGPU())
    if (Error E = checkNoEntryPoint(Link.Command))
      return E;
  planAmdgpuObjects(P, Host);
  if (Error E = LinkInputs::survey(P, Link).moveInto(Inputs))
    return E;
  addRuntimeLibraries(P, Link, Inputs.Line);
  P.Offloads |= !P.Runtimes.empty() || Inputs.hasNvccCode();

  bool Gathers = Inputs.Line.Relocatable && !Severs;
  if (!Inputs.Found.Carriers.empty() && !Gathers)
    return Link.Kind == JobKind::Archive ? planArchive() : planOffloadLink();

  if (Link.Kind == JobKind::HostLink && !Gathers) {
    if (Inputs.Found.HasLooseTable)
      keepEntries();
    Link.Explainer = explainer({});
    // The linker may find objects that we did not.
    P.FinalCheck = tableCheck(Inputs.Line.Output).Command;
  }
  P.Jobs.add(Link);
  return Error::success();
}

Error planLink(Planner &P, ClangCommand Link) {
  return LinkPlanner(P, std::move(Link)).run();
}

} // namespace offload
