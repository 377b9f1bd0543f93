// Runs a compile by the shortest way that works: its kept result, another
// architecture's parse, a preamble, or the whole source. A way that may give up
// is tried in a copy of the process, and leaves no trace if it does.

#include "bundler/files/Arguments.h"
#include "bundler/files/FileBytes.h"
#include "driver/exec/process/Apart.h"
#include "driver/exec/process/Child.h"
#include "driver/launch/Errands.h"
#include "driver/reuse/PreambleChoice.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Signals.h"

using namespace llvm;

namespace offload {
namespace {

/// The file in which one compile hands its parse to another.
enum OfferField : uint8_t { From, Parse, Messages, Facts, UsesArchList, Rules };

class CompileJob : CompileObserver {
public:
  explicit CompileJob(const Run &Job)
      : Job(Job), Work(Job.Work), Args(ArrayRef(Work.Command).drop_front(2)) {}
  int run();

private:
  void findPeers();
  std::optional<ChosenPreamble> findPreamble();
  void attempt(StringRef Stage, function_ref<void()> Way);
  void parse(const ChosenPreamble *Start);
  void follow();
  bool hasOffer() const { return MayFollow && sys::fs::exists(OfferPath); }

  void poll() override;
  [[noreturn]] void giveUp(const Twine &Why) override;
  bool wantsParse(const Peer &To) override;
  void share(const Peer &To, Expected<std::string> Parsed) override;
  void examine(bool HasDebugInfo, function_ref<std::string()> Print) override {
    Found.NamesFolder = Cache && Cache->place().isNamedBy(HasDebugInfo, Print);
  }
  std::optional<StringRef>
  restoreBackend(function_ref<std::string()> Module) override;
  [[noreturn]] void finish(std::optional<StringRef> Warnings) override;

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

  // Of the current attempt.
  std::string Leader;
  const ChosenPreamble *Preamble = nullptr;
  Digest BackendKey;
  std::optional<Record> BackendResult;
  bool BackendRanAway = false;
};

} // namespace

/// EX_TEMPFAIL, which Clang never returns.
static constexpr int GaveUp = 75;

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

bool CompileJob::wantsParse(const Peer &To) {
  return !sys::fs::exists(offerPath(To.Args)) &&
         !sys::fs::exists(valueOf(To.Args, "-o"));
}

void CompileJob::share(const Peer &To, Expected<std::string> Parsed) {
  std::string Said = contentOf(STDERR_FILENO);
  if (Parsed && StringRef(Said).contains(valueOf(Args, "-target-cpu")))
    Parsed = createStringError("a diagnostic names the architecture");
  if (!Parsed)
    return Job.Executor.note("parse: not shared with " + To.Arch + ": " +
                             toString(Parsed.takeError()));
  FileBytes Memory;
  writeWhole(
      offerPath(To.Args),
      pack({Work.Arch, *Parsed, Said, Found.Files.save(),
            Found.UsesArchList ? "1" : "",
            expectedToOptional(Memory.read(valueOf(Args, "-dependency-file")))
                .value_or("")}));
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
  sys::RunInterruptHandlers(); // Removes half-written outputs.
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

void CompileJob::finish(std::optional<StringRef> Warnings) {
  StringRef Output = valueOf(Args, "-o");
  if (Preamble && Found.Files.SawChange)
    giveUp(Found.Files.Doubt);
  if (BackendResult && !writeWhole(Output, (*BackendResult)[0])) {
    errs() << "error: cannot write '" << Output << "'\n";
    leave(1);
  }
  if (Warnings && !BackendKey.empty()) {
    FileBytes Memory;
    if (std::optional<StringRef> Bytes =
            expectedToOptional(Memory.read(Output)))
      Job.results()->putShared(BackendKey, {*Bytes, *Warnings});
  }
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

void CompileJob::parse(const ChosenPreamble *Start) {
  CompileRequest Request{.Args = Args, .Peers = Peers};
  Preamble = Start;
  if (Start) {
    Found = Start->Found;
    Request.Preamble = Start->fields();
    Request.Skipped = Start->Skipped;
  }
  compileSource(Request, *this);
}

void CompileJob::follow() {
  FileBytes Memory;
  Record Offer{nullptr,
               unpack(expectedToOptional(Memory.read(OfferPath)).value_or(""))};
  Leader = Offer[From];
  Found = {FileFacts(Offer[Facts]), !Offer[UsesArchList].empty()};
  errs() << Offer[Messages];
  StringRef Dependencies = valueOf(Args, "-dependency-file");
  if (Dependencies.empty() || writeWhole(Dependencies, Offer[Rules]))
    compileSharedParse(Args, Offer[Parse], *this);
  giveUp("the backend failed");
}

/// Returns only if the job is not over. \p Stage names the shortcut. If there
/// is none, an error is final.
void CompileJob::attempt(StringRef Stage, function_ref<void()> Way) {
  Ending End = runApart([&] {
    Way();
    return 1;
  });
  if (!End.Signal && (End.Status == 0 || (End.Status == 1 && Stage.empty())))
    leave(End.Status);
  discardMessages();
  std::string Why =
      End.Status == GaveUp ? contentOf(Reason.get()) : "it failed";
  if (!Why.empty() && !Stage.empty())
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
  Files = waitingFileSystem(Await);
  if (Job.Policy.Cache)
    Files = recordingFileSystem(Files, Found.Files, Made);

  std::optional<ChosenPreamble> Start;
  for (bool HasLooked = false;;) {
    if (hasOffer()) {
      MayFollow = false;
      attempt("shared parse", [&] { follow(); });
    } else if (!std::exchange(HasLooked, true)) {
      Start = findPreamble();
    } else if (Start || MayFollow) {
      attempt(Start ? "preamble" : "",
              [&] { parse(Start ? &*Start : nullptr); });
      if (hasOffer())
        continue;
      MayFollow = MayFollow && Start;
      Start.reset();
    } else {
      parse(nullptr);
      return 1;
    }
  }
}

int runCompile(const Run &Job) { return CompileJob(Job).run(); }

} // namespace offload
