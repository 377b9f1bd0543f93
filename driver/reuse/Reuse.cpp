#include "driver/reuse/Reuse.h"
#include "driver/cache/DependencyManifest.h"
#include "driver/graph/TemporaryPaths.h"
#include "driver/steps/OwnJobs.h"

using namespace llvm;

namespace offload {

/// What rules out every shortcut for a compile or a tool.
static Attempt<> screenJob(const Job &Work) {
  if (Work.Arch.empty() && Work.Kind != JobKind::Bundle)
    return decline("it does not offload");
  if (std::holds_alternative<CompileDetails>(Work.Details) &&
      (Work.Outputs.empty() ||
       Work.pathOf(Argument::Output, FileType::Code).empty()))
    return decline("it makes no code");
  if (!Work.SideOutputs.empty())
    return decline("it also writes '" + Work.SideOutputs.front() + "'");
  for (const std::string &Path :
       concat<const std::string>(Work.Inputs, Work.Outputs))
    if (!isOrdinaryFile(Path))
      return decline("'" + Path + "' is not an ordinary file");
  return Success();
}

static int runWithShortcuts(const Run &Job) {
  const Reuse &Policy = Job.Policy;
  if (Job.Work.isSplitLink())
    return Job.execute();
  bool IsTool = std::holds_alternative<ToolDetails>(Job.Work.Details);
  if (!Job.results() && (IsTool || (!Policy.UsesPreambles &&
                                    !Policy.SharesParses && !Policy.Cluster)))
    return Job.runWithoutShortcuts(Policy.NoCache);
  return IsTool ? runTool(Job) : runCompile(Job);
}

int Reuse::operator()(const Job &Work, const Supervisor &Executor) const {
  Run Job(*this, Work, Executor);
  // The first keeps each part by itself, and the second serves other jobs.
  if (Work.Kind == JobKind::Parts || Work.Kind == JobKind::Group)
    return Job.execute();
  if (std::holds_alternative<std::monostate>(Work.Details) &&
      !Work.isSplitLink())
    return Job.runWithoutShortcuts("this kind of job is not kept");
  if (Attempt<> Done = screenJob(Work); !Done)
    return Job.runWithoutShortcuts(Done.declined().Why);
  // The check of a job covers its subjobs.
  return Checks && !Work.Parent
             ? runBothWays(Job, [&] { return runWithShortcuts(Job); })
             : runWithShortcuts(Job);
}

int Run::runWithoutShortcuts(const Twine &Why) const {
  if (!isForOneGroup())
    Executor.note(kindName(Work.Kind) + ": ran: " + Why);
  return execute();
}

int Run::execute() const {
  // A runner checks that their outputs are whole.
  return std::holds_alternative<ToolDetails>(Work.Details) ||
                 Work.Kind == JobKind::Bundle
             ? runToolAfresh(*this)
             : runCommand(Work, services());
}

void Run::reused(StringRef Stage, const Twine &How) const {
  std::string Detail = How.str();
  Executor.note(Stage + ": reused" + (Detail.empty() ? "" : ": ") + Detail);
  Executor.log(StageUse{Stage.str(), /*IsReused=*/true});
}

void Run::ran(StringRef Stage, const Twine &Why) const {
  Executor.note(Stage + ": ran: " + Why);
  Executor.log(StageUse{Stage.str(), /*IsReused=*/false});
}

void Run::lost(const Twine &Cause, int64_t Since) const {
  Executor.log(Loss{Cause.str(), "", timeNow() - Since});
}

bool Run::isForOneGroup() const {
  const auto *Tool = std::get_if<ToolDetails>(&Work.Details);
  return Tool && !Tool->GroupFolder.empty();
}

StringRef Run::workspace() const {
  return isForOneGroup() ? std::get<ToolDetails>(Work.Details).GroupFolder
                         : Policy.Plan.Workspace;
}

void Run::relyOn(const Premises &Facts) const {
  if (Policy.RecordsCommand)
    Executor.log(EncodedPremises{encode(Facts)});
}

bool Run::isTemporary(StringRef Path) const {
  return isInWorkspace(workspace(), Path);
}

bool writeWhole(StringRef Path, StringRef Bytes) {
  return !errorToBool(replaceFile(Path, Bytes));
}

bool deliver(const JobOutline &Work, const ActionResult &Result) {
  if (Result.Outputs.size() != Work.Outputs.size())
    return false;
  for (auto [Path, Output] : zip(Work.Outputs, Result.Outputs))
    if (Output && Result.From != ActionResult::Local &&
        !writeWhole(Path, Output->text()))
      return false;
  outs() << Result.Out;
  errs() << Result.Err;
  return true;
}

std::string changedArgument(ArrayRef<std::string> Old,
                            ArrayRef<std::string> New) {
  // Any other change makes Clang's -cuid follow, so that is named last.
  for (bool NamesID : {false, true}) {
    auto Counts = [&](StringRef Arg) {
      return Arg.starts_with("-cuid=") == NamesID;
    };
    for (const std::string &Arg : New)
      if (Counts(Arg) && !is_contained(Old, Arg))
        return "the argument '" + Arg + "' is new";
    for (StringRef Arg : Old)
      if (Counts(Arg) && !is_contained(New, Arg))
        return "the argument '" + Arg.str() + "' is gone";
  }
  return equal(Old, New) ? "" : "the order of the arguments changed";
}

} // namespace offload
