#include "driver/parts/Pipeline.h"
#include "driver/action/ActionCache.h"
#include "driver/cache/Settings.h"
#include "runtime-glue/DeviceNames.h"
#include "support/process/Resources.h"
#include "wrapper/partition/Excerpts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using namespace llvm;

namespace offload {

namespace {

class PartPipeline {
public:
  PartPipeline(Partition Split, std::vector<PartInput> Inputs,
               const PartSettings &Settings, const JobServices &Services)
      : Split(std::move(Split)), Inputs(std::move(Inputs)), Settings(Settings),
        Services(Services),
        Cache(Settings.Key.empty() ? nullptr : Services.Cache) {}
  PartPipeline(const PartPipeline &) = delete;
  ~PartPipeline() { removeFolder(); }

  Attempt<ActionResults> run(ArrayRef<Summary> Summaries);

private:
  Digest recipeKey(const Part &Recipe) const;
  std::vector<PendingPart> restore();
  Attempt<> provideFile(uint32_t File);
  std::string write(const Twine &Name, StringRef Bytes);
  Attempt<> build(std::vector<PendingPart> Pending);
  Attempt<> checkUsable() const;
  void explain() const;
  void removeFolder() const;
  [[noreturn]] void fail(const Captured &End) const;
  [[noreturn]] void fail(Error Problem) const;

  Partition Split;
  /// The excerpts follow the caller's inputs.
  std::vector<PartInput> Inputs;
  std::vector<Excerpt> Excerpts;
  FileBytes Memory;
  const PartSettings &Settings;
  const JobServices &Services;
  const Store *Cache;
  std::vector<BuiltPart> Built;
  /// For the files of the subjobs. It is made when the first is written.
  SmallString<128> Folder;
};

} // namespace

void PartPipeline::removeFolder() const {
  if (!Folder.empty())
    std::ignore = sys::fs::remove_directories(Folder);
}

void PartPipeline::fail(const Captured &End) const {
  // What is in the workspace stays for the executor, which looks for a full
  // disk.
  if (Services.Workspace.empty())
    removeFolder();
  errs() << End.Err;
  leaveLike(End);
}

void PartPipeline::fail(Error Problem) const {
  WithColor::error(errs(), "offload-clang")
      << toString(std::move(Problem)) << '\n';
  fail(Captured{{.Status = 1}});
}

/// Returns the path.
std::string PartPipeline::write(const Twine &Name, StringRef Bytes) {
  if (Folder.empty()) {
    SmallString<128> Model(Services.Workspace.empty()
                               ? "offload-parts"
                               : (Services.Workspace + "/parts").str());
    if (!Services.Workspace.empty())
      std::ignore = sys::fs::make_absolute(Model);
    if (std::error_code Code = sys::fs::createUniqueDirectory(Model, Folder))
      fail(createFileError(std::exchange(Folder, {}), Code));
  }
  std::string Path = (Folder + "/" + Name).str();
  if (Error E = writeFile(Path, Bytes))
    fail(std::move(E));
  return Path;
}

Digest PartPipeline::recipeKey(const Part &Recipe) const {
  if (!Cache || Inputs.front().Content.empty())
    return {};
  std::vector<PartSource> Sources = Recipe.Sources;
  std::vector<Digest> Contents;
  for (PartSource &Source : Sources)
    Contents.push_back(Inputs[std::exchange(Source.File, 0)].Content);
  return digestOfFields("recipe", Settings.Key, Sources, Contents);
}

/// Takes from the cache the parts whose inputs are unchanged, and returns the
/// others.
std::vector<PendingPart> PartPipeline::restore() {
  std::vector<PendingPart> Pending;
  for (auto [Number, Recipe] : enumerate(Split.Parts)) {
    Digest RecipeKey = recipeKey(Recipe);
    std::optional<Digest> Key =
        RecipeKey.empty() ? std::nullopt : Cache->getShared<Digest>(RecipeKey);
    if (std::optional<ActionResult> Kept =
            Key ? ActionCache(Cache).find(*Key) : std::nullopt)
      Built.push_back({Number, std::move(*Kept), /*IsReused=*/true});
    else
      Pending.push_back({Number, Recipe, RecipeKey});
  }
  return Pending;
}

Attempt<> PartPipeline::provideFile(uint32_t File) {
  PartInput &Input = Inputs[File];
  if (!Input.Path.empty())
    return Success();
  if (size_t First = Inputs.size() - Excerpts.size(); File >= First) {
    const Excerpt &Wanted = Excerpts[File - First];
    if (Attempt<> Done = provideFile(Wanted.File); !Done)
      return Done;
    Expected<std::string> Bytes =
        makeExcerpt(Inputs[Wanted.File].Bytes, Wanted.Kept);
    if (!Bytes)
      return decline(Bytes.takeError());
    Input.Bytes = Memory.keep(*Bytes);
  }
  Input.Path = write(Twine(File) + ".bc", Input.Bytes);
  return Success();
}

/// The largest parts go first, and batches shrink as the work runs out, so that
/// the cores finish together. No result depends on this. \p Least is the weight
/// that is worth a process.
static std::vector<std::vector<PendingPart>>
makeBatches(std::vector<PendingPart> Parts, uint64_t Least, unsigned Cores) {
  // What a part costs even if it has no code.
  uint64_t PerPart = Least / 20;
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

static bool hasCrashed(const Ending &End) {
  return is_contained({SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGFPE},
                      End.Signal);
}

Attempt<> PartPipeline::build(std::vector<PendingPart> Pending) {
  for (const PendingPart &Each : Pending)
    for (const PartSource &Source : Each.Recipe.Sources)
      if (Attempt<> Done = provideFile(Source.File); !Done)
        return Done;
  PartBatch Batch{Settings};
  for (const PartInput &Each : Inputs)
    Batch.Files.push_back(Each.Path);

  // A link weighs optimized instructions, and a compile those of its front end.
  uint64_t Least =
      std::holds_alternative<LinkTools>(Settings.Tools) ? 600 : 4000;
  constexpr unsigned CoresOfCluster = 32;
  std::vector<Job> Jobs;
  for (std::vector<PendingPart> &Parts :
       makeBatches(std::move(Pending), Least,
                   std::max(Services.hasCluster() ? CoresOfCluster : 1,
                            usableCores()))) {
    Batch.Parts = std::move(Parts);
    std::string Path = write("batch-" + Twine(Jobs.size()), encode(Batch));
    Jobs.push_back(
        stepJob(JobKind::Parts, "", PartsStep{Path + ".built", Path}));
  }

  for (auto [Work, End] : zip(Jobs, Services.runSubjobs(Jobs))) {
    if (!End || hasCrashed(*End))
      continue;
    if (End->Signal || (End->Status && End->Status != UnusablePartStatus))
      fail(*End);
    Expected<std::vector<BuiltPart>> Made =
        decodeFile<std::vector<BuiltPart>>(Work.Outputs.front());
    if (Made)
      append_range(Built, *Made);
    else if (End->succeeded())
      fail(Made.takeError());
    else
      consumeError(Made.takeError());
  }
  if (Attempt<> Done = checkUsable();
      !Done || Built.size() == Split.Parts.size())
    return Done;
  return decline("the backend failed on one of its parts");
}

Attempt<> PartPipeline::checkUsable() const {
  for (const BuiltPart &Each : Built)
    if (!isUsable(Each.Result))
      return decline("the part with " +
                     quotedName(Split.Parts[Each.Number].Name) +
                     " does not compile without a message");
  return Success();
}

void PartPipeline::explain() const {
  size_t Reused = count_if(Built, std::mem_fn(&BuiltPart::IsReused));
  if (Cache) {
    countStage(*Cache, "part", /*Reused=*/true, Reused);
    countStage(*Cache, "part", /*Reused=*/false, Built.size() - Reused);
  }
  Services.note(Split.describe(Reused));
  for (const std::string &Reason : Split.Reasons)
    Services.note("split: kept together: " + Reason);
  for (const BuiltPart &Each : Built)
    if (!Each.IsReused)
      Services.note(
          "part " + quotedName(Split.Parts[Each.Number].Name) + ": ran: " +
          (Cache ? "its code or options are new" : "the cache is off"));
}

Attempt<ActionResults> PartPipeline::run(ArrayRef<Summary> Summaries) {
  Excerpts = planExcerpts(Summaries, Split.Parts);
  for (const Excerpt &Each : Excerpts)
    Inputs.push_back(
        {.Content = digestOfFields(Inputs[Each.File].Content, Each.Kept)});
  std::vector<PendingPart> Pending = restore();
  if (Attempt<> Done = checkUsable(); !Done)
    return Done.declined();
  if (Attempt<> Done = build(std::move(Pending)); !Done)
    return Done.declined();
  sort(Built, [](const BuiltPart &A, const BuiltPart &B) {
    return A.Number < B.Number;
  });
  explain();
  ActionResults Results;
  for (BuiltPart &Each : Built)
    Results.push_back(std::move(Each.Result));
  return Results;
}

Attempt<ActionResults> buildParts(Partition Split,
                                  std::vector<PartInput> Inputs,
                                  ArrayRef<Summary> Summaries,
                                  const PartSettings &Settings,
                                  const JobServices &Services) {
  return PartPipeline(std::move(Split), std::move(Inputs), Settings, Services)
      .run(Summaries);
}

} // namespace offload
