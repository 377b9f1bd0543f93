// The driver, under each of its names: parse, plan, then run or print.

#include "driver/cache/Settings.h"
#include "driver/dialects/Dialect.h"
#include "driver/doctor/Doctor.h"
#include "driver/exec/Executor.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/targets/nvidia/BackendRepairs.h"
#include "driver/graph/Print.h"
#include "driver/options/OwnOptions.h"
#include "driver/options/WrapperLine.h"
#include "driver/plan/Planner.h"
#include "driver/reuse/CommandRecorder.h"
#include "driver/reuse/Reuse.h"
#include "driver/reuse/preamble/Pool.h"
#include "driver/steps/OwnJobs.h"
#include "driver/summary/Summary.h"
#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/OpenMPRuntime.h"
#include "driver/toolchain/PassSettings.h"
#include "driver/toolchain/sdks/StandIn.h"
#include "support/Targets.h"
#include "support/files/Arguments.h"
#include "support/files/FileBytes.h"
#include "support/process/Fork.h"
#include "support/process/Program.h"
#include "support/process/SignalWatch.h"
#include "llvm/Support/ManagedStatic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace offload;

static void printPlan(const Graph &Jobs, PlanFormat Format) {
  if (Format == PlanFormat::Script)
    printScript(errs(), Jobs);
  else if (Format == PlanFormat::DryRun)
    printScript(errs(), Jobs, NvccPrompt);
  else if (Format == PlanFormat::Json)
    printJson(outs(), Jobs);
  else
    printDot(outs(), Jobs);
}

/// A command with nothing for us to add runs just as under clang.
static int runPlain(ClangDriver &Clang, JobSlots &Slots) {
  Slots.tryAcquire(); // Only so that other drivers can count us.
  sys::SetOneShotPipeSignalFunction(sys::DefaultOneShotPipeSignalHandler);
  return Clang.run([](ArrayRef<const char *> Args) {
    return runFrontend(Strings(Args.begin(), Args.end()), [](StringRef) {});
  });
}

static Expected<int> manageCache(const CommandLine &Line) {
  Expected<std::optional<Store>> Cache = usersStore();
  if (!Cache)
    return Cache.takeError();
  if (!*Cache)
    return createStringError(NoCacheFolder);
  if (Line.Summarizes)
    printSummary(outs(), latestActivity(**Cache, currentFolder()),
                 currentFolder());
  if (Line.ClearsCache) {
    for (const PreambleReport &Each : livePreambles(**Cache))
      endPreamble(Each.Address);
    if (Error E = (*Cache)->clear())
      return E;
  }
  if (Line.ShowsCache) {
    std::vector<uint64_t> Sizes;
    for (const PreambleReport &Each : livePreambles(**Cache))
      Sizes.push_back(Each.Bytes);
    printStatistics(outs(), **Cache, Sizes);
  }
  return 0;
}

static Expected<int> runJobs(const CommandLine &Line, Graph &Jobs,
                             JobSlots &Slots, Timeline &Times, LogRequest Log,
                             CommandRecorder *Whole) {
  // -save-temps asks to see each stage's work.
  bool MayReuse = !Line.Args.hasArg(clang::options::OPT_save_temps_EQ);
  Shortcuts Allowed = MayReuse ? Line.Allowed : Shortcuts{false, false, false};
  Reuse Runner{
      Jobs,          nullptr,
      Allowed.Cache, Allowed.Preamble,
      Allowed.Parse, MayReuse ? "the cache is off" : "-save-temps is given"};
  Runner.Splits = Allowed.Split;
  Runner.Checks = Allowed.Check;
  Expected<bool> IsOn = cacheIsOn();
  if (!IsOn)
    return IsOn.takeError();
  Expected<std::optional<Store>> Cache = usersStore();
  if (!Cache)
    return Cache.takeError();
  if (!*Cache)
    Runner.NoCache = NoCacheFolder;
  else if (*IsOn && (Allowed.Cache || Allowed.Preamble))
    Runner.Cache = &**Cache;
  if (Runner.Cache && Allowed.Cache &&
      any_of(Jobs.nodes(),
             [](const JobOutline &Each) { return !Each.Arch.empty(); }))
    if (Error E = addSharedCache(**Cache))
      return E;
  if (Error E = preambleLimits().moveInto(Runner.Limits))
    return E;
  std::optional<Launcher> Cluster;
  if (!Line.Launcher.empty() && MayReuse) {
    if (!canRun(Line.Launcher[0]))
      return createStringError("cannot find the program '" + Line.Launcher[0] +
                               "', which --offload-launcher names");
    Runner.Cluster = &Cluster.emplace(Line.Launcher, Jobs.Workspace);
  }
  // What a tool leaves behind when it dies then goes with our own files.
  if (Line.Launcher.empty() && sys::path::is_absolute(Jobs.Workspace) &&
      none_of(Jobs.nodes(),
              [](const JobOutline &Each) { return Each.Kind == JobKind::Run; }))
    ::setenv("TMPDIR", Jobs.Workspace.c_str(), /*overwrite=*/1);
  Reporter Messages{Line.Program,
                    Line.Args.hasArg(clang::options::OPT_v),
                    Line.Explains,
                    {std::move(Log.Commands), std::move(Log.Usage)}};
  if (Line.Nvcc && Line.Nvcc->IsVerbose)
    Messages.Prompt = NvccPrompt;
  // What these print or check is of this very run.
  if (!Runner.Cache || !Allowed.Cache || Allowed.Check || Messages.Verbose ||
      Messages.Explains || !Messages.Prompt.empty() || !Line.TraceFile.empty())
    Whole = nullptr;
  Runner.RecordsCommand = Whole != nullptr;
  if (Runner.Cache)
    Messages.Listener = [&](ArrayRef<FinishedJob> Unit) {
      recordActivity(*Runner.Cache, Unit, Jobs.Workspace);
      if (Whole)
        Whole->add(Unit, Jobs.Workspace);
    };
  Expected<int> Status = runGraph(Jobs, Runner, Slots, Messages, Times);
  if (Whole && Status && *Status == 0)
    Whole->keep(*Runner.Cache);
  return Status;
}

static Expected<int> checked(const Plan &Planned, Expected<int> Status) {
  if (!Status || *Status != 0 || Planned.FinalCheck.empty())
    return Status;
  return runOwnJob(Planned.FinalCheck);
}

static Expected<int> runOrPrint(const CommandLine &Line, Plan &Planned,
                                JobSlots &Slots, Timeline &Times,
                                LogRequest Log = {},
                                CommandRecorder *Whole = nullptr) {
  if (Line.Print != PlanFormat::None) {
    printPlan(Planned.Jobs, Line.Print);
    return 0;
  }
  if (Line.Jobs)
    Slots.setLimit(*Line.Jobs);
  Expected<int> Status =
      checked(Planned,
              runJobs(Line, Planned.Jobs, Slots, Times, std::move(Log), Whole));
  if (Status && !Line.TraceFile.empty())
    if (Error E = writeFile(Line.TraceFile, Times.toJson(Planned.Jobs)))
      return E;
  return Status;
}

static Expected<int> wrapLinker(ArrayRef<std::string> Command) {
  JobSlots Slots;
  Timeline Times;
  Expected<WrapperLine> Given = WrapperLine::parse(Command);
  if (!Given)
    return Given.takeError();
  if (Given->WantsHelp) {
    outs() << WrapperHelp;
    return 0;
  }
  auto Line = CommandLine::parse(pointersTo(Given->Driver));
  if (!Line)
    return Line.takeError();
  Sdks Installed(**Line);
  initializeTargets();
  Expected<Plan> Planned =
      makeLinkPlan(**Line, Installed, Given->HostLink, Given->HostTriple);
  if (!Planned)
    return Planned.takeError();
  return runOrPrint(**Line, *Planned, Slots, Times);
}

/// For a request whose inputs, if it has any, are on Clang's command line.
static Expected<int> driveClang(const BuildRequest &Asked, Sdks &Installed,
                                JobSlots &Slots, Timeline &Times) {
  const CommandLine &Line = *Asked.Line;
  if (Line.Args.hasArg(clang::options::OPT_help))
    printOwnOptions(outs());
  Expected<Strings> Args = clangArguments(Line, Installed);
  if (!Args)
    return Args.takeError();
  // Clang reserves its temporary names with files, which a signal would leave.
  std::optional<SignalWatch> Signals(std::in_place);
  auto Clang =
      ClangDriver::create(Line.Program, *Args, ClangDriver::Purpose::User);
  if (!Clang)
    return Clang.takeError();
  if ((*Clang)->temporaryFiles().empty())
    Signals.reset();
  // Tools take the first line, and the first version, for Clang's.
  if (Line.Args.hasArg(clang::options::OPT__version))
    outs() << "offload-clang " OFFLOAD_VERSION "\n";
  Expected<Plan> Planned = makePlan(Asked, Installed, Clang->get());
  if (Line.Args.hasArg(clang::options::OPT_v))
    Installed.explain(errs());
  if (!Planned)
    return Planned.takeError();
  if (Signals && Signals->interrupted())
    return 1;

  if (Planned->IsPlain && Line.Print == PlanFormat::None &&
      Line.TraceFile.empty() && !Line.Explains) {
    Signals.reset();
    return checked(*Planned, runPlain(**Clang, Slots));
  }
  if (Planned->IsPlain && Line.Print == PlanFormat::Script) {
    (*Clang)->print();
    return 0;
  }
  LogRequest Log = (*Clang)->logRequest();
  Clang->reset();
  Planned->Jobs.compact();
  Signals.reset();
  return runOrPrint(Line, *Planned, Slots, Times, std::move(Log));
}

/// \p Whole is null unless it is nvcc's request.
static Expected<int> drive(const BuildRequest &Asked, JobSlots &Slots,
                           CommandRecorder *Whole) {
  Timeline Times;
  const CommandLine &Line = *Asked.Line;
  if (Line.ShowsCache || Line.ClearsCache || Line.Summarizes)
    return manageCache(Line);
  if (Line.WantsDoctor)
    return runDoctor(Line);
  initializeTargets();
  Sdks Installed(Line);
  if (!Line.LlvmSource.empty() || !Line.StandInFolder.empty()) {
    if (Error E = Line.LlvmSource.empty()
                      ? installStandIn(Installed.cuda(), Line.StandInFolder)
                      : buildOpenMPRuntime(
                            Line.LlvmSource,
                            Line.Args.getLastArgValue(clang::options::OPT_o)))
      return E;
    return 0;
  }
  if (Line.ListsSdks) {
    Installed.printJson(outs());
    return 0;
  }
  if (!Line.Nvcc)
    return driveClang(Asked, Installed, Slots, Times);

  std::optional<SignalWatch> Signals(std::in_place);
  Expected<Plan> Planned = makePlan(Asked, Installed, /*Clang=*/nullptr);
  if (!Planned)
    return Planned.takeError();
  if (Signals->interrupted())
    return 1;
  if (Whole && (!Whole->endPlanning() || !Planned->FinalCheck.empty()))
    Whole = nullptr;
  Planned->Jobs.compact();
  Signals.reset();
  return runOrPrint(Line, *Planned, Slots, Times, {}, Whole);
}

static Expected<int> dispatch(ArrayRef<const char *> Argv) {
  Strings Command(Argv.begin(), Argv.end());
  if (isOwnJob(Command)) {
    if (Command[1] == "-cc1")
      if (Error E = expandResponseFiles(Command).moveInto(Command))
        return E;
    if (!is_contained(Command, NvccSetting))
      return runOwnJob(Command);
    // Such a pass may take its messages back.
    Captured Said = captureFork([&] { return runOwnJob(Command); });
    outs() << Said.Out;
    errs() << Said.Err;
    leaveLike(Said);
  }
  if (Command.size() > 1 && Command[1].starts_with("-cc1")) {
    Command[0] = clangPath();
    return execute(Command);
  }
  if (Command[0].ends_with("linker-wrapper"))
    return wrapLinker(Command);
  JobSlots Slots;
  std::optional<CommandRecorder> Whole;
  if (Command[0].ends_with("nvcc"))
    Whole.emplace(Command);
  Expected<std::optional<BuildRequest>> Asked = readRequest(Command);
  if (!Asked)
    return Asked.takeError();
  return *Asked ? drive(**Asked, Slots, Whole ? &*Whole : nullptr) : 0;
}

int main(int Argc, const char **Argv) {
  llvm_shutdown_obj Shutdown;
  if (sys::Process::FixupStandardFileDescriptors())
    return 1;
  // If we inherit it as ignored, the kernel discards our children's statuses.
  std::signal(SIGCHLD, SIG_DFL);
  registerBackendRepairs();
  Expected<int> Status = dispatch({Argv, Argv + Argc});
  if (Status)
    return *Status;
  handleAllErrors(
      Status.takeError(), [](const AlreadyReported &) {},
      [&](const ErrorInfoBase &Problem) {
        WithColor::error(errs(), sys::path::filename(Argv[0]))
            << Problem.message() << '\n';
      });
  return 1;
}
