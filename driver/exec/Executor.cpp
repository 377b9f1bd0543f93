#include "driver/exec/Executor.h"
#include "driver/exec/Staging.h"
#include "driver/exec/report/DiskSpace.h"
#include "driver/exec/report/ProgressLine.h"
#include "support/files/FileBytes.h"
#include "support/process/Descendants.h"
#include "support/process/SignalWatch.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/Sequence.h"

#include "driver/graph/TemporaryPaths.h"
#include "support/process/MemoryFile.h"
#include "support/process/Program.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include <map>
#include <poll.h>

using namespace llvm;

namespace offload {
namespace {

enum class State : uint8_t {
  Pending,
  Running,
  /// It has made a request, and holds no slot.
  Paused,
  /// It has been told to give up on its late inputs, and holds no slot.
  Dismissed,
  /// It has ended well, but the makers of its late inputs have not yet.
  Exited,
  /// Or it is a subjob that is over. Its parent judges the result.
  Succeeded,
  /// Or it was never run, because another failed.
  Failed
};

class Executor {
public:
  Executor(Graph &Plan, JobRunner Run, JobSlots &Slots,
           const Reporter &Messages, SignalWatch &Signals, Timeline &Times);
  /// Ends the jobs that are still running, and removes unfinished outputs.
  ~Executor();

  Expected<int> run();

private:
  Error shareStdin();
  State progressOf(ArrayRef<JobID> Jobs) const;
  bool isReady(JobID ID) const;
  void addEdges(JobID ID);
  void settle(JobID Changed);
  void addSubjobs(JobID Parent);
  void cancelSubjobs(JobID Parent);
  void handToParent(JobID ID, JobID Parent, JobResult &Result);
  bool hasRunningSibling(JobID ID) const;
  void holdExtraSlots(JobID ID, unsigned Most);
  void releaseSlots(JobID ID);
  Expected<bool> startJobs();
  Error start(JobID ID);
  void waitForEvent(bool WantsSlot);
  void finish(JobID ID, JobResult Result);
  Error concludeUnits();
  Error explainFailures(ArrayRef<FinishedJob> Unit) const;
  void withhold(ArrayRef<JobID> Unit);

  Graph &Plan;
  ArrayRef<Graph::Node> Jobs;
  JobRunner Run;
  JobSlots &Slots;
  const Reporter &Messages;
  SignalWatch &Signals;
  Timeline &Times;
  ProgressLine Progress;
  Staging Outputs;

  std::vector<State> States;
  std::vector<std::optional<JobResult>> Results;
  std::map<JobID, Child> Children;
  /// The jobs of each unit, in the order of their messages.
  std::vector<std::vector<JobID>> Units;
  size_t UnitsReported = 0;
  /// Those before FirstOpen have ended.
  std::vector<JobID> ByPriority;
  size_t FirstOpen = 0;
  /// The jobs that wait for each job, early or late.
  std::vector<std::vector<JobID>> Dependents;
  /// The subjobs of each job's latest request, and how they have ended.
  std::map<JobID, std::map<JobID, std::optional<Captured>>> Subjobs;
  /// The slots that running jobs hold beside their own.
  std::map<JobID, unsigned> ExtraSlots;
  Descriptor Stdin;
};

} // namespace

Executor::Executor(Graph &Plan, JobRunner Run, JobSlots &Slots,
                   const Reporter &Messages, SignalWatch &Signals,
                   Timeline &Times)
    : Plan(Plan), Jobs(Plan.nodes()), Run(Run), Slots(Slots),
      Messages(Messages), Signals(Signals), Times(Times), Outputs(Plan),
      States(Jobs.size(), State::Pending), Results(Jobs.size()),
      Dependents(Jobs.size()) {
  MapVector<StringRef, std::vector<JobID>> ByName;
  for (auto [ID, Each] : enumerate(Jobs)) {
    ByName[Each.Unit].push_back(ID);
    addEdges(ID);
  }
  // Unit by unit, so that paused jobs do not pile up. Within one, compiles go
  // first: they are the longest, and the rest can fill in beside the last.
  // Those that may be handed another's parse give it a head start.
  auto Rank = [&](JobID ID) {
    return Jobs[ID].Kind != JobKind::Compile ? 2 : Jobs[ID].ParsingJob ? 1 : 0;
  };
  for (auto [Name, Members] : ByName) {
    Units.push_back(Members);
    sort(Members, [&](JobID A, JobID B) {
      return std::pair(Rank(A), A) < std::pair(Rank(B), B);
    });
    append_range(ByPriority, Members);
  }
}

Executor::~Executor() {
  std::vector<pid_t> Processes;
  for (auto &[ID, Process] : Children)
    Processes.push_back(Process.process());
  endProcessTrees(Processes);
  for (auto &[ID, Process] : Children)
    releaseSlots(ID);
  for (const std::vector<JobID> &Members : drop_begin(Units, UnitsReported))
    withhold(Members);
  if (any_of(States, [](State Final) { return Final != State::Succeeded; }))
    removeOutputs(Plan, [&](JobID ID) {
      bool HasWritten =
          (Results[ID] || Children.contains(ID)) && !Outputs.redirects(ID);
      return States[ID] != State::Succeeded &&
             (HasWritten || !Plan.KeepsOldOutputs);
    });
}

/// An output that will not be published counts as unfinished, so that no older
/// one stays in its place.
void Executor::withhold(ArrayRef<JobID> Unit) {
  for (JobID ID : Unit)
    if (Outputs.redirects(ID))
      States[ID] = State::Failed;
}

/// Every pass over a source on standard input needs all of it.
Error Executor::shareStdin() {
  if (none_of(Jobs,
              [](const JobOutline &J) { return is_contained(J.Inputs, "-"); }))
    return Error::success();
  auto Text = MemoryBuffer::getSTDIN();
  if (!Text)
    return createFileError("standard input", Text.getError());
  Stdin = memoryFile();
  return writeFile(pathOf(Stdin), (*Text)->getBuffer());
}

/// Failed if any has, Succeeded if all have, and Pending otherwise.
State Executor::progressOf(ArrayRef<JobID> IDs) const {
  State Sum = State::Succeeded;
  for (JobID ID : IDs) {
    if (States[ID] == State::Failed)
      return State::Failed;
    if (States[ID] != State::Succeeded)
      Sum = State::Pending;
  }
  return Sum;
}

/// Whether a job can start or go on, given a slot.
bool Executor::isReady(JobID ID) const {
  const Graph::Node &Work = Jobs[ID];
  if (States[ID] == State::Pending)
    return progressOf(Work.After) == State::Succeeded &&
           (Work.Kind != JobKind::Run || UnitsReported + 1 == Units.size());
  if (States[ID] != State::Paused)
    return false;
  switch (Children.at(ID).request()) {
  case Request::LateInputs:
    return progressOf(Work.LateAfter) == State::Succeeded;
  case Request::Stub:
    return progressOf(*Plan.producer(Work.Stub)) == State::Succeeded;
  case Request::ParsingJob:
    return !Work.ParsingJob || States[*Work.ParsingJob] >= State::Exited;
  case Request::Subjobs:
    return all_of(make_first_range(Subjobs.at(ID)),
                  [&](JobID Each) { return States[Each] == State::Succeeded; });
  case Request::Idle:
    return false;
  default:
    return true;
  }
}

void Executor::addEdges(JobID ID) {
  for (JobID Earlier : concat<const JobID>(Jobs[ID].After, Jobs[ID].LateAfter))
    Dependents[Earlier].push_back(ID);
}

/// Passes what has happened to a job on to those that wait for it.
void Executor::settle(JobID Changed) {
  for (std::vector<JobID> Left = {Changed}; !Left.empty();) {
    JobID ID = Left.back();
    Left.pop_back();
    State &Now = States[ID], Before = Now;
    if (Now == State::Pending && progressOf(Jobs[ID].After) == State::Failed) {
      Now = State::Failed;
    } else if (Now == State::Paused &&
               is_contained({Request::LateInputs, Request::Stub},
                            Children.at(ID).request()) &&
               progressOf(Jobs[ID].LateAfter) == State::Failed) {
      Children.at(ID).answer(0);
      Now = State::Dismissed;
    } else if (Now == State::Exited &&
               progressOf(Jobs[ID].LateAfter) != State::Pending) {
      Now = progressOf(Jobs[ID].LateAfter);
    }
    if (Now >= State::Succeeded && (Now != Before || ID == Changed))
      append_range(Left, Dependents[ID]);
  }
}

/// They take their parent's place in the queue, and follow it in the report.
void Executor::addSubjobs(JobID Parent) {
  cancelSubjobs(Parent);
  Subjobs[Parent].clear();
  for (const Job &Each : Children.at(Parent).subjobs())
    Subjobs[Parent][Plan.addSubjob(Parent, Each)];
  auto Added = seq(Jobs.size(), Plan.nodes().size());
  Jobs = Plan.nodes();
  States.resize(Jobs.size(), State::Pending);
  Results.resize(Jobs.size());
  Dependents.resize(Jobs.size());
  ByPriority.insert(find(ByPriority, Parent), Added.begin(), Added.end());
  std::vector<JobID> &Unit =
      *find_if(drop_begin(Units, UnitsReported), [&](ArrayRef<JobID> Members) {
        return is_contained(Members, Parent);
      });
  Unit.insert(std::find_if(std::next(find(Unit, Parent)), Unit.end(),
                           [&](JobID ID) { return Jobs[ID].Parent != Parent; }),
              Added.begin(), Added.end());
}

/// Those that have started run to their end.
void Executor::cancelSubjobs(JobID Parent) {
  if (auto Found = Subjobs.find(Parent); Found != Subjobs.end())
    for (JobID ID : make_first_range(Found->second))
      if (States[ID] == State::Pending)
        States[ID] = State::Succeeded;
}

/// Leaves \p Result as if the subjob had succeeded in silence.
void Executor::handToParent(JobID ID, JobID Parent, JobResult &Result) {
  Captured Taken = std::exchange<Captured>(Result, {});
  Result.HandedOver = {Taken.Status, Taken.Signal};
  auto Awaited = Subjobs[Parent].find(ID);
  if (Awaited == Subjobs[Parent].end())
    return;
  if (!Taken.succeeded())
    cancelSubjobs(Parent);
  Awaited->second = std::move(Taken);
}

bool Executor::hasRunningSibling(JobID ID) const {
  return Jobs[ID].Parent && any_of(Children, [&](const auto &Other) {
           return Jobs[Other.first].Parent == Jobs[ID].Parent &&
                  States[Other.first] == State::Running;
         });
}

void Executor::holdExtraSlots(JobID ID, unsigned Most) {
  unsigned &Held = ExtraSlots[ID];
  Times.stopExtra(ID);
  for (; Held; --Held)
    Slots.release();
  for (; Held < Most && Slots.tryAcquire(); ++Held)
    Times.start(ID, /*IsExtra=*/true);
}

void Executor::releaseSlots(JobID ID) {
  holdExtraSlots(ID, 0);
  ExtraSlots.erase(ID);
  Times.stop(ID);
  if (States[ID] == State::Running)
    Slots.release();
}

/// Starts or resumes a job that has been given a slot.
Error Executor::start(JobID ID) {
  if (States[ID] == State::Paused &&
      Children.at(ID).request() == Request::Subjobs) {
    auto Ended = make_second_range(Subjobs.at(ID));
    Children.at(ID).answer(SubjobResults(Ended.begin(), Ended.end()));
  } else if (States[ID] == State::Paused) {
    Children.at(ID).answer(1);
  } else {
    Expected<Child> Process =
        Child::start(Outputs.redirected(ID), Run, Stdin ? pathOf(Stdin) : "",
                     Signals.originalMask());
    if (!Process) {
      Slots.release();
      return Process.takeError();
    }
    Children.emplace(ID, std::move(*Process));
  }
  States[ID] = State::Running;
  Times.start(ID);
  return Error::success();
}

/// Returns whether a job could use a slot that is not free.
Expected<bool> Executor::startJobs() {
  // A job that waits for another machine holds no slot, but keeps its memory.
  constexpr ptrdiff_t MostIdle = 64;
  bool IsCrowded = count_if(Children, [&](const auto &Entry) {
                     return States[Entry.first] == State::Paused &&
                            Entry.second.request() == Request::Idle;
                   }) >= MostIdle;
  while (FirstOpen < ByPriority.size() &&
         States[ByPriority[FirstOpen]] >= State::Exited)
    ++FirstOpen;
  // A job's subjobs get more than its one slot only if no other job wants it.
  // So the jobs of a unit advance together, and none is left to run alone.
  for (bool IsSpare : {false, true}) {
    for (JobID ID : drop_begin(ByPriority, FirstOpen)) {
      if (!isReady(ID) || (IsCrowded && States[ID] == State::Pending) ||
          (!IsSpare && hasRunningSibling(ID)))
        continue;
      if (!Slots.tryAcquire())
        return true;
      if (Error E = start(ID))
        return E;
    }
  }
  return false;
}

void Executor::waitForEvent(bool WantsSlot) {
  JobSlots::Wakeup Slot = WantsSlot ? Slots.wakeup() : JobSlots::Wakeup();
  std::vector<pollfd> Watched;
  for (auto &[ID, Process] : Children)
    Watched.push_back({Process.channel(), POLLIN});
  Watched.push_back({Signals.descriptor(), POLLIN});
  Watched.push_back({Slot.Descriptor, POLLIN});
  int Redraw = -1;
  if (Jobs[Children.begin()->first].Kind != JobKind::Run)
    Redraw = Progress.update(Plan, Times, [&] {
      return count_if(States, [](State Now) { return Now >= State::Exited; });
    });
  // As an unsigned number, the -1 for no limit is the largest.
  ::poll(Watched.data(), Watched.size(),
         static_cast<int>(std::min<unsigned>(Slot.Milliseconds, Redraw)));

  for (auto [Entry, Event] : zip_first(Children, Watched)) {
    auto &[ID, Process] = Entry;
    std::optional<Message> Asked =
        Event.revents ? Process.readRequest() : std::nullopt;
    if (!Asked)
      continue;
    if (Asked->What == Request::ExtraSlots) {
      holdExtraSlots(ID, WantsSlot ? 0 : Asked->Count);
      Process.answer(ExtraSlots[ID]);
      continue;
    }
    releaseSlots(ID);
    States[ID] = State::Paused;
    if (Asked->What == Request::Subjobs)
      addSubjobs(ID);
    settle(ID);
  }
}

void Executor::finish(JobID ID, JobResult Result) {
  releaseSlots(ID);
  cancelSubjobs(ID);
  if (std::optional<JobID> Parent = Jobs[ID].Parent)
    handToParent(ID, *Parent, Result);
  States[ID] = Result.succeeded() ? State::Exited : State::Failed;
  Slots.expectMemory(Result.Memory);
  if (!Result.succeeded())
    Result.FullDisk = findFullDisk(Jobs[ID], Plan.Workspace);
  for (std::string *Text : {&Result.Out, &Result.Err})
    *Text = unstaged(Plan.Workspace, *Text);
  Result.Err = Messages.signedAsProgram(Result.Err);
  for (std::string &Line : Result.Notes)
    Line = unstaged(Plan.Workspace, Line);
  Times.divide(ID, std::move(Result.Stages));
  for (const Timeline::Span &Each : Times.spansOf(ID)) {
    Result.Time += Each.length();
    if (Each.Stage == CompileStage::Backend)
      Result.BackendTime += Each.length();
  }
  Results[ID] = std::move(Result);
  settle(ID);
}

/// Runs the explainer of the first job that failed, on what all of them said.
Error Executor::explainFailures(ArrayRef<FinishedJob> Unit) const {
  Job Explain;
  std::string Said;
  for (const auto &[Work, Result] : Unit) {
    if (Result.succeeded())
      continue;
    Said += Result.Err;
    if (Explain.Args.empty())
      append_range(Explain.Args, Work.Explainer);
  }
  if (Explain.Args.empty())
    return Error::success();
  Descriptor Input = memoryFile();
  if (Error E = writeFile(pathOf(Input), Said))
    return E;
  Expected<Child> Process =
      Child::start(Explain, Run, pathOf(Input), Signals.originalMask());
  if (!Process)
    return Process.takeError();
  errs() << Messages.signedAsProgram(Process->reap(/*Wait=*/true)->Err);
  return Error::success();
}

/// Publishes the outputs and the messages of the units that are done, in order.
Error Executor::concludeUnits() {
  for (; UnitsReported < Units.size(); ++UnitsReported) {
    ArrayRef<JobID> Members = Units[UnitsReported];
    if (any_of(Members,
               [&](JobID ID) { return States[ID] < State::Succeeded; }))
      break;
    std::vector<FinishedJob> Finished;
    for (JobID ID : Members)
      if (const std::optional<JobResult> &Result = Results[ID])
        Finished.push_back({Plan.job(ID), *Result});
    Progress.erase();
    Messages.report(Finished);
    // The failure itself has been reported.
    consumeError(explainFailures(Finished));
    if (progressOf(Members) != State::Failed) {
      if (Error E = Outputs.publish(Members))
        return E;
      continue;
    }
    withhold(Members);
    for (JobID ID : Members)
      settle(ID);
  }
  return Error::success();
}

Expected<int> Executor::run() {
  if (Error E = shareStdin())
    return E;
  for (;;) {
    Expected<bool> WantsSlot = startJobs();
    if (!WantsSlot)
      return WantsSlot.takeError();
    if (Error E = concludeUnits())
      return E;
    if (UnitsReported == Units.size())
      break;
    // The user's program waits for the conclusion of all other units.
    if (Children.empty())
      continue;
    waitForEvent(*WantsSlot);
    if (Signals.interrupted())
      return 1;
    for (auto At = Children.begin(); At != Children.end();) {
      std::optional<JobResult> Result = At->second.reap(/*Wait=*/false);
      if (Result)
        finish(At->first, std::move(*Result));
      At = Result ? Children.erase(At) : std::next(At);
    }
  }
  for (auto [Result, Work] : zip(Results, Plan.nodes()))
    if (Result && !Result->succeeded())
      // The user's program ends as a shell would report it.
      return Work.Kind == JobKind::Run && Result->Signal
                 ? 128 + Result->Signal
                 : std::max(Result->Status, 1);
  return 0;
}

/// A missing tool should not cost the wait for the jobs before it.
static Error checkTools(const Graph &Plan) {
  StringSet<> Seen;
  for (JobID ID : seq(Plan.nodes().size())) {
    Job Each = Plan.job(ID);
    StringRef Program = Each.program();
    if (Program != ownPath() && !Each.hasConditions() &&
        Seen.insert(Program).second && !canRun(Program))
      return createStringError("cannot find the program '" + Program +
                               "', which the " + kindName(Each.Kind) +
                               " job of '" + Each.Unit + "' needs");
  }
  return Error::success();
}

Expected<int> runGraph(Graph &Plan, JobRunner Run, JobSlots &Slots,
                       const Reporter &Messages, Timeline &Times) {
  if (Error E = checkTools(Plan))
    return E;
  if (Error E = Messages.Log.check())
    return E;
  SignalWatch Signals;
  if (!Plan.Workspace.empty())
    if (std::error_code Code = sys::fs::create_directory(
            Plan.Workspace, /*IgnoreExisting=*/false, sys::fs::owner_all))
      return createFileError(Plan.Workspace, Code);
  scope_exit RemoveWorkspace([&] {
    if (!Plan.Workspace.empty())
      std::ignore = sys::fs::remove_directories(Plan.Workspace);
  });
  return Executor(Plan, Run, Slots, Messages, Signals, Times).run();
}

} // namespace offload
