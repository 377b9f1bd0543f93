// Runs a compile by the shortest way that works: its kept result, another
// architecture's parse, a preamble, or the whole source. Each way is tried in a
// copy of the process, and leaves no trace if it gives up. The plain path comes
// last.

#include "bundler/files/Arguments.h"
#include "bundler/files/FileBytes.h"
#include "driver/exec/process/Apart.h"
#include "driver/exec/process/Child.h"
#include "driver/launch/Errands.h"
#include "driver/reuse/preamble/Choice.h"
#include "driver/reuse/preamble/RemoteObserver.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {
namespace {

/// The file in which one compile hands its parse to another.
enum OfferField : uint8_t { From, Parse, Messages, Learnt };

class CompileJob : CompileObserver {
public:
  explicit CompileJob(const Run &Job)
      : Job(Job), Work(Job.Work), Args(ArrayRef(Work.Command).drop_front(2)) {}
  int run();

private:
  void findPeers();
  std::optional<ChosenPreamble> findPreamble();
  void attempt(StringRef Stage, function_ref<void()> Way);
  [[noreturn]] void follow();
  bool hasOffer() const { return MayFollow && sys::fs::exists(OfferPath); }

  void poll() override;
  [[noreturn]] void giveUp(const Twine &Why) override;
  [[noreturn]] void fail() override { leave(1); }
  bool wantsParse(size_t Number) override;
  void share(size_t Number, Expected<std::string> Parsed) override;
  bool namesFolder(bool HasDebugInfo,
                   function_ref<std::string()> Print) override {
    return Cache && Cache->place().isNamedBy(HasDebugInfo, Print);
  }
  std::optional<StringRef>
  restoreBackend(function_ref<std::string()> Module) override;
  [[noreturn]] void finish(StringRef Code,
                           std::optional<StringRef> Warnings) override;
  bool writeOutputs(StringRef Code) const;

  const Run &Job;
  const offload::Job &Work;
  ArrayRef<std::string> Args;
  std::optional<CompileCache> Cache;
  CompileCache::Miss Miss;
  Obstacles RuledOut;

  std::vector<Peer> Peers;
  std::string OfferPath;
  bool MayFollow = false;
  int64_t NextPoll = 0;
  /// Where an attempt says why it gave up.
  Descriptor Reason = memoryFile();
  std::string Failure;

  // Of the current attempt.
  std::string Leader;
  std::optional<ChosenPreamble> Preamble;
  Digest BackendKey;
  std::optional<Record> BackendResult;
  bool BackendRanAway = false;
};

} // namespace

/// EX_TEMPFAIL, which Clang never returns.
static constexpr int GaveUp = 75;
static constexpr StringLiteral SharedParse = "shared parse";

static std::string offerPath(ArrayRef<std::string> Args) {
  return (valueOf(Args, "-o") + ".parse").str();
}

void CompileJob::findPeers() {
  if (!Job.Policy.SharesParses || Work.Family.empty() ||
      !Job.isTemporary(valueOf(Args, "-o")))
    return;
  OfferPath = offerPath(Args);
  Strings Own = argumentsFor(Stage::SharedParse, Job, Work.Command);
  bool IsLater = false;
  for (const offload::Job &Other : Job.Policy.Plan.jobs()) {
    if (&Other == &Work)
      IsLater = true;
    else if (Other.Unit != Work.Unit || Other.Family != Work.Family ||
             argumentsFor(Stage::SharedParse, Job, Other.Command) != Own)
      continue;
    else if (IsLater)
      Peers.push_back(
          {Other.Arch, ArrayRef(Other.Command).drop_front(2).vec()});
    else
      MayFollow = true;
  }
  if (RuledOut.ToSharing.empty())
    return;
  if (!Peers.empty())
    Job.Executor.note("parse: not shared: " + RuledOut.ToSharing);
  Peers.clear();
  MayFollow = false;
}

bool CompileJob::wantsParse(size_t Number) {
  const Peer &To = Peers[Number];
  return !sys::fs::exists(offerPath(To.Args)) &&
         !sys::fs::exists(valueOf(To.Args, "-o"));
}

/// Whether it points into the predefined macros or at a pasted token. Their
/// lines depend on the architecture, although the program does not.
static bool pointsOutsideFiles(StringRef Said) {
  return Said.contains("<scratch space>") ||
         Said.count("<built-in>") != Said.count("from <built-in>");
}

void CompileJob::share(size_t Number, Expected<std::string> Parsed) {
  const Peer &To = Peers[Number];
  auto [Out, Said] = printedSoFar();
  if (Parsed && (StringRef(Said).contains(valueOf(Args, "-target-cpu")) ||
                 pointsOutsideFiles(Said)))
    Parsed = createStringError("a diagnostic depends on the architecture");
  if (Parsed && !Out.empty())
    Parsed = createStringError("it prints to standard output");
  if (Parsed && !Found.Files.Stray.empty())
    Parsed = createStringError(Found.Files.Stray);
  if (!Parsed)
    return Job.Executor.note("parse: not shared with " + To.Arch + ": " +
                             toString(Parsed.takeError()));
  writeWhole(offerPath(To.Args),
             pack({Work.Arch, *Parsed, Said, Found.save()}));
}

/// A compile does not wait for a parse that it may not get. It starts its own,
/// and drops that if the other arrives.
void CompileJob::poll() {
  constexpr int64_t Interval = 10'000'000;
  if (!MayFollow || timeNow() < NextPoll)
    return;
  NextPoll = timeNow() + Interval;
  if (hasOffer())
    giveUp("");
}

void CompileJob::giveUp(const Twine &Why) {
  consumeError(writeFile(pathOf(Reason), Why.str()));
  leave(GaveUp);
}

std::optional<StringRef>
CompileJob::restoreBackend(function_ref<std::string()> Module) {
  // The host's backend is short. What rules out another architecture's backend
  // rules out another machine's.
  Courier Away(Work.Arch != "host" && RuledOut.ToSharing.empty()
                   ? Job.Policy.Cluster
                   : nullptr,
               Job.Executor);
  if (!Cache && !Away)
    return std::nullopt;
  std::string Saved = Module();
  if (Cache) {
    BackendKey = Cache->backendKey(Saved);
    BackendResult = Job.results()->getShared(BackendKey);
  }
  if (!BackendResult) {
    BackendResult = compileAway(Away, Args, Saved);
    BackendRanAway = BackendResult.has_value();
    if (BackendRanAway && Cache)
      Job.results()->putShared(BackendKey, {(*BackendResult)[0], ""});
  }
  return BackendResult ? std::optional((*BackendResult)[1]) : std::nullopt;
}

bool CompileJob::writeOutputs(StringRef Code) const {
  StringRef Dependencies = valueOf(Args, "-dependency-file");
  return writeWhole(valueOf(Args, "-o"), Code) &&
         (Dependencies.empty() || writeWhole(Dependencies, Found.Dependencies));
}

void CompileJob::finish(StringRef Code, std::optional<StringRef> Warnings) {
  if (BackendResult)
    Code = (*BackendResult)[0];
  if (Preamble && (Code.contains(PlaceholderName) ||
                   StringRef(printedSoFar().second).contains(PlaceholderName)))
    giveUp("the output names the preamble");
  if (!writeOutputs(Code))
    giveUp("its output cannot be written");
  if (Warnings && !BackendKey.empty())
    Job.results()->putShared(BackendKey, {Code, *Warnings});
  if (Cache)
    Cache->keep(Found);

  if (Preamble && Preamble->IsNew)
    Job.ran("preamble", "it is likely to be used again");
  else if (Preamble)
    Job.reused("preamble");
  if (Leader.empty())
    Job.ran("front end", Miss.Why);
  else
    Job.reused("front end", "shared with " + Leader + "; " + Miss.Why);
  if (BackendResult && !BackendRanAway)
    Job.reused("backend");
  else
    Job.ran("backend", Cache ? "its code or options are new" : Miss.Why);
  leave(0);
}

void CompileJob::follow() {
  FileBytes Memory;
  Record Offer{nullptr,
               unpack(expectedToOptional(Memory.read(OfferPath)).value_or(""))};
  Leader = Offer[From];
  Preamble.reset();
  Found = Findings::load(Offer[Learnt]);
  errs() << Offer[Messages];
  compileSharedParse(Args, Offer[Parse], *this);
}

/// Returns only if the job is not over. \p Stage names the shortcut, if it is
/// one. The last way that is left leaves its reason in Failure.
void CompileJob::attempt(StringRef Stage, function_ref<void()> Way) {
  Ending End = runApart([&] {
    Way();
    return GaveUp;
  });
  // Clang ends with 1 on a fatal error, which a shared parse cannot place.
  if (End.succeeded() ||
      (!End.Signal && End.Status == 1 && Stage != SharedParse))
    leave(End.Status);
  if (Stage.empty() && End.Signal)
    leaveLike(End);
  discardMessages();
  std::string Why =
      End.Status == GaveUp ? contentOf(Reason.get()) : "it failed";
  if (Stage.empty())
    Failure = Why;
  else if (!Why.empty())
    Job.Executor.note(Stage + ": given up: " + Why);
}

std::optional<ChosenPreamble> CompileJob::findPreamble() {
  if (!Job.Policy.UsesPreambles || !Job.Policy.Cache)
    return std::nullopt;
  Expected<ChosenPreamble> Chosen =
      !RuledOut.ToPreamble.empty()
          ? createStringError(RuledOut.ToPreamble)
          : choosePreamble(Job, Peers, Miss.OnlySource, [&] {
              // If the parse is shared, nothing would ever use it.
              if (MayFollow)
                Job.Executor.awaitLeader();
              return !hasOffer();
            });
  if (Chosen)
    return std::move(*Chosen);
  std::string Why = toString(Chosen.takeError());
  if (!hasOffer())
    Job.Executor.note("preamble: none: " + Why);
  return std::nullopt;
}

int CompileJob::run() {
  Miss.Why = Job.Policy.NoCache;
  if (Job.results() && Cache.emplace(Job).restore()) {
    Job.reused("front end");
    Job.reused("backend");
    return 0;
  }
  RuledOut = screenOptions(Args);
  if (!RuledOut.ToAll.empty())
    return Job.plainly(RuledOut.ToAll);
  if (Cache)
    Miss = Cache->explainMiss();
  findPeers();

  // What other jobs make is in the keys by its content.
  Strings Made = Work.LateInputs;
  Made.push_back(Job.Policy.Plan.Workspace);
  copy_if(Work.Inputs, std::back_inserter(Made),
          [&](StringRef Path) { return Job.isTemporary(Path); });
  auto Await = [&](StringRef Path) { Job.Executor.awaitFile(Path); };
  Files = recordingFileSystem(waitingFileSystem(Await), Found.Files, Made);

  // Any step may be cut short by the arrival of another architecture's parse.
  auto FollowIfOffered = [&] {
    if (!hasOffer())
      return false;
    MayFollow = false;
    attempt(SharedParse, [&] { follow(); });
    return true;
  };
  auto Persist = [&](StringRef Stage, function_ref<void()> Way) {
    FollowIfOffered();
    do
      attempt(Stage, Way);
    while (FollowIfOffered());
  };
  FollowIfOffered();
  Preamble = findPreamble();
  if (Preamble)
    Persist("preamble", [&] {
      compileWithPreamble(Preamble->Address, Args, Made, Await, *this);
    });
  Preamble.reset();
  Persist("", [&] { compileSource(Args, Peers, *this); });
  return Job.plainly(Failure);
}

int runCompile(const Run &Job) { return CompileJob(Job).run(); }

} // namespace offload
