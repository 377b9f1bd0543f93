#include "driver/summary/Activity.h"
#include "driver/cache/Settings.h"
#include "driver/graph/TemporaryPaths.h"
#include "support/files/PathText.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

/// An entry with another is of another version.
static constexpr StringLiteral Format = "activity 1";

StageCost &costOf(std::vector<StageCost> &Costs, StringRef Stage) {
  auto At = find_if(Costs,
                    [&](const StageCost &Each) { return Each.Stage == Stage; });
  return At == Costs.end() ? Costs.emplace_back(Stage.str()) : *At;
}

static void addLosses(std::vector<Loss> &Sums, const FinishedJob &Job) {
  for (const Loss &Lost : Job.Result.Losses) {
    if (Lost.Cure.empty())
      continue;
    auto At =
        find_if(Sums, [&](const Loss &Each) { return Each.Cure == Lost.Cure; });
    Loss &Sum = At == Sums.end()
                    ? Sums.emplace_back("", Lost.Cure, 0, Lost.IsPaidOnce)
                    : *At;
    Sum.Nanoseconds = Sum.Nanoseconds.value_or(0) + Job.timeOf(Lost).count();
  }
}

/// With no links in it, as the current folder has none.
static std::string fullPath(StringRef Path) {
  SmallString<128> Full(Path), Folder;
  std::ignore = sys::fs::make_absolute(Full);
  if (sys::fs::real_path(sys::path::parent_path(Full), Folder))
    return Full.str().str();
  sys::path::append(Folder, sys::path::filename(Full));
  return Folder.str().str();
}

void recordActivity(const Store &Cache, ArrayRef<FinishedJob> Unit,
                    StringRef Workspace) {
  if (Unit.empty())
    return;
  Activity Done{currentFolder(), fullPath(Unit.front().Work.Unit)};
  Store::Counters Counts;
  for (const FinishedJob &Each : Unit) {
    for (const StageUse &Use : Each.Result.Uses) {
      StageCost &Cost = costOf(Done.Costs, Use.Stage);
      ++(Use.IsReused ? Cost.Reused : Cost.Ran);
      ++Counts[stageCounter(Use.Stage, Use.IsReused)];
    }
    for (auto [Stage, Time] : Each.stages()) {
      StageCost &Cost = costOf(Done.Costs, Stage);
      Cost.Nanoseconds += Time.count();
      Cost.Ran += Each.Result.Uses.empty() && Time.count();
    }
    addLosses(Done.Losses, Each);
    for (const std::string &Path : Each.Work.Outputs)
      if (Done.Output.empty() && !isInWorkspace(Workspace, Path))
        Done.Output = fullPath(Path);
  }
  // A command that uses none of the cache does not create it.
  if (!Counts.empty())
    Cache.count(Counts);
  Cache.addToJournal(encode(Format, Done));
}

std::vector<Activity> latestActivity(const Store &Cache, StringRef Folder) {
  std::map<Strings, Activity> Latest;
  for (StringRef Entry : Cache.journal())
    if (std::optional<Activity> Done = Entry.consume_front(encode(Format))
                                           ? decode<Activity>(Entry)
                                           : std::nullopt;
        Done &&
        (isInFolder(Folder, Done->Folder) || isInFolder(Folder, Done->Unit)))
      Latest[{Done->Unit, Done->Output}] = *Done;
  auto Values = make_second_range(Latest);
  return {Values.begin(), Values.end()};
}

} // namespace offload
