#include "driver/summary/Summary.h"
#include "support/files/Text.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace offload {

static std::string timeText(int64_t Nanoseconds) {
  return secondsText(std::chrono::nanoseconds(Nanoseconds));
}

static int64_t timeOf(const Activity &Done) {
  return sum_of(map_range(
      Done.Costs, [](const StageCost &Each) { return Each.Nanoseconds; }));
}

static bool isSlower(const StageCost &A, const StageCost &B) {
  return A.Nanoseconds > B.Nanoseconds;
}

static void printStages(raw_ostream &Out, ArrayRef<Activity> Build) {
  std::vector<StageCost> Sums;
  for (const Activity &Done : Build) {
    for (const StageCost &Each : Done.Costs) {
      StageCost &Sum = costOf(Sums, Each.Stage);
      Sum = {Each.Stage, Sum.Nanoseconds + Each.Nanoseconds, Sum.Ran + Each.Ran,
             Sum.Reused + Each.Reused};
    }
  }
  sort(Sums, isSlower);
  constexpr char Row[] = "{0,-14}{1,12}{2,8}{3,8}\n";
  Out << formatv(Row, "Stage", "Time", "Reused", "Ran");
  // A preamble's time is part of the front end's.
  for (const StageCost &Each : Sums)
    Out << formatv(Row, Each.Stage,
                   Each.Nanoseconds ? timeText(Each.Nanoseconds) : "",
                   Each.Reused, Each.Ran);
}

static void printSlowest(raw_ostream &Out, ArrayRef<Activity> Build,
                         StringRef Folder) {
  constexpr size_t MostShown = 5;
  auto Order = to_vector(make_pointer_range(Build));
  sort(Order, [](const Activity *A, const Activity *B) {
    return timeOf(*A) > timeOf(*B);
  });
  Out << "The slowest:\n";
  for (const Activity *Done : ArrayRef(Order).take_front(MostShown)) {
    StringRef Name = Done->Unit;
    Name.consume_front((Folder + "/").str());
    Out << formatv("{0,10}  {1}", timeText(timeOf(*Done)),
                   withoutControls(Name));
    if (auto Most = min_element(Done->Costs, isSlower);
        Most != Done->Costs.end())
      Out << formatv(" ({0} {1})", Most->Stage, timeText(Most->Nanoseconds));
    Out << '\n';
  }
}

static void printAdvice(raw_ostream &Out, ArrayRef<Activity> Build,
                        int64_t Total) {
  struct Gain {
    int64_t Time = 0, Sources = 0;
    bool IsPaidOnce = false;

    /// The first source does not yet know that others are like it, and the
    /// second builds the preamble.
    int64_t saved() const {
      return IsPaidOnce ? Time / Sources * (Sources - 2) : Time;
    }
  };
  std::map<StringRef, Gain> Gains;
  for (const Activity &Done : Build) {
    for (const Loss &Each : Done.Losses) {
      Gain &Sum = Gains[Each.Cure];
      Sum = {Sum.Time + Each.Nanoseconds.value_or(0), Sum.Sources + 1,
             Each.IsPaidOnce};
    }
  }
  auto Best = max_element(Gains, [](const auto &A, const auto &B) {
    return A.second.saved() < B.second.saved();
  });
  if (Best == Gains.end() || Best->second.saved() <= Total / 20) {
    Out << "No change is known that would save more than 5%.\n";
    return;
  }
  Out << formatv("The change that would save the most, up to {0} in {1}:\n"
                 "  {2}\n",
                 timeText(Best->second.saved()),
                 counted(Best->second.Sources, "source"),
                 withoutControls(Best->first));
}

void printSummary(raw_ostream &Out, ArrayRef<Activity> Build,
                  StringRef Folder) {
  if (Build.empty()) {
    Out << "The cache knows of no build in '" << withoutControls(Folder)
        << "'.\n";
    return;
  }
  int64_t Total = sum_of(map_range(Build, timeOf));
  Out << formatv("{0} took {1} of job time when last built.\n\n",
                 counted(Build.size(), "file"), timeText(Total));
  printStages(Out, Build);
  printSlowest(Out << '\n', Build, Folder);
  printAdvice(Out << '\n', Build, Total);
}

} // namespace offload
