#include "driver/steps/OwnJobs.h"
#include "driver/action/RemoteRunner.h"
#include "driver/frontend/Frontend.h"
#include "driver/frontend/internals/Admission.h"
#include "driver/parts/Batch.h"
#include "driver/parts/SplitCompile.h"
#include "driver/steps/Steps.h"
#include "support/process/Program.h"
#include "llvm/Support/ManagedStatic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

bool isOwnJob(ArrayRef<std::string> Command) {
  return Command.size() > 1 &&
         (Command[1] == "-cc1" || Command[1].starts_with(StepFlag));
}

static Error runStep(const RemoteActionsStep &Step) {
  return serveRemoteActions(Step.Request);
}

static Error runStep(const TrialsStep &) { return installVerdicts(); }

static Error runStep(const IfSelectedStep &Step) {
  JobCommand Command{.AlwaysRuns = Step.AlwaysRuns};
  Strings Conditions;
  for (StringRef Word : Step.Command) {
    if (Word.consume_front(ConditionFlag))
      Conditions.push_back(Word.str());
    else
      Command.Args.emplace_back(Word).Conditions =
          std::exchange(Conditions, {});
  }
  leave(runCommand(Command, {}));
}

/// Runs the one of those steps that has the \p Name.
template <class Step, class... Others>
static Error runNamedStep(StringRef Name, ArrayRef<Argument> Args,
                          const JobServices &Services) {
  if (Name == Step::Name) {
    Step Parsed;
    if (Error E = parseOptions(Args, Parsed.options()))
      return E;
    if constexpr (requires { runStep(Parsed, Services); })
      return runStep(Parsed, Services);
    else
      return runStep(Parsed);
  }
  if constexpr (sizeof...(Others) > 0)
    return runNamedStep<Others...>(Name, Args, Services);
  return createStringError("there is no step '" + Name + "'");
}

/// \p Args start with --offload-step.
static int runAnyStep(ArrayRef<Argument> Args, const JobServices &Services) {
  Error Problems = runNamedStep<
      PackageStep, GroupStep, BundleStep, UnbundleStep, ConcatenateStep,
      MergeDependenciesStep, EmbedStep, SelectStep, StubNamesStep, OptimizeStep,
      SplitLinkStep, PartsStep, RemoteActionsStep, VerifyStep, WrapStep,
      VerifyTableStep, ExplainStep, SeverStep, TrialsStep, IfSelectedStep>(
      StringRef(Args.front().Text).drop_front(StepFlag.size()),
      Args.drop_front(), Services);
  int Status = Problems ? 1 : 0;
  handleAllErrors(std::move(Problems), [](const ErrorInfoBase &Problem) {
    WithColor::error(errs(), "offload-clang") << Problem.message() << '\n';
  });
  return Status;
}

/// This is the plain path, so it uses neither the cache nor another machine.
static int runPass(ArrayRef<std::string> Args, const JobServices &Services) {
  const Supervisor *Executor = Services.Executor;
  bool MaySplit = !Args.empty() && Args.front() == SplitFlag;
  Args = Args.drop_front(MaySplit ? 1 : 0);
  SplitBackend Split;
  if (MaySplit && Services.MaySplit)
    Split = [&](function_ref<std::string()> Module) {
      return compileInParts(
          Args, {}, Module,
          {.Executor = Executor, .Workspace = Services.Workspace});
    };
  if (!Executor)
    return runFrontend(Args, [](StringRef) {}, nullptr, Split);
  Executor->enter(CompileStage::FrontEnd);
  int Status = runFrontend(
      Args, [&](StringRef Path) { Executor->awaitFile(Path); },
      [&] { Executor->enter(CompileStage::Backend); }, Split);
  llvm_shutdown(); // Prints statistics, if they were asked for.
  return Status;
}

int runCommand(const JobCommand &Command, const JobServices &Services) {
  JobCommand Selected{Command.selectedArguments()};
  if (Selected.Args.empty())
    return 0;
  Strings Words = Selected.command();
  if (Words.front() != ownPath() || !isOwnJob(Words))
    return executeTool(Words, Command.TakesResponseFile);
  return Words[1] == "-cc1"
             ? runPass(ArrayRef(Words).drop_front(2), Services)
             : runAnyStep(ArrayRef(Selected.Args).drop_front(), Services);
}

int runOwnJob(ArrayRef<std::string> Command) {
  JobCommand Own{{Command.begin(), Command.end()}};
  Own.Args.front() = ownPath();
  return runCommand(Own, {});
}

} // namespace offload
