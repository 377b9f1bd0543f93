#include "driver/reuse/Reuse.h"
#include "bundler/ImageContents.h"
#include "bundler/files/Arguments.h"
#include "bundler/files/FileBytes.h"
#include "driver/cache/Identity.h"
#include "driver/cache/Settings.h"
#include "driver/exec/Staging.h"
#include "driver/exec/process/Apart.h"
#include "driver/launch/Errands.h"
#include "driver/reuse/PartsLink.h"
#include "driver/steps/Steps.h"
#include "driver/toolchain/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ManagedStatic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

/// Stands for the temporary folder in keys and in kept messages.
static constexpr StringLiteral AnyFolder = "<offload-clang-temporary>";

static bool isCompile(const Job &Work) {
  return Work.Kind == JobKind::Compile && Work.Command[0] == ownPath();
}

static bool isTool(const Job &Work) {
  return is_contained(
      {JobKind::Assemble, JobKind::Optimize, JobKind::DeviceLink}, Work.Kind);
}

/// Whether \p Path can be read a second time, or read back. The name of a
/// descriptor leads elsewhere in each job, whatever is behind it.
static bool isOrdinaryFile(StringRef Path) {
  return Path != "-" && !Path.starts_with("/dev/std") &&
         !Path.starts_with("/dev/fd/") && !Path.starts_with("/proc/") &&
         (!sys::fs::exists(Path) || sys::fs::is_regular_file(Path));
}

int Reuse::operator()(const Job &Work, const Supervisor &Executor) const {
  Run Job(*this, Work, Executor);
  if (Work.Kind == JobKind::Split || Work.Kind == JobKind::Parts)
    return Job.execute(); // These keep each part by itself.
  if (std::optional<int> Status = linkParts(Job))
    return *Status;
  bool IsTool = isTool(Work);
  if (!IsTool && !isCompile(Work))
    return Job.plainly("this kind of job is not kept");
  if (Work.Arch.empty())
    return Job.plainly("it does not offload");
  if (isCompile(Work) &&
      (Work.Outputs.empty() || !is_contained(Work.Command, "-o")))
    return Job.plainly("it makes no code");
  if (!Work.SideOutputs.empty())
    return Job.plainly("it also writes '" + Work.SideOutputs.front() + "'");
  for (const std::string &Path :
       concat<const std::string>(Work.Inputs, Work.Outputs))
    if (!isOrdinaryFile(Path))
      return Job.plainly("'" + Path + "' is not an ordinary file");
  if (!Job.results() &&
      (IsTool || (!UsesPreambles && !SharesParses && !Cluster)))
    return Job.plainly(NoCache);
  auto WithShortcuts = [&] { return IsTool ? runTool(Job) : runCompile(Job); };
  return Checks ? runBothWays(Job, WithShortcuts) : WithShortcuts();
}

int Run::plainly(const Twine &Why) const {
  Executor.note(kindName(Work.Kind) + ": ran: " + Why);
  return execute();
}

int Run::execute() const {
  if (!isTool(Work) && Work.Kind != JobKind::Bundle)
    return executeHere();
  if (Ending End = runApart([&] { return executeHere(); }); !End.succeeded())
    leaveLike(End);
  FileBytes Memory;
  for (const std::string &Path : Work.Outputs) {
    if (!isOrdinaryFile(Path) || !sys::fs::exists(Path))
      continue;
    if (Error E = readToolOutput(Path, Memory).takeError()) {
      WithColor::error(errs(), "offload-clang")
          << toString(std::move(E)) << '\n';
      return 1;
    }
  }
  return 0;
}

int Run::executeHere() const {
  Courier Away(Policy.Cluster, Executor);
  if (Work.Command[0] != ownPath())
    return Work.Kind == JobKind::Assemble && assembleAway(Away, Work)
               ? 0
               : executeTool(Work);
  int Status =
      runOwnJob(Work.Command, [&](StringRef Path) { Executor.awaitFile(Path); },
                {results(), [&](const Twine &Line) { Executor.note(Line); },
                 Away ? &Away : nullptr, Policy.Checks});
  llvm_shutdown(); // Prints statistics, if they were asked for.
  return Status;
}

void Run::reused(StringRef Stage, const Twine &How) const {
  std::string Detail = How.str();
  Executor.note(Stage + ": reused" + (Detail.empty() ? "" : ": ") + Detail);
  if (Policy.Cache)
    countStage(*Policy.Cache, Stage, /*Reused=*/true);
}

void Run::ran(StringRef Stage, const Twine &Why) const {
  Executor.note(Stage + ": ran: " + Why);
  if (Policy.Cache)
    countStage(*Policy.Cache, Stage, /*Reused=*/false);
}

Digest Run::key(StringRef Kind, ArrayRef<std::string> Fields) {
  return digestOfFields({Kind, ownIdentity(), packStrings(Fields)});
}

Digest Run::localKey(StringRef Kind, ArrayRef<std::string> Fields) {
  return digestOfFields({key(Kind, Fields), currentFolder()});
}

bool Run::isTemporary(StringRef Path) const {
  StringRef Folder = Policy.Plan.Workspace;
  return !Folder.empty() && Path.consume_front(Folder) && Path.starts_with("/");
}

std::string Run::portable(StringRef Text) const {
  StringRef Folder = Policy.Plan.Workspace;
  return Folder.empty()
             ? Text.str()
             : join(split(unstaged(Policy.Plan, Text), Folder), AnyFolder);
}

bool writeWhole(StringRef Path, StringRef Bytes) {
  return !errorToBool(replaceFile(Path, Bytes));
}

// What it printed comes first, and then two fields for each output: whether it
// was written, and its content.
void Run::keepResult(const Digest &Key) const {
  auto [Out, Err] = printedSoFar();
  Out = portable(Out);
  Err = portable(Err);
  std::vector<StringRef> Fields = {Out, Err};
  FileBytes Memory;
  for (const std::string &Path : Work.Outputs) {
    std::optional<StringRef> Bytes = expectedToOptional(Memory.read(Path));
    if (!Bytes && sys::fs::exists(Path))
      return;
    append_values(Fields, Bytes ? "1" : "", Bytes.value_or(""));
  }
  Policy.Cache->putShared(Key, Fields);
}

bool Run::restoreResult(const Digest &Key, const Move &Paths) const {
  std::optional<Record> Kept = Policy.Cache->getShared(Key);
  if (!Kept || Kept->Fields.size() != 2 + 2 * Work.Outputs.size())
    return false;
  for (auto [Index, Path] : enumerate(Work.Outputs)) {
    StringRef Bytes = (*Kept)[3 + 2 * Index];
    if (!(*Kept)[2 + 2 * Index].empty() &&
        !(Path == valueOf(Work.Command, "-dependency-file")
              ? writeWhole(Path, Paths.dependencyFile(Bytes))
              : writeWhole(Path, Bytes)))
      return false;
  }
  auto Restored = [&](StringRef Said) {
    return join(split(Paths.messages(Said), AnyFolder), Policy.Plan.Workspace);
  };
  outs() << Restored((*Kept)[0]);
  errs() << Restored((*Kept)[1]);
  return true;
}

std::string changedArgument(ArrayRef<StringRef> Old,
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
