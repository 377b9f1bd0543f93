// Runs a compile by the shortest way that works: its kept result, another
// architecture's parse, a preamble, or the whole source. The plain path comes
// last.

#include "driver/frontend/internals/Admission.h"
#include "driver/reuse/CompileAttempt.h"
#include "driver/reuse/preamble/Choice.h"
#include "driver/reuse/preamble/RemoteObserver.h"

using namespace llvm;

namespace offload {

namespace {

class CompileJob {
public:
  CompileJob(const CompileContext &Context, StringRef ObstacleToPreamble)
      : Context(Context), Job(Context.Job), Exchange(Context.Exchange),
        ObstacleToPreamble(ObstacleToPreamble) {}
  int run();

private:
  Attempt<Ending> fromSharedParse();
  Attempt<Ending> fromPreamble();
  Attempt<Ending> fromSource();
  Declined noPreamble(const Declined &Reason) const;
  Attempt<Ending> unlessParseArrives(function_ref<Attempt<Ending>()> Strategy);
  Attempt<Ending> noteIfGivenUp(StringRef Shortcut,
                                Attempt<Ending> Outcome) const;

  const CompileContext &Context;
  const Run &Job;
  ParseExchange &Exchange;
  /// Why there can be no preamble, or no longer one, or empty.
  std::string ObstacleToPreamble;
};

} // namespace

Attempt<Ending> CompileJob::noteIfGivenUp(StringRef Shortcut,
                                          Attempt<Ending> Outcome) const {
  if (!Outcome && !Outcome.declined().Why.empty())
    Job.Executor.note(Shortcut + ": given up: " + Outcome.declined().Why);
  return Outcome;
}

Attempt<Ending> CompileJob::fromSharedParse() {
  constexpr StringLiteral Name = "shared parse";
  Attempt<SharedParse> Parse = Exchange.take();
  if (!Parse)
    return noteIfGivenUp(Name, Parse.declined());
  CompileAttempt Try(Context);
  Try.ParsedBy = Parse->From;
  Try.Found = std::move(Parse->Found);
  return noteIfGivenUp(Name, Try.run([&] {
    errs() << Parse->Messages;
    compileSharedParse(Context.Args, Parse->Code, Try);
  }));
}

/// Another architecture's parse may arrive at any moment, and cuts \p Strategy
/// short. If that parse then turns out to be of no use, it starts again.
Attempt<Ending>
CompileJob::unlessParseArrives(function_ref<Attempt<Ending>()> Strategy) {
  if (Attempt<Ending> Shared = fromSharedParse())
    return Shared;
  Attempt<Ending> Own = Strategy();
  return Own || !Exchange.hasArrived() ? Own : unlessParseArrives(Strategy);
}

Declined CompileJob::noPreamble(const Declined &Reason) const {
  if (!Exchange.hasArrived() && !Reason.Why.empty())
    Job.Executor.note("preamble: none: " + Reason.Why);
  return Reason;
}

Attempt<Ending> CompileJob::fromPreamble() {
  if (!Job.Policy.UsesPreambles || !Job.Policy.Cache || Context.Details.ReadsIR)
    return Declined();
  if (!ObstacleToPreamble.empty())
    return noPreamble(decline(ObstacleToPreamble));
  Attempt<std::vector<PreambleStop>> Stops =
      preambleStops(Context.Args, Context.Details.RecordsSourceFolder);
  if (!Stops)
    return noPreamble(Stops.declined());

  PreambleChooser Chooser(Context, std::move(*Stops));
  for (Attempt<ChosenPreamble> Chosen = Chooser.choose();;
       Chosen = Chooser.chooseShorter()) {
    ObstacleToPreamble = Chooser.refusal();
    if (!Chosen)
      return noPreamble(Chosen.declined());
    bool WasRejected = false;
    Attempt<Ending> Outcome = unlessParseArrives([&] {
      CompileAttempt Try(Context);
      Try.Preamble = Chosen->Note;
      Try.ObstacleToPreamble = ObstacleToPreamble;
      Attempt<Ending> Own = Try.run([&] {
        compileWithPreamble(Chosen->Address, Context.Args, Try.Made, Try.Await,
                            Try);
      });
      WasRejected = Try.WasRejected;
      return noteIfGivenUp("preamble", Own);
    });
    if (Outcome || !WasRejected)
      return Outcome;
  }
}

Attempt<Ending> CompileJob::fromSource() {
  return unlessParseArrives([&] {
    CompileAttempt Try(Context);
    Try.ObstacleToPreamble = ObstacleToPreamble;
    return Try.run(
        [&] { compileSource(Context.Args, Exchange.followers(), Try); });
  });
}

int CompileJob::run() {
  std::string Why;
  for (auto Strategy : {&CompileJob::fromSharedParse, &CompileJob::fromPreamble,
                        &CompileJob::fromSource}) {
    Attempt<Ending> Outcome = (this->*Strategy)();
    if (Outcome)
      leaveLike(*Outcome);
    Why = Outcome.declined().Why;
  }
  return Job.runWithoutShortcuts(Why);
}

/// Also disables what has not been admitted. A trial may take a moment, so it
/// asks only for what this job would use.
static void addUnadmitted(const Run &Job, DisabledShortcuts &Disabled) {
  auto Require = [](PrivateFeature Feature, std::string &Reason) {
    if (!Reason.empty())
      return;
    if (Attempt<> Done = admit(Feature); !Done)
      Reason = Done.declined().Why;
  };
  const Reuse &Policy = Job.Policy;
  if (Policy.UsesPreambles && Policy.Cache) {
    Require(PrivateFeature::Preamble, Disabled.Preamble);
    if (Disabled.OffloadsOpenMP)
      Require(PrivateFeature::OpenMPPreamble, Disabled.Preamble);
  }
  if (Policy.Cluster || (Policy.SharesParses && !Job.Work.Followers.empty()))
    Require(PrivateFeature::SharedParse, Disabled.Sharing);
}

int runCompile(const Run &Job) {
  const CompileDetails &Details =
      *std::get_if<CompileDetails>(&Job.Work.Details);
  if (!Details.FirstHeader.empty())
    Job.Executor.note("included first: '" + Details.FirstHeader + "'");
  std::optional<CompileCache> Cache;
  if (Job.results() && Cache.emplace(Job, Details).restore()) {
    Job.reused("front end");
    Job.reused("backend");
    return 0;
  }
  Strings Args = frontendArguments(Job.Work);
  DisabledShortcuts RuledOut = screenOptions(Args);
  if (!RuledOut.All.empty()) {
    Job.Executor.log(Loss{"",
                          "No shortcut applies, because " + RuledOut.All +
                              ". Do without that.",
                          std::nullopt, /*IsPaidOnce=*/true});
    return Job.runWithoutShortcuts(RuledOut.All);
  }

  addUnadmitted(Job, RuledOut);
  CompileCache::Miss Miss =
      Cache ? Cache->explainMiss() : CompileCache::Miss{Job.Policy.NoCache};
  ParseExchange Exchange(Job, RuledOut.Sharing);
  std::optional<ImageStub> Stub;
  if (RuledOut.ImageStub.empty())
    Stub = ImageStub::create(Job);
  else if (!Job.Work.LateInputs.empty())
    Job.Executor.note("image stub: none: " + RuledOut.ImageStub);
  if (Stub)
    Args = frontendArguments(Stub->applyTo(Job.Work));
  // What rules out another architecture's backend rules out another machine's.
  CompileContext Context{Job,
                         Details,
                         std::move(Args),
                         Cache ? &*Cache : nullptr,
                         std::move(Miss),
                         Exchange,
                         RuledOut.Sharing.empty(),
                         std::move(Stub)};
  return CompileJob(Context, RuledOut.Preamble).run();
}

} // namespace offload
