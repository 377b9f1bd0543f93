#include "driver/plan/Planner.h"
#include "driver/toolchain/Installation.h"
#include "wrapper/inputs/LinkLine.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace offload {

Expected<Commands> Planner::ask(ArrayRef<std::string> Args) {
  auto Clang =
      ClangDriver::create(Line.Program, Args, ClangDriver::Purpose::Query);
  if (!Clang)
    return Clang.takeError();
  Commands Answer = Files.adopt(**Clang);
  if (Answer.empty())
    return createStringError("Clang planned no job for " + Args.front());
  return Answer;
}

const std::string *Planner::unitOf(StringRef Path) const {
  std::optional<JobID> Producer = Jobs.producer(Path);
  return Producer ? &Jobs.nodes()[*Producer].Unit : nullptr;
}

void PlannedCode::addInNvccFormat(StringRef Code) {
  IsInNvccFormat = true;
  auto Target =
      DeviceTarget::native(object::OFK_Cuda, "sm_" + Code.split('_').second);
  if (none_of(Images,
              [&](const DeviceImage &Each) { return Each.Target == Target; }))
    Images.push_back({Target});
}

using CommandsBySource = MapVector<std::string, Commands, StringMap<unsigned>>;

/// Moves each command to the source that its input was made from.
static CommandsBySource groupBySource(MutableArrayRef<ClangCommand> All) {
  CommandsBySource Sources;
  StringMap<std::string> MadeFrom;
  for (ClangCommand &Each : All) {
    std::string Source = Each.Source;
    for (const std::string &Input : reverse(Each.Work.Inputs))
      if (MadeFrom.contains(Input))
        Source = MadeFrom[Input];
    for (const std::string &Output : Each.Work.Outputs)
      if (Output != "-")
        MadeFrom[Output] = Source;
    Sources[Source].push_back(std::move(Each));
  }
  return Sources;
}

/// The command that makes what the host pass of a CUDA source embeds.
static Commands::iterator cudaContainer(Commands &Passes) {
  if (Passes.back().OffloadKinds != object::OFK_Cuda ||
      Passes.back().onDevice())
    return Passes.end();
  return find_if(Passes, [](const ClangCommand &Each) {
    return Each.Work.Kind == JobKind::Bundle ||
           Each.Work.Kind == JobKind::Package;
  });
}

/// With -S or -emit-llvm, Clang stops CUDA's device passes early too, and then
/// embeds nothing that could run. This takes their commands from -c.
static Error finishDeviceCode(Planner &P, Strings Args,
                              CommandsBySource &Sources) {
  if (Sources.empty() || !P.Line.HasCudaSource ||
      !P.Line.Args.hasArg(opt::OPT_S, opt::OPT_emit_llvm))
    return Error::success();
  erase_if(Args, [](StringRef Arg) {
    return is_contained({"-S", "-emit-llvm", "-v"}, Arg);
  });
  Args.insert(Args.begin(), "-c");
  Expected<Commands> Answer = P.ask(Args);
  if (!Answer)
    return Answer.takeError();

  for (auto &[Source, Full] : groupBySource(*Answer)) {
    Commands &Passes = Sources[Source];
    auto Short = cudaContainer(Passes), Finished = cudaContainer(Full);
    if (Short == Passes.end() || Finished == Full.end())
      continue;
    std::string &Made = Finished->Work.Outputs.front();
    replace(Finished->Command, Made, Short->Work.Outputs.front());
    Made = Short->Work.Outputs.front();
    // The ID is a hash of the options, and must be the host pass's.
    for (const std::string &ID : Passes.front().valuesJoinedTo("-cuid="))
      setCompilationID(Full, ID);
    Passes.insert(Passes.erase(Passes.begin(), Short + 1), Full.begin(),
                  Finished + 1);
  }
  return Error::success();
}

/// Returns the number of sources.
static Expected<size_t> planClangsInputs(Planner &P, const ClangDriver &Clang) {
  Commands All = P.Files.adopt(Clang);
  auto Link = find_if(All, [](const ClangCommand &Each) {
    return Each.Work.Kind == JobKind::HostLink ||
           Each.Work.Kind == JobKind::Archive;
  });

  CommandsBySource Sources =
      groupBySource(MutableArrayRef(All).take_front(Link - All.begin()));
  if (Error E = finishDeviceCode(P, Clang.arguments(), Sources))
    return E;
  for (auto &[Source, Passes] : Sources)
    if (Error E = planSource(P, Source, std::move(Passes)))
      return E;

  if (Link != All.end()) {
    if (Error E = planLink(P, *Link))
      return E;
    for (ClangCommand &After : make_range(Link + 1, All.end())) {
      After.Work.Unit = P.Jobs.nodes().back().Unit;
      P.add(toJob(After));
    }
  }
  return Sources.size();
}

static void planArchive(Planner &P, const RequestedArchive &Archive,
                        ArrayRef<std::string> Objects) {
  Job Work{{.Kind = JobKind::Archive,
            .Unit = Archive.Output,
            .Inputs = Objects,
            .Outputs = {Archive.Output}}};
  // The archiver would add to a library that is there.
  Work.Args = {"/bin/rm", "-f", "--", Argument::output("", Archive.Output)};
  P.add(Work);
  Work.Args = {Archive.Command.begin(), Archive.Command.end()};
  Work.Args.push_back(Argument::output("", Archive.Output));
  for (const std::string &Object : Objects)
    Work.Args.push_back(Argument::input("", Object));
  Work.TakesResponseFile = true;
  P.add(std::move(Work));
}

/// As with nvcc, the program finds the toolkit's libraries.
static void planRun(Planner &P, const BuildRequest &Asked) {
  Job Work{{.Kind = JobKind::Run, .Unit = "run " + Asked.Run.front()},
           {.Args = {"/bin/sh", "-c",
                     "LD_LIBRARY_PATH=$0${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "
                     "exec \"$@\"",
                     P.Installed.cuda().LibraryDir}}};
  append_range(Work.Args, Asked.Run);
  if (Asked.Link)
    Work.Inputs = {Asked.Link->Output};
  P.add(std::move(Work));
}

Expected<Plan> makePlan(const BuildRequest &Asked, Sdks &Installed,
                        const ClangDriver *Clang) {
  Planner P{*Asked.Line, Installed, Workspace(*Asked.Line)};
  size_t Sources = 0;
  Strings Objects;
  if (Error E = Clang ? planClangsInputs(P, *Clang).moveInto(Sources)
                      : planRequestedInputs(P, Asked).moveInto(Objects))
    return E;
  if (Asked.Link)
    if (Error E = planLink(P, *Asked.Link, Objects))
      return E;
  if (Asked.Archive)
    planArchive(P, *Asked.Archive, Objects);
  if (!Asked.Run.empty())
    planRun(P, Asked);
  P.Jobs.Workspace = P.Files.folder();
  P.Jobs.KeepsOldOutputs = P.Line.Nvcc.has_value();
  return Plan{std::move(P.Jobs), Clang && !P.Offloads && Sources <= 1,
              std::move(P.FinalCheck)};
}

Expected<Plan> makeLinkPlan(const CommandLine &Line, Sdks &Installed,
                            Strings HostLink, StringRef HostTriple) {
  Expected<LinkLine> Parsed = LinkLine::parse(ArrayRef(HostLink).drop_front());
  if (!Parsed)
    return Parsed.takeError();
  Planner P{Line, Installed, Workspace(Line)};
  if (Error E = planLink(P, {.Work = {.Kind = JobKind::HostLink,
                                      .Target = {.Triple = HostTriple.str()},
                                      .Outputs = {Parsed->Output}},
                             .Command = std::move(HostLink),
                             .TakesResponseFile = true}))
    return E;
  P.Jobs.Workspace = P.Files.folder();
  return Plan{std::move(P.Jobs), /*IsPlain=*/false, std::move(P.FinalCheck)};
}

} // namespace offload
