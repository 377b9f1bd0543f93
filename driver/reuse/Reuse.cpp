#include "driver/reuse/Reuse.h"
#include "driver/cache/DependencyManifest.h"
#include "driver/graph/TemporaryPaths.h"
#include "driver/reuse/PartsLink.h"
#include "driver/steps/Steps.h"
#include "support/process/Program.h"
#include "llvm/Support/ManagedStatic.h"

using namespace llvm;

namespace offload {

/// What rules out every shortcut for a compile or a tool.
static Attempt<> screenJob(const Job &Work) {
  if (Work.Arch.empty())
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

int Reuse::operator()(const Job &Work, const Supervisor &Executor) const {
  Run Job(*this, Work, Executor);
  if (Work.Kind == JobKind::Split || Work.Kind == JobKind::Parts)
    return Job.execute(); // These keep each part by itself.
  if (std::optional<int> Status = linkParts(Job))
    return *Status;
  if (std::holds_alternative<std::monostate>(Work.Details))
    return Job.runWithoutShortcuts("this kind of job is not kept");
  if (Attempt<> Done = screenJob(Work); !Done)
    return Job.runWithoutShortcuts(Done.declined().Why);
  bool IsTool = std::holds_alternative<ToolDetails>(Work.Details);
  if (!Job.results() &&
      (IsTool || (!UsesPreambles && !SharesParses && !Cluster)))
    return Job.runWithoutShortcuts(NoCache);
  auto WithShortcuts = [&] { return IsTool ? runTool(Job) : runCompile(Job); };
  return Checks ? runBothWays(Job, WithShortcuts) : WithShortcuts();
}

int Run::runWithoutShortcuts(const Twine &Why) const {
  Executor.note(kindName(Work.Kind) + ": ran: " + Why);
  return execute();
}

int Run::execute() const {
  // A runner checks that their outputs are whole.
  return std::holds_alternative<ToolDetails>(Work.Details) ||
                 Work.Kind == JobKind::Bundle
             ? runToolAfresh(*this)
             : start(Work);
}

int Run::start(const JobCommand &Command) const {
  if (!Command.isOwn())
    return executeTool(Command.command(), Command.TakesResponseFile);
  Executor.enter(CompileStage::FrontEnd);
  int Status = runOwnJob(
      Command.command(), [&](StringRef Path) { Executor.awaitFile(Path); },
      {.Cache = results(),
       .Note = [&](const Twine &Line) { Executor.note(Line); },
       .BeginBackend = [&] { Executor.enter(CompileStage::Backend); },
       .Remote = remote(),
       .Checks = Policy.Checks});
  llvm_shutdown(); // Prints statistics, if they were asked for.
  return Status;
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
