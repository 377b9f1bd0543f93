#include "driver/reuse/PartsLink.h"
#include "driver/exec/process/Apart.h"
#include "driver/exec/process/Child.h"
#include "driver/steps/PartPlan.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

/// Runs \p Work as the executor would. It has streams of its own, since the
/// cache keeps all that is in them.
static JobResult runAside(const Reuse &Policy, const Job &Work,
                          const Supervisor &Executor) {
  Descriptor Out = memoryFile(), Err = memoryFile();
  Ending End = runApart([&] {
    ::dup2(Out.get(), STDOUT_FILENO);
    ::dup2(Err.get(), STDERR_FILENO);
    return Policy(Work, Executor);
  });
  return {End, contentOf(Out.get()), contentOf(Err.get())};
}

/// The jobs from \p Parts to the link, as they are for the whole program.
static std::vector<Job> wholeProgramJobs(const Run &Link, const Job &Parts) {
  std::vector<Job> Jobs = {Parts};
  Jobs.back().Command.emplace_back("--whole");
  for (const Job &Each : Link.Policy.Plan.jobs())
    if (is_contained({JobKind::Optimize, JobKind::Assemble}, Each.Kind) &&
        any_of(Each.Inputs, [&](const std::string &Path) {
          return is_contained(Jobs.back().Outputs, Path);
        }))
      Jobs.push_back(Each);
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
  JobResult Trial = runAside(Unchecked, Link.Work, Link.Executor);
  if (Trial.succeeded() && Trial.Out.empty() && Trial.Err.empty())
    return Link.Policy.Checks ? std::nullopt : std::optional(0);
  // Memory has run out, and the whole program would need more.
  if (Trial.Signal == SIGKILL)
    leaveLike(Trial);
  Link.Executor.note(Twine("split: kept whole: the link of the parts ") +
                     (Trial.succeeded() ? "has a message" : "fails"));
  for (const Job &Each :
       wholeProgramJobs(Link, *Link.Policy.Plan.producer(*List))) {
    JobResult Result = runAside(Link.Policy, Each, Link.Executor);
    outs() << Result.Out;
    errs() << Result.Err;
    if (!Result.succeeded())
      leaveLike(Result);
  }
  return 0;
}

} // namespace offload
