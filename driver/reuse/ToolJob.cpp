// Runs one of the vendors' tools as an action. What these read cannot be
// watched, so a result is kept only if the planner understands the command in
// full, and its inputs are proved to lead to no other file.

#include "driver/action/ActionCache.h"
#include "driver/action/LocalRunner.h"
#include "driver/cache/DependencyManifest.h"
#include "driver/graph/TemporaryPaths.h"
#include "driver/reuse/Reuse.h"
#include "driver/reuse/ThreadedAssembler.h"
#include "driver/steps/OwnJobs.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/ToolOptions.h"
#include "support/files/Arguments.h"
#include "support/process/Program.h"
#include "wrapper/compile/SelfContained.h"
#include "wrapper/select/Manifest.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

namespace {

/// What a tool's key was made of when it last ran.
struct LastRun {
  Strings Arguments;
  std::vector<ActionInput> Inputs;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(LastRun &R) { return std::tie(R.Arguments, R.Inputs); }
};

class ToolJob {
public:
  explicit ToolJob(const Run &Job);

  int runCached();
  std::optional<ActionResult> find();
  void runAfresh() { conclude(Remote.run(Work)); }

private:
  Attempt<> makeKey();
  Attempt<> addInputs();
  Attempt<> addFile(const Argument &File);
  Attempt<> addProgram(StringRef Name);
  Attempt<> addSources();
  void add(StringRef Path, const Digest &Content) {
    Work.Inputs.push_back({portable(Job.workspace(), Path), Content});
  }
  Attempt<> proveKeyComplete() const;
  std::string whatChanged(const std::optional<LastRun> &Last) const;
  /// Ends the process if the tool has failed.
  void conclude(ActionResults Results);

  const Run &Job;
  Action Work;
  /// The paths of the inputs that hold code.
  Strings Code;
  LocalRunner Local;
  RemoteRunner Remote;
};

} // namespace

static int startTool(const Run &Job, const JobCommand &Command) {
  const auto *Details = std::get_if<ToolDetails>(&Job.Work.Details);
  return Details && Details->MayUseThreads && Job.Policy.Splits &&
                 assembleWithThreads(Job, Command)
             ? 0
             : runCommand(Command, Job.services());
}

ToolJob::ToolJob(const Run &Job)
    : Job(Job), Work{.Tool = ProgramRun{Job.Work, Job.Work.Outputs}},
      Local([&Job](const JobCommand &Command) {
        return startTool(Job, Command);
      }),
      Remote(Job.services(), &Local) {
  if (const auto *Details = std::get_if<ToolDetails>(&Job.Work.Details))
    Work.MayRunRemotely = Details->MayRunRemotely;
}

/// A file that is missing belongs to a target that was not selected.
Attempt<> ToolJob::addFile(const Argument &File) {
  const std::string &Path = File.Text;
  if (!sys::fs::exists(Path)) {
    add(Path, {});
  } else if (File.Type == FileType::Manifest) {
    Expected<LinkManifest> Manifest = LinkManifest::read(Path);
    if (!Manifest)
      return decline(Manifest.takeError());
    for (ListedLink &Link : Manifest->Links)
      Link.InputList = portable(Job.workspace(), Link.InputList);
    add(Path, digestOf(Manifest->bytes()));
  } else if (File.Type == FileType::List) {
    Expected<Strings> Listed = expandResponseFiles("@" + Path);
    if (!Listed)
      return decline(Listed.takeError());
    add(Path, digestOfFields(Listed->size()));
    for (const std::string &Each : *Listed) {
      if (!Job.isTemporary(Each))
        return decline("it reads '" + Each + "'");
      add(Each, digestOfFile(Each));
      Code.push_back(Each);
    }
  } else {
    add(Path, digestOfFile(Path));
    Code.push_back(Path);
  }
  return Success();
}

Attempt<> ToolJob::addProgram(StringRef Name) {
  Attempt<Digest> Program = Name == ownPath()
                                ? Attempt<Digest>(ownIdentity())
                                : toolIdentity(Job.results(), Name);
  if (!Program)
    return Program.declined();
  // Every key covers the library of the LLVM that we have.
  if (Job.Work.Target.traits().LinksWithLld &&
      Job.Work.Kind == JobKind::DeviceLink &&
      !sys::fs::equivalent(Name, llvmTool("lld")))
    return decline("'" + Name + "' may use another LLVM");
  add(Name, *Program);
  return Success();
}

/// What an assembler depends on, besides its input.
Attempt<> ToolJob::addSources() {
  const TargetRules &Rules = *Job.Work.Target.rules();
  for (const std::string &Assembly : Code) {
    FileBytes Memory;
    Attempt<Strings> Sources = Rules.sourcesNamedIn(
        expectedToOptional(Memory.read(Assembly)).value_or(""));
    if (!Sources)
      return Sources.declined();
    for (const std::string &Path : *Sources) {
      FileStamp Stamp = FileStamp::of(Path);
      add(Path, digestOfFields(Stamp.Size, Stamp.Modified));
    }
  }
  return Success();
}

Attempt<> ToolJob::addInputs() {
  if (StringRef Name = variableThatWritesFile(); !Name.empty())
    return decline(Name + " is set");
  if (const std::string &Why =
          std::get_if<ToolDetails>(&Job.Work.Details)->WhyUncacheable;
      !Why.empty())
    return decline(Why);
  if (Attempt<> Done = addProgram(Job.Work.Args.front().Text); !Done)
    return Done;
  for (const Argument &Each : Job.Work.Args) {
    for (const std::string &Path : Each.Conditions)
      add(Path, digestOfFields(sys::fs::exists(Path)));
    if (Each.Is == Argument::Input)
      if (Attempt<> Done = addFile(Each); !Done)
        return Done;
  }
  for (const std::string &Word : Job.Work.command())
    Work.Arguments.push_back(portable(Job.workspace(), Word));
  return Job.Work.Kind == JobKind::Assemble ? addSources() : Success();
}

Attempt<> ToolJob::makeKey() {
  if (!Job.Policy.RecordsCommand)
    return addInputs();
  ProbeLog Asked({Job.Policy.Plan.Workspace, Job.results()->Folder});
  Attempt<> Done = addInputs();
  if (auto Probes = Asked.take(); Probes && Done)
    Job.relyOn({.Probes = std::move(*Probes)});
  return Done;
}

std::optional<ActionResult> ToolJob::find() {
  return makeKey()
             ? ActionCache(Job.results(), Job.workspace()).find(Work.key())
             : std::nullopt;
}

/// This loads the inputs, so it is left until the cache has missed. A key that
/// is found has passed it.
Attempt<> ToolJob::proveKeyComplete() const {
  if (Job.Work.Kind != JobKind::DeviceLink)
    return Success();
  for (const std::string &Path : Code) {
    FileBytes Memory;
    Expected<StringRef> Bytes = Memory.read(Path);
    if (Attempt<> Done =
            Bytes ? proveSelfContained(*Bytes) : decline(Bytes.takeError());
        !Done)
      return decline("it may read other files: '" + sys::path::filename(Path) +
                     "' has " + Done.declined().Why);
  }
  return Success();
}

std::string ToolJob::whatChanged(const std::optional<LastRun> &Last) const {
  if (!Last)
    return "it has not run before";
  if (std::string Why = changedArgument(Last->Arguments, Work.Arguments);
      !Why.empty())
    return Why;
  auto [Old, New] = mismatch(Last->Inputs, Work.Inputs);
  if (New != Work.Inputs.end())
    return ("'" + sys::path::filename(New->Name) + "' changed").str();
  return Old == Last->Inputs.end() ? "its result is not in the cache"
                                   : "it has fewer inputs";
}

void ToolJob::conclude(ActionResults Results) {
  // If what has come from elsewhere cannot be written, the tool will say why.
  if (!deliver(Job.Work, Results.front())) {
    Results = Local.run(Work);
    deliver(Job.Work, Results.front());
  }
  if (!Results.front().succeeded())
    leaveLike(Results.front());
}

int ToolJob::runCached() {
  if (Attempt<> Done = makeKey(); !Done)
    return Job.runWithoutShortcuts(Done.declined().Why);
  StringRef Stage = kindName(Job.Work.Kind);
  ActionCache Cached(Job.results(), Job.workspace());
  // The job for all groups has looked in the cache, and tells the user.
  if (Job.isForOneGroup()) {
    conclude(Cached.runAndKeep(Remote, Work));
    return 0;
  }
  if (std::optional<ActionResult> Kept = Cached.find(Work.key());
      Kept && deliver(Job.Work, *Kept)) {
    Job.reused(Stage);
    return 0;
  }
  if (Attempt<> Done = proveKeyComplete(); !Done)
    return Job.runWithoutShortcuts(Done.declined().Why);

  Digest LastKey = localKeyOf("last", Job.Work.Unit, Job.Work.Arch, Stage);
  Job.ran(Stage, whatChanged(Job.results()->get<LastRun>(LastKey)));
  conclude(Cached.runAndKeep(Remote, Work));
  Job.results()->put(LastKey, LastRun{Work.Arguments, Work.Inputs});
  return 0;
}

int runTool(const Run &Job) {
  size_t Groups = countGroups(Job);
  return Groups > 1 ? runForEachGroup(Job, Groups) : ToolJob(Job).runCached();
}

int runToolAfresh(const Run &Job) {
  if (size_t Groups = countGroups(Job); Groups > 1) {
    Reuse Afresh = Job.Policy;
    Afresh.KeepsResults = false;
    return runForEachGroup(Run(Afresh, Job.Work, Job.Executor), Groups);
  }
  ToolJob(Job).runAfresh();
  return 0;
}

std::optional<ActionResult> findToolResult(const Run &Job) {
  return Job.results() ? ToolJob(Job).find() : std::nullopt;
}

} // namespace offload
