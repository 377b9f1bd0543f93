#include "driver/reuse/PartsLink.h"
#include "driver/steps/PartPlan.h"
#include "support/process/Fork.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>

using namespace llvm;

namespace offload {

/// Runs \p Work as the executor would. It has streams of its own, since the
/// cache keeps all that is in them.
static Captured runAside(const Reuse &Policy, const Job &Work,
                         const Supervisor &Executor) {
  return captureFork([&] { return Policy(Work, Executor); });
}

/// The jobs from \p Parts to the link, as they are for the whole program.
static std::vector<Job> wholeProgramJobs(const Run &Link, JobID Parts) {
  const Graph &Plan = Link.Policy.Plan;
  std::vector<Job> Jobs = {Plan.job(Parts)};
  Jobs.back().Args.emplace_back("--whole");
  for (auto [ID, Each] : enumerate(Plan.nodes()))
    if (is_contained({JobKind::Optimize, JobKind::Assemble}, Each.Kind) &&
        any_of(Each.Inputs, [&](const std::string &Path) {
          return is_contained(Jobs.back().Outputs, Path);
        }))
      Jobs.push_back(Plan.job(ID));
  Jobs.push_back(Link.Work);
  return Jobs;
}

std::optional<int> linkParts(const Run &Link) {
  if (Link.Work.Kind != JobKind::DeviceLink)
    return std::nullopt;
  // Taking the mark away makes it an ordinary link for the runs below.
  auto List = find_if(Link.Work.Inputs, [&](const std::string &Path) {
    return Link.isTemporary(Path) &&
           !sys::fs::remove(splitMark(Path), /*IgnoreNonExisting=*/false);
  });
  if (List == Link.Work.Inputs.end())
    return std::nullopt;

  // A difference that a check finds must not pass for a fault of the parts. So
  // the trial has none, and the caller then runs the link again.
  Reuse Unchecked = Link.Policy;
  Unchecked.Checks = false;
  Captured Trial = runAside(Unchecked, Link.Work, Link.Executor);
  if (Trial.succeeded() && Trial.Out.empty() && Trial.Err.empty())
    return Link.Policy.Checks ? std::nullopt : std::optional(0);
  // Memory has run out, and the whole program would need more.
  if (Trial.Signal == SIGKILL)
    leaveLike(Trial);
  Link.Executor.note(Twine("split: kept whole: the link of the parts ") +
                     (Trial.succeeded() ? "has a message" : "fails"));
  for (const Job &Each :
       wholeProgramJobs(Link, *Link.Policy.Plan.producer(*List))) {
    Captured Result = runAside(Link.Policy, Each, Link.Executor);
    outs() << Result.Out;
    errs() << Result.Err;
    if (!Result.succeeded())
      leaveLike(Result);
  }
  return 0;
}

} // namespace offload
