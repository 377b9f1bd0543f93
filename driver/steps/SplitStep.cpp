// Splits the bitcode of a device link into parts, takes from the cache those
// that it has, and deals the rest into batches.

#include "driver/cache/Identity.h"
#include "driver/cache/Settings.h"
#include "driver/steps/PartPlan.h"
#include "driver/steps/Steps.h"
#include "driver/toolchain/ToolOptions.h"
#include "support/Codec.h"
#include "support/files/Arguments.h"
#include "support/files/Text.h"
#include "support/process/Resources.h"
#include "wrapper/partition/PartModule.h"
#include "wrapper/partition/Partition.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {
namespace {

class Splitter {
public:
  explicit Splitter(const StepArgs &Args)
      : Args(Args), Cache(Args.Services.Cache), Stem(Args.last("output")) {}
  Error run();

private:
  Error planLink();
  Expected<Summary> summaryOf(const DeviceFile &File);
  Attempt<Partition> split(const StringSet<> &Registered);
  Digest recipeKey(const Part &Recipe) const;
  Error listFiles();
  Error planParts(Partition Parts);

  const StepArgs &Args;
  const Store *Cache;
  std::string Stem;
  FileBytes Memory;
  std::vector<DeviceFile> Files;
  std::vector<Digest> Digests;
  std::vector<Summary> Summaries;
  PartPlan Plan;
  /// A file whose summary a check has found to be wrong in the cache, or null.
  const DeviceFile *Misdescribed = nullptr;
};

} // namespace

Expected<Summary> Splitter::summaryOf(const DeviceFile &File) {
  if (!Cache)
    return summarize(File.Bytes);
  Digest Key = digestOfFields("summary", ownIdentity(),
                              Digests.emplace_back(digestOf(File.Bytes)));
  std::optional<Summary> Kept = Cache->get<Summary>(Key);
  if (Kept && !Args.Services.Checks)
    return std::move(*Kept);
  Expected<Summary> Made = summarize(File.Bytes);
  if (Kept && (!Made || encode(*Made) != encode(*Kept)))
    Misdescribed = &File;
  if (Made && !Kept)
    Cache->put(Key, *Made);
  return Made;
}

/// A refusal says why the link stays whole. If an input is at fault, its linker
/// will report that.
Attempt<Partition> Splitter::split(const StringSet<> &Registered) {
  if (Args.has("keep-whole"))
    return decline("'" + Args.last("keep-whole") + "' is given");
  if (StringRef Name = variableThatWritesFile(); !Name.empty())
    return decline(Name + " is set");
  StringRef Assembler = Plan.Tools.Options.rules().Traits.Assembler;
  for (const DeviceFile &File : Files) {
    if (Error E = summaryOf(File).moveInto(Summaries.emplace_back()))
      return decline(
          createFileError(sys::path::filename(File.Name), std::move(E)));
    std::string Obstacle = Summaries.back().Obstacle;
    // The sources' sizes and times would be in what an assembler makes of a
    // part.
    if (Summaries.back().HasDebugInfo && !Assembler.empty())
      Obstacle = ("debug information for " + Assembler).str();
    if (!Obstacle.empty())
      return decline("'" + sys::path::filename(File.Name) + "' has " +
                     Obstacle);
  }
  Attempt<std::string> Flags = mergeFlags(Summaries);
  if (!Flags)
    return Flags.declined();
  Plan.Flags = *Flags;
  // Without optimization, the whole program does not merge equal literals.
  if (Plan.Tools.Options.Level == 0)
    for (Summary &File : Summaries)
      for (Global &Each : File.Globals)
        Each.Traits &= ~Literal;
  return partition(Summaries, Plan.Tools.Options, Registered);
}

Digest Splitter::recipeKey(const Part &Recipe) const {
  std::vector<PartSource> Sources = Recipe.Sources;
  std::vector<Digest> Contents;
  for (PartSource &Source : Sources)
    Contents.push_back(Digests[std::exchange(Source.File, 0)]);
  return digestOfFields("recipe", Plan.SettingsKey, Sources, Contents);
}

/// The largest parts go first, and batches shrink as the work runs out, so that
/// the cores finish together. No result depends on this.
static std::vector<std::vector<PendingPart>>
makeBatches(std::vector<PendingPart> Parts, unsigned Cores) {
  // In instructions: what a part costs even if it has none, and the least that
  // is worth a process.
  constexpr uint64_t PerPart = 30, Least = 600;
  sort(Parts, [](const PendingPart &A, const PendingPart &B) {
    return A.Recipe.Weight > B.Recipe.Weight;
  });
  uint64_t Left = 0, Room = 0;
  for (const PendingPart &Each : Parts)
    Left += Each.Recipe.Weight + PerPart;
  uint64_t Shares = 2ULL * Cores;
  std::vector<std::vector<PendingPart>> Batches;
  for (PendingPart &Each : Parts) {
    if (!Room) {
      Batches.emplace_back();
      Room = std::max(Least, Left / Shares);
    }
    Left -= Each.Recipe.Weight + PerPart;
    Room -= std::min(Room, Each.Recipe.Weight + PerPart);
    Batches.back().push_back(std::move(Each));
  }
  return Batches;
}

Error Splitter::listFiles() {
  for (auto [Number, File, Content] : enumerate(Files, Summaries)) {
    Plan.Files.push_back(
        File.IsMember ? formatv("{0}-{1}.bc", Stem, Number).str() : File.Name);
    if (File.IsMember)
      if (Error E = writeFile(Plan.Files.back(), File.Bytes))
        return E;
    // nvlink has a list of its own for these.
    if (!Content.IsBitcode && !Args.has("whole-list"))
      Plan.OtherInputs.push_back(File.Name);
  }
  return Error::success();
}

Error Splitter::planParts(Partition Split) {
  const TargetTraits &Target = Plan.Tools.Options.rules().Traits;
  Plan.Tools.Assembler = Args.command();
  Attempt<Digest> Assembler = Digest();
  if (Cache && !Plan.Tools.Assembler.empty())
    Assembler = toolIdentity(Cache, Plan.Tools.Assembler.front());
  if (!Assembler) {
    Args.Services.Note("split: none cached: " + Assembler.declined().Why);
    Cache = nullptr;
  }
  if (Cache)
    Plan.SettingsKey = digestOfFields(ownIdentity(), *Assembler, Plan);
  if (Error E = listFiles())
    return E;

  std::vector<PendingPart> Pending;
  for (auto [Number, Recipe] : enumerate(Split.Parts)) {
    Plan.Objects.push_back(
        formatv("{0}-{1}{2}", Stem, Number, Target.ObjectExtension));
    // A printed plan that was cut short leaves its files for the next run.
    for (const std::string &Stale :
         {Plan.Objects.back(), failureMark(Plan.Objects.back())})
      std::ignore = sys::fs::remove(Stale);
    Digest Key = Cache ? recipeKey(Recipe) : Digest();
    std::optional<ActionResult> Kept = Cache && !Args.Services.Checks
                                           ? findByRecipe(*Cache, Key)
                                           : std::nullopt;
    if (Kept && !isUsable(*Kept)) {
      Args.Services.Note("split: kept whole: " + whyUnusable(Recipe));
      Plan.Objects.clear();
      return Error::success();
    }
    if (!Kept)
      Pending.push_back({std::move(Recipe), Plan.Objects.back(), Key});
    else if (Error E = writeResult(Plan.Objects.back(), *Kept))
      return E;
  }
  size_t Reused = Split.Parts.size() - Pending.size();
  if (Cache)
    countStage(*Cache, "part", /*Reused=*/true, Reused);
  Args.Services.Note(Split.describe(Reused));
  for (const std::string &Reason : Split.Reasons)
    Args.Services.Note("split: kept together: " + Reason);
  constexpr unsigned CoresOfCluster = 32;
  Plan.Batches = makeBatches(
      std::move(Pending),
      std::max(Args.Services.Remote ? CoresOfCluster : 1, usableCores()));
  return Error::success();
}

Error Splitter::planLink() {
  Strings Paths;
  StringSet<> Registered;
  if (Error E = readCodeOptions(Args).moveInto(Plan.Tools.Options))
    return E;
  Plan.Tools.Options.Warns = !Args.has("no-warnings") ||
                             !Plan.Tools.Options.rules().Traits.CanHideWarnings;
  if (Error E = readInputPaths(Args).moveInto(Paths))
    return E;
  if (Error E = readRegistered(Args).moveInto(Registered))
    return E;
  if (Error E = readDeviceFiles(Paths, Memory).moveInto(Files))
    return E;
  Attempt<Partition> Parts = split(Registered);
  if (!Parts)
    Args.Services.Note("split: kept whole: " + Parts.declined().Why);
  else if (Error E = planParts(std::move(*Parts)))
    return E;
  if (Misdescribed)
    return cacheDiffers("the summary of '" +
                        sys::path::filename(Misdescribed->Name) + "'");
  Plan.WholeList = Args.last("whole-list");
  Plan.WholeOutput = Args.last("whole-output");
  Plan.WholeInputs = ArrayRef(Paths).drop_back(Args.all("library").size());
  return Error::success();
}

Error Splitter::run() {
  // Without its list, the target is not needed.
  if (sys::fs::exists(Args.last("inputs")))
    if (Error E = planLink())
      return E;
  Strings Batches;
  for (size_t Number = 0; Number < Plan.Batches.size(); ++Number)
    Batches.push_back("--batch=" + utostr(Number));
  if (Error E = writeResponseFile(Args.last("batches"), Batches))
    return E;
  return Args.write(encode(Plan));
}

Error splitStep(const StepArgs &Args) {
  // An archive's bitcode gets its symbol table from its target.
  initializeTargets();
  return Splitter(Args).run();
}

} // namespace offload
