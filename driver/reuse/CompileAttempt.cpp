#include "driver/reuse/CompileAttempt.h"
#include "driver/frontend/preamble/PausedCompile.h"
#include "driver/parts/SplitCompile.h"
#include "support/process/MemoryFile.h"

using namespace llvm;

namespace offload {

/// EX_TEMPFAIL and EX_PROTOCOL, which Clang never returns.
static constexpr int GaveUp = 75, Rejected = 76;

CompileAttempt::CompileAttempt(const CompileContext &Context)
    : Made(Context.Job.Work.LateInputs),
      Await([this](StringRef Path) { awaitFile(Path); }), Context(Context),
      Job(Context.Job), Reason(memoryFile()) {
  Made.emplace_back(Job.workspace());
  if (Context.Stub)
    Made.push_back(Context.Stub->path());
  copy_if(Job.Work.Inputs, std::back_inserter(Made),
          [&](StringRef Path) { return Job.isTemporary(Path); });
  recordFiles(waitingFileSystem(Await), Made);
}

void CompileAttempt::awaitFile(StringRef Path) {
  if (Context.Stub && Path == Context.Stub->path())
    PrintedAtStub = printedSoFar();
  Job.Executor.awaitFile(Path);
}

/// If a device pass fails, the plain path ends where it opens the image.
void CompileAttempt::awaitImage() const {
  if (!PrintedAtStub || Job.Executor.awaitLateInputs())
    return;
  discardMessages();
  outs() << PrintedAtStub->first;
  errs() << PrintedAtStub->second;
  leave(0);
}

void CompileAttempt::fail() {
  awaitImage();
  leave(1);
}

Attempt<Ending> CompileAttempt::run(function_ref<void()> Compile) {
  Job.Executor.enter(CompileStage::FrontEnd);
  Ending End = runInFork([&] {
    Compile();
    return GaveUp;
  });
  // Clang ends with 1 on a fatal error, which a shared parse cannot place. A
  // crash is the source's own only if it was parsed here, whole.
  bool IsShared = !ParsedBy.empty();
  if (End.Signal ? !IsShared && !Preamble
                 : End.Status == 0 || (End.Status == 1 && !IsShared))
    return End;
  discardMessages();
  WasRejected = End.Status == Rejected;
  std::string Why = End.Status == GaveUp || WasRejected
                        ? contentOf(Reason.get())
                        : "it failed";
  Job.lost(Why.empty() ? "a parse of its own, until a shared one arrived"
           : IsShared  ? "a shared parse that was given up"
           : Preamble  ? "a parse from a preamble, which was given up"
                       : "a parse that was given up",
           Start);
  return decline(Why);
}

/// A compile does not wait for a parse that it may not get. It starts its own,
/// and drops that if the other arrives.
void CompileAttempt::poll() {
  constexpr int64_t Interval = 10'000'000;
  if (!Context.Exchange.mayArrive() || timeNow() < NextPoll)
    return;
  NextPoll = timeNow() + Interval;
  if (Context.Exchange.hasArrived())
    giveUp("");
}

void CompileAttempt::leaveWith(int Status, const Twine &Why) const {
  consumeError(writeFile(pathOf(Reason), Why.str()));
  leave(Status);
}

void CompileAttempt::giveUp(const Twine &Why) { leaveWith(GaveUp, Why); }
void CompileAttempt::reject(const Twine &Why) { leaveWith(Rejected, Why); }

void CompileAttempt::beginBackend() {
  Job.Executor.enter(CompileStage::Backend);
}

bool CompileAttempt::namesFolder(bool HasDebugInfo,
                                 function_ref<std::string()> Print) {
  return Context.Cache && Context.Cache->place().isNamedBy(HasDebugInfo, Print);
}

std::optional<ActionResult>
CompileAttempt::runInParts(const Action &Whole) const {
  std::optional<CompiledModule> Made = compileInParts(
      Context.Args, Context.Details.PartOptions,
      [&] { return std::get<BackendRun>(Whole.Tool).Module; }, Job.services());
  if (!Made)
    return std::nullopt;
  return ActionResult{
      {},
      {Blob::parse(Made->Code), Blob::parse(encode(Made->Warnings))},
      ActionResult::Local};
}

std::optional<BackendWarnings>
CompileAttempt::restoreBackend(function_ref<std::string()> Module,
                               bool IsHeavy) {
  // The host's backend is too short to send away.
  bool MayRunRemotely = Job.services().hasCluster() &&
                        Job.Work.Arch != "host" && Context.BackendStandsAlone;
  bool MaySplit = IsHeavy && Context.Details.MaySplit;
  if (Context.Details.MaySplit && !IsHeavy)
    UnsplitSince = timeNow();
  if (!Context.Cache && !MayRunRemotely && !MaySplit)
    return std::nullopt;
  std::string Saved = Module();
  Digest Content = digestOf(Saved);
  Action Work{BackendRun{Context.Args, std::move(Saved)},
              {Context.Details.BackendOptions.text()},
              {{"module", Content}},
              MayRunRemotely};
  BackendKey = Work.key();
  // There is no local runner: the compiler that has called simply goes on.
  RemoteRunner Remote(Job.services(), nullptr);
  ActionCache Cached(Job.results());
  ActionResults Results;
  if (std::optional<ActionResult> Kept = Cached.find(BackendKey)) {
    Results.push_back(std::move(*Kept));
  } else if (auto Joined = MaySplit ? runInParts(Work) : std::nullopt) {
    Cached.keep(BackendKey, *Joined);
    Results.push_back(std::move(*Joined));
  } else {
    Results = Cached.runAndKeep(Remote, Work);
  }
  std::optional<BackendWarnings> Warnings =
      Results.empty() ? std::nullopt
                      : decode<BackendWarnings>(Results.front().output(1));
  if (Warnings)
    Backend = std::move(Results.front());
  return Warnings;
}

bool CompileAttempt::writeOutputs(StringRef Code) const {
  StringRef Rules = Job.Work.pathOf(Argument::Output, FileType::Dependencies);
  return writeWhole(Job.Work.pathOf(Argument::Output, FileType::Code), Code) &&
         (Rules.empty() || writeWhole(Rules, Found.Dependencies));
}

void CompileAttempt::explain() const {
  if (Preamble && Preamble->Kind == PreambleNote::Built)
    Job.ran("preamble", Preamble->Text);
  else if (Preamble && Preamble->Kind == PreambleNote::Reused)
    Job.reused("preamble", Preamble->Text);
  else if (Preamble)
    Job.Executor.note("preamble: none: " + Preamble->Text);
  if (ParsedBy.empty())
    Job.ran("front end", Context.Missed.Why);
  else
    Job.reused("front end",
               "shared with " + ParsedBy + "; " + Context.Missed.Why);
  if (Backend && Backend->From == ActionResult::Cache)
    Job.reused("backend");
  else
    Job.ran("backend",
            Context.Cache ? "its code or options are new" : Context.Missed.Why);
}

void CompileAttempt::reportLosses() const {
  const Supervisor &Executor = Job.Executor;
  constexpr int64_t WorthSplitting = 2'000'000'000;
  if (UnsplitSince && timeNow() - *UnsplitSince > WorthSplitting)
    Job.lost("a backend that was not split, since at most one of its kernels "
             "seemed large before optimization",
             *UnsplitSince);
  if (StringRef Why = Found.Files.WhyUncacheable; !Why.empty())
    Executor.log(Loss{"", ("The front end's result is not cached, because " +
                           Why + ". Do without that.")
                              .str()});
  if (!ParsedBy.empty())
    return;
  const HeaderTimes &Times = Found.Times;
  if (!ObstacleToPreamble.empty())
    Executor.log(Loss{"",
                      "No preamble holds all headers, because " +
                          ObstacleToPreamble + ". Do without that.",
                      Times.Nanoseconds, /*IsPaidOnce=*/true});
  auto Slowest = max_element(Times.Slow, [](const auto &A, const auto &B) {
    return A.Nanoseconds < B.Nanoseconds;
  });
  for (const SlowHeader &Each : Times.Slow) {
    SmallString<128> Full(Each.Path);
    std::ignore = sys::fs::real_path(Each.Path, Full);
    Executor.log(Loss{
        &Each == &*Slowest ? "'" + Each.Path + "', which no preamble held" : "",
        ObstacleToPreamble.empty()
            ? ("Add -include '" + Full + "', so that a preamble holds it.")
                  .str()
            : "",
        Each.Nanoseconds, /*IsPaidOnce=*/true});
  }
}

void CompileAttempt::finish(StringRef Code,
                            const std::optional<BackendWarnings> &Warnings) {
  if (Backend)
    Code = Backend->output(0);
  if (Preamble && (Code.contains(PlaceholderName) ||
                   StringRef(printedSoFar().second).contains(PlaceholderName)))
    giveUp("the output names the preamble");
  if (Warnings && !BackendKey.empty())
    ActionCache(Job.results())
        .keep(BackendKey,
              {{}, {Blob::parse(Code), Blob::parse(encode(*Warnings))}});
  awaitImage();
  std::string WithImage;
  if (PrintedAtStub && Context.Stub) {
    Attempt<std::string> Object =
        Context.Stub->replaceIn(Code, Found.Interface);
    if (!Object)
      giveUp(Object.declined().Why);
    WithImage = std::move(*Object);
    Code = WithImage;
  }
  if (!writeOutputs(Code))
    giveUp("its output cannot be written");
  if (Context.Cache)
    Context.Cache->keep(Found);
  explain();
  reportLosses();
  leave(0);
}

} // namespace offload
