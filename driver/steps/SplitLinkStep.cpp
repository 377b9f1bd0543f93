// Links a device image from the parts of its bitcode. Unless those compile and
// link without a message of their own, the whole program is linked in their
// place, and has the last word.

#include "driver/cache/Identity.h"
#include "driver/parts/Pipeline.h"
#include "driver/steps/Steps.h"
#include "driver/toolchain/ToolDetails.h"
#include "driver/toolchain/ToolOptions.h"
#include "support/files/Arguments.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <csignal>

using namespace llvm;

namespace offload {

namespace {

class SplitLink {
public:
  SplitLink(const SplitLinkStep &Step, const JobServices &Services)
      : Step(Step), Services(Services), Cache(Services.Cache) {}
  Error run();

private:
  Attempt<> summarizeInputs();
  Attempt<PartSettings> settings() const;
  Attempt<ActionResults> compileParts();
  Expected<Strings> writeObjects(const ActionResults &Parts) const;
  Captured runTool(Job Work) const;
  Expected<Captured> link(ArrayRef<std::string> Inputs) const;
  Error linkWholeProgram(const Twine &Why) const;

  const SplitLinkStep &Step;
  const JobServices &Services;
  const Store *Cache;
  FileBytes Memory;
  LinkedProgram Program;
  /// One of each for each of the program's files.
  std::vector<PartInput> Inputs;
  std::vector<Summary> Summaries;
};

} // namespace

static Expected<Summary> summaryOf(const PartInput &Input, const Store *Cache) {
  if (!Cache)
    return summarize(Input.Bytes);
  Digest Key = digestOfFields("summary", ownIdentity(), Input.Content);
  if (std::optional<Summary> Kept = Cache->get<Summary>(Key))
    return std::move(*Kept);
  Expected<Summary> Made = summarize(Input.Bytes);
  if (Made)
    Cache->put(Key, *Made);
  return Made;
}

/// If an input is at fault, the whole program's link will report that.
Attempt<> SplitLink::summarizeInputs() {
  StringRef Assembler = Program.Options.rules().Traits.Assembler;
  for (const DeviceFile &File : Program.Files) {
    Inputs.push_back({File.Bytes, File.IsMember ? "" : File.Name,
                      Cache ? digestOf(File.Bytes) : Digest()});
    Summary &Found = Summaries.emplace_back();
    if (Error E = summaryOf(Inputs.back(), Cache).moveInto(Found))
      return decline(
          createFileError(sys::path::filename(File.Name), std::move(E)));
    // The sources' sizes and times would be in what an assembler makes of a
    // part.
    if (Found.HasDebugInfo && !Assembler.empty())
      Found.Obstacle = ("debug information for " + Assembler).str();
    if (!Found.Obstacle.empty())
      return decline("'" + sys::path::filename(File.Name) + "' has " +
                     Found.Obstacle);
    // Without optimization, the whole program does not merge equal literals.
    if (Program.Options.Level == 0)
      for (Global &Each : Found.Globals)
        Each.Traits &= ~Literal;
  }
  return Success();
}

Attempt<PartSettings> SplitLink::settings() const {
  Attempt<std::string> Flags = mergeFlags(Summaries);
  if (!Flags)
    return Flags.declined();
  LinkTools Tools{Program.Options, Step.Assembler};
  Tools.Options.Warns =
      !Step.HidesWarnings || !Tools.Options.rules().Traits.CanHideWarnings;
  PartSettings Settings{std::move(Tools), std::move(*Flags)};
  if (!Cache)
    return Settings;
  if (Attempt<Digest> Assembler =
          Step.Assembler.empty() ? Digest()
                                 : toolIdentity(Cache, Step.Assembler.front()))
    Settings.Key = digestOfFields(ownIdentity(), *Assembler, Settings);
  else
    Services.note("split: none cached: " + Assembler.declined().Why);
  return Settings;
}

Attempt<ActionResults> SplitLink::compileParts() {
  if (!Services.MaySplit)
    return decline("the check needs the whole program");
  if (!Step.KeepsWholeFor.empty())
    return decline("'" + Step.KeepsWholeFor + "' is given");
  if (StringRef Name = variableThatWritesFile(); !Name.empty())
    return decline(Name + " is set");
  if (Attempt<> Done = summarizeInputs(); !Done)
    return Done.declined();
  Attempt<PartSettings> Settings = settings();
  if (!Settings)
    return Settings.declined();
  Attempt<Partition> Split =
      partition(Summaries, Program.Options, Program.Registered);
  if (!Split)
    return Split.declined();
  return buildParts(std::move(*Split), Inputs, Summaries, *Settings, Services);
}

/// Returns what the linker is to read.
Expected<Strings> SplitLink::writeObjects(const ActionResults &Parts) const {
  const TargetTraits &Target = Program.Options.rules().Traits;
  Strings Objects;
  for (auto [Number, Each] : enumerate(Parts)) {
    Objects.push_back(
        formatv("{0}.part-{1}{2}", Step.Stem, Number, Target.ObjectExtension));
    if (Error E = writeFile(Objects.back(), Each.output(0)))
      return E;
  }
  // A linker that reads no bitcode has a list of its own for these.
  for (auto [File, Content] : zip(Program.Files, Summaries))
    if (!Content.IsBitcode && Step.Assembler.empty())
      Objects.push_back(File.Name);
  return Objects;
}

Captured SplitLink::runTool(Job Work) const {
  Work.Target = Step.Code.Target;
  Work.Details = Cache ? describeTool(Work, Services.Workspace)
                       : ToolDetails{"the cache is off"};
  return Services.runSubjobs(Work).front().value_or(Captured{{.Status = 1}});
}

Expected<Captured> SplitLink::link(ArrayRef<std::string> Inputs) const {
  if (Error E = writeResponseFile(Step.List, Inputs))
    return E;
  return runTool(jobOfArguments(JobKind::DeviceLink, "", Step.Linker));
}

/// Makes a subjob's messages this job's, and its failure too.
static void adopt(const Captured &End) {
  outs() << End.Out;
  errs() << End.Err;
  if (!End.succeeded())
    leaveLike(End);
}

Error SplitLink::linkWholeProgram(const Twine &Why) const {
  Services.note("split: kept whole: " + Why);
  Strings Linked = Program.Inputs;
  if (!Step.Assembler.empty()) {
    std::string Assembly = wholeAssemblyFile(Step.Stem);
    Linked = {wholeObjectFile(Step.Code.Target, Step.Stem)};
    adopt(runTool(
        stepJob(JobKind::Optimize, "", OptimizeStep{Assembly, Step.Code})));
    std::vector<Argument> Command(Step.Assembler.begin(), Step.Assembler.end());
    append_values(Command, "-o", Argument::output("", Linked.front()),
                  Argument::input("", Assembly));
    adopt(runTool(jobOfArguments(JobKind::Assemble, "", std::move(Command))));
  }
  Expected<Captured> End = link(Linked);
  if (End)
    adopt(*End);
  return End.takeError();
}

Error SplitLink::run() {
  if (Error E = LinkedProgram::read(Step.Code, Memory).moveInto(Program))
    return E;
  Attempt<ActionResults> Parts = compileParts();
  if (!Parts)
    return linkWholeProgram(Parts.declined().Why);
  Expected<Strings> Objects = writeObjects(*Parts);
  if (!Objects)
    return Objects.takeError();
  Expected<Captured> End = link(*Objects);
  if (!End)
    return End.takeError();
  // If memory has run out, the whole program would need more.
  if (!End->succeeded() && End->Signal != SIGKILL)
    return linkWholeProgram("the link of the parts fails");
  if (End->succeeded() && !Program.Options.rules()
                               .withoutHarmlessWarnings(End->Out + End->Err)
                               .empty())
    return linkWholeProgram("the link of the parts has a message");
  adopt(*End);
  return Error::success();
}

Error runStep(const SplitLinkStep &Step, const JobServices &Services) {
  return SplitLink(Step, Services).run();
}

} // namespace offload
