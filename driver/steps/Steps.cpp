#include "driver/steps/Steps.h"
#include "driver/action/SplitCompile.h"
#include "driver/steps/StepArgs.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {
namespace {

struct Step {
  StringRef Name;
  StringRef Options;
  Error (*Run)(const StepArgs &);
};

} // namespace

static Error remoteActionsStep(const StepArgs &Args) {
  return serveRemoteActions(Args.last("input"));
}

static constexpr Step Steps[] = {
    {"package", "!output image wants-ptx", packageStep},
    {"bundle",
     "!output entry align comment compress level take-host-id version "
     "unloadable-on",
     bundleStep},
    {"unbundle", "!input entry comment", unbundleStep},
    {"concatenate", "!output input", concatenateStep},
    {"merge-dependencies", "!output !input phony", mergeDependenciesStep},
    {"select",
     "!scratch !manifest source target arch host-list patched-input "
     "drop-unused "
     "writable-table dry-run warn runtime-list device-runtime assembler",
     selectStep},
    {"stub-names", "!output", stubNamesStep},
    {"verify", "!output !manifest image warn", verifyStep},
    {"verify-table", "!linked !name manifest warn", verifyTableStep},
    {"explain", "manifest source", explainStep},
    {"split",
     "!output !inputs !batches !target manifest library processor feature "
     "level codegen-level mllvm whole-list whole-output keep-whole no-warnings",
     splitStep},
    {"parts", "!output !plan batch whole", partsStep},
    {"remote-actions", "!input", remoteActionsStep},
    {"optimize", "!output !inputs !target manifest library feature level mllvm",
     optimizeStep},
    {"wrap", "!output !host image manifest relocatable emit-llvm", wrapStep},
    {"embed", "!output !host image", embedStep},
    {"sever", "!output !input", severStep},
    {"if-selected", "always", ifSelectedStep},
};

bool isOwnJob(ArrayRef<std::string> Command) {
  return Command.size() > 1 &&
         (Command[1] == "-cc1" || Command[1].starts_with(StepFlag));
}

Error runStep(ArrayRef<std::string> Command, const StepServices &Services) {
  StringRef Name = StringRef(Command[1]).drop_front(StepFlag.size());
  for (const Step &Each : Steps) {
    if (Each.Name != Name)
      continue;
    Expected<StepArgs> Parsed =
        StepArgs::parse(Command.drop_front(2), Each.Options);
    if (!Parsed)
      return Parsed.takeError();
    Parsed->Services = Services;
    return Each.Run(*Parsed);
  }
  return createStringError("there is no step '" + Name + "'");
}

/// This is the plain path, so it uses neither the cache nor another machine.
static int runPass(ArrayRef<std::string> Args, AwaitFile Await,
                   const StepServices &Services) {
  SplitBackend Split;
  if (!Args.empty() && Args.front() == SplitFlag) {
    Args = Args.drop_front();
    Split = [&](function_ref<std::string()> Module) {
      return compileInParts(Args, Module,
                            {.Remote = {.Job = Services.Remote.Job}});
    };
  }
  return runFrontend(Args, Await, Services.BeginBackend, Split);
}

int runOwnJob(ArrayRef<std::string> Command, AwaitFile Await,
              const StepServices &Services) {
  if (!Command[1].starts_with(StepFlag))
    return runPass(Command.drop_front(2), Await, Services);
  if (Error E = runStep(Command, Services)) {
    handleAllErrors(std::move(E), [](const ErrorInfoBase &Problem) {
      WithColor::error(errs(), "offload-clang") << Problem.message() << '\n';
    });
    return 1;
  }
  return 0;
}

} // namespace offload
