// Runs an assembler or a bundler once for each group of a source's kernels.
// Each run is an action of its own, and a subjob if the cache lacks it. The
// assembler's outputs are the members of an archive, and the bundler's follow
// one another, as they do in a linked program.

#include "bundler/KernelGroups.h"
#include "driver/graph/StepArguments.h"
#include "driver/reuse/Reuse.h"
#include "support/files/Archives.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

namespace {

struct GroupRun {
  Job Work;
  /// Of its inputs.
  uint64_t Size = 0;
  std::optional<ActionResult> Result;
};

class GroupedTool {
public:
  GroupedTool(const Run &Job, size_t Count) : Job(Job), Groups(Count) {}
  Error run();

private:
  Error prepare();
  Error runMissing();
  [[noreturn]] void fail(const Captured &End) const;
  void printMessages() const;
  Error writeOutput() const;

  const Run &Job;
  std::vector<GroupRun> Groups;
};

} // namespace

size_t countGroups(const Run &Job) {
  const auto *Details = std::get_if<ToolDetails>(&Job.Work.Details);
  // An assembler can take the whole module. A bundler has to follow it.
  if (!Details || Details->GroupList.empty() ||
      (!Job.Policy.Splits && Job.Work.Kind == JobKind::Assemble))
    return 1;
  FileBytes Memory;
  return KernelGroups::ofStub(
             expectedToOptional(Memory.read(Details->GroupList)).value_or(""))
      .value_or(KernelGroups())
      .size();
}

/// Gives each group a folder, in which the files have the same names for any
/// group of any source.
Error GroupedTool::prepare() {
  for (auto [Number, Each] : enumerate(Groups)) {
    auto Details = std::get<ToolDetails>(Job.Work.Details);
    Details.GroupList.clear();
    Details.GroupFolder = Job.Work.Outputs.front() + "." + utostr(Number);
    if (!Job.results())
      Details.WhyUncacheable = "the cache is off";
    Details.MayRunRemotely &= Job.Policy.Cluster != nullptr;
    if (std::error_code Code = sys::fs::create_directory(Details.GroupFolder))
      return createFileError(Details.GroupFolder, Code);
    Each.Work = {{.Kind = Job.Work.Kind,
                  .Target = Job.Work.Target,
                  .Outputs = {Details.GroupFolder + "/output"}},
                 Job.Work};
    Each.Work.redirect(Job.Work.Outputs.front(), Each.Work.Outputs.front());
    Each.Work.Details = std::move(Details);
  }
  for (auto [Place, Input] : enumerate(Job.Work.Args)) {
    if (Input.Is != Argument::Input)
      continue;
    // An assembler's output is an archive itself.
    std::string Path = Input.Text + GroupStep::Suffix.str();
    if (!sys::fs::exists(Path))
      Path = Input.Text;
    FileBytes Memory;
    Expected<StringRef> Bytes = Memory.read(Path);
    auto Pieces = Bytes ? readArchive(Path, *Bytes, Memory) : Bytes.takeError();
    if (!Pieces)
      return Pieces.takeError();
    if (Pieces->size() != Groups.size())
      return createStringError("'" + Path + "' is cut short");
    for (auto [Piece, Each] : zip(*Pieces, Groups)) {
      Strings &Inputs = Each.Work.Inputs;
      Inputs.push_back(std::get<ToolDetails>(Each.Work.Details).GroupFolder +
                       "/input" + utostr(Inputs.size()));
      Each.Work.Args[Place].Text = Inputs.back();
      Each.Size += Piece.Bytes.size();
      if (Error E = writeFile(Inputs.back(), Piece.Bytes))
        return E;
    }
  }
  return Error::success();
}

static Captured runOnWholeModule(const Run &Job) {
  Reuse Whole = Job.Policy;
  Whole.Splits = false;
  return captureFork(
      [&] { return Run(Whole, Job.Work, Job.Executor).execute(); });
}

/// An error is reported as it is for the whole module, with its line there.
void GroupedTool::fail(const Captured &End) const {
  Captured Whole;
  if (!End.Signal && Job.Work.Kind == JobKind::Assemble)
    Whole = runOnWholeModule(Job);
  const Captured &Shown = Whole.succeeded() ? End : Whole;
  outs() << Shown.Out;
  errs() << Shown.Err;
  leaveLike(Shown);
}

Error GroupedTool::runMissing() {
  std::vector<GroupRun *> Missing;
  for (GroupRun &Each : Groups)
    if (Each.Result = findToolResult(Run(Job.Policy, Each.Work, Job.Executor));
        !Each.Result)
      Missing.push_back(&Each);
  StringRef Stage = kindName(Job.Work.Kind);
  if (Missing.empty())
    Job.reused(Stage, utostr(Groups.size()) + " groups of kernels");
  else if (Job.results())
    Job.ran(Stage, utostr(Missing.size()) + " of " + utostr(Groups.size()) +
                       " groups of kernels are new");

  sort(Missing, [](auto *A, auto *B) {
    return std::pair(B->Size, A) < std::pair(A->Size, B);
  });
  SubjobResults Ended = Job.services().runSubjobs(
      map_to_vector<0>(Missing, [](GroupRun *Each) { return Each->Work; }));
  for (const std::optional<Captured> &End : Ended)
    if (End && !End->succeeded())
      fail(*End);
  for (auto [Each, End] : zip(Missing, Ended)) {
    Expected<Blob> Output = Blob::ofToolOutput(Each->Work.Outputs.front());
    if (!Output)
      return Output.takeError();
    Each->Result = {End.value_or(Captured()), {*Output}};
  }
  return Error::success();
}

/// What is said of the options, or of a function that has copies, comes once.
/// Only the whole module can give a message its line.
void GroupedTool::printMessages() const {
  SetVector<StringRef> Out, Err;
  bool HasPlace = false;
  for (const GroupRun &Each : Groups) {
    Out.insert_range(split(Each.Result->Out, '\n'));
    Err.insert_range(split(Each.Result->Err, '\n'));
    HasPlace |= StringRef(Each.Result->Err).contains(Each.Work.Inputs.front());
  }
  if (HasPlace && Job.Work.Kind == JobKind::Assemble) {
    Captured Whole = runOnWholeModule(Job);
    outs() << Whole.Out;
    errs() << Whole.Err;
    if (!Whole.succeeded())
      leaveLike(Whole);
    return;
  }
  auto Print = [](raw_ostream &Stream, ArrayRef<StringRef> Lines) {
    for (StringRef Line : Lines)
      if (!Line.empty())
        Stream << Line << '\n';
  };
  Print(outs(), Out.getArrayRef());
  Print(errs(), Err.getArrayRef());
}

Error GroupedTool::writeOutput() const {
  std::vector<ArchiveMember> Members;
  for (const GroupRun &Each : Groups)
    Members.push_back(
        {.Name = utostr(Members.size()), .Bytes = Each.Result->output(0)});
  if (Job.Work.Kind == JobKind::Assemble)
    return writeArchive(Job.Work.Outputs.front(), Members);
  return replaceFile(
      Job.Work.Outputs.front(),
      join(map_range(Members, std::mem_fn(&ArchiveMember::Bytes)), ""));
}

Error GroupedTool::run() {
  if (Error E = prepare())
    return E;
  if (Error E = runMissing())
    return E;
  printMessages();
  return writeOutput();
}

int runForEachGroup(const Run &Job, size_t Groups) {
  Error Problem = GroupedTool(Job, Groups).run();
  if (!Problem)
    return 0;
  WithColor::error(errs(), "offload-clang")
      << toString(std::move(Problem)) << '\n';
  return 1;
}

} // namespace offload
