// Compiles one batch of a split link's parts. Without --batch it compiles
// whatever is left, and lists the linker's inputs. With --whole it lists the
// whole program's.

#include "driver/action/LocalRunner.h"
#include "driver/cache/Settings.h"
#include "driver/steps/PartPlan.h"
#include "driver/steps/Steps.h"
#include "runtime-glue/DeviceNames.h"
#include "support/Codec.h"
#include "support/files/Arguments.h"
#include "support/process/Fork.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>

using namespace llvm;

namespace offload {
namespace {

class PartMaker {
public:
  PartMaker(const PartPlan &Plan, const StepServices &Services,
            RemoteExecutor Cluster)
      : Plan(Plan), Services(Services),
        Cache(Plan.SettingsKey.empty() ? nullptr : Services.Cache),
        Remote(Cluster, &Local), Cached(Cache) {}

  /// Takes the part from the cache, or sets it aside for build().
  Error prepare(const PendingPart &Wanted);
  /// Builds the parts that are set aside.
  Error build();

private:
  Error finish(const PendingPart &Wanted, const Digest &Key,
               const ActionResult &Result) const;
  /// A part that cannot be loaded or written out has no result.
  Error fail(const PendingPart &Wanted, Error Why) const;

  const PartPlan &Plan;
  const StepServices &Services;
  const Store *Cache;
  LocalRunner Local;
  RemoteRunner Remote;
  ActionCache Cached;
  /// Of the parts that are set aside.
  std::vector<const PendingPart *> Waiting;
  std::vector<Action> Actions;
};

} // namespace

Error PartMaker::fail(const PendingPart &Wanted, Error Why) const {
  return finish(
      Wanted, {},
      {{{.Status = 1}, "", toString(std::move(Why))}, {}, ActionResult::Local});
}

Error PartMaker::prepare(const PendingPart &Wanted) {
  FileBytes Memory;
  Expected<PartModule> Code =
      PartModule::gather(Wanted.Recipe, Plan.Flags, [&](uint32_t File) {
        return Memory.read(Plan.Files[File]);
      });
  if (!Code)
    return fail(Wanted, Code.takeError());
  Action Work{.Tool = PartRun{Plan.Tools, "", Wanted.Object},
              .MayRunRemotely = true};
  if (Cache) {
    Work.Inputs = {{"settings", Plan.SettingsKey},
                   {"code", digestOf(Code->text())}};
    if (std::optional<ActionResult> Kept =
            Services.Checks ? std::nullopt : Cached.find(Work.key()))
      return finish(Wanted, Work.key(), *Kept);
  }
  if (Error E =
          Code->bitcode().moveInto(std::get_if<PartRun>(&Work.Tool)->Bitcode))
    return fail(Wanted, std::move(E));
  Waiting.push_back(&Wanted);
  Actions.push_back(std::move(Work));
  return Error::success();
}

Error PartMaker::build() {
  // A check keeps nothing before it has compared.
  ActionResults Results = Services.Checks ? Remote.run(Actions)
                                          : Cached.runAndKeep(Remote, Actions);
  for (auto [Result, Wanted, Work] : zip_first(Results, Waiting, Actions))
    if (Error E = finish(*Wanted, Work.key(), Result))
      return E;
  Waiting.clear();
  Actions.clear();
  return Error::success();
}

/// Results that cannot be used all lead to the same link.
static bool differ(const ActionResult &A, const ActionResult &B) {
  return isUsable(A) != isUsable(B) ||
         (isUsable(A) && A.output(0) != B.output(0));
}

Error PartMaker::finish(const PendingPart &Wanted, const Digest &Key,
                        const ActionResult &Result) const {
  bool IsReused = Result.From == ActionResult::Cache;
  StringRef How = IsReused ? "reused"
                  : Cache  ? "ran: its code or options are new"
                           : "ran: the cache is off";
  if (Cache && Services.Checks) {
    for (const std::optional<ActionResult> &Kept :
         {findByRecipe(*Cache, Wanted.Key), Cached.find(Key)}) {
      if (Kept && differ(*Kept, Result))
        return writeFile(differenceMark(Wanted.Object), "");
      if (Kept)
        How = "ran: to check the cache, which has the same";
    }
    Cached.keep(Key, Result);
  }
  Services.Note("part " + quotedName(Wanted.Recipe.Name) + ": " + How);
  if (Cache && Result.succeeded()) {
    Cache->putShared(Wanted.Key, Key);
    countStage(*Cache, "part", IsReused);
  }
  return writeResult(Wanted.Object, Result);
}

static bool isBuilt(const PendingPart &Wanted) {
  return sys::fs::exists(Wanted.Object);
}

/// Stops at the first that cannot be used, unless they go to \p Cluster, which
/// takes them all at once.
static Error makeParts(const StepArgs &Args, const PartPlan &Plan,
                       ArrayRef<const PendingPart *> Parts,
                       RemoteExecutor Cluster) {
  PartMaker Maker(Plan, Args.Services, Cluster);
  bool SendsAll = bool(Cluster);
  for (const PendingPart *Each : Parts) {
    if (Error E = Maker.prepare(*Each))
      return E;
    if (SendsAll)
      continue;
    if (Error E = Maker.build())
      return E;
    if (!isBuilt(*Each))
      break;
  }
  return Maker.build();
}

/// Whatever goes wrong, a crash included, only leaves parts without objects. It
/// may not go wrong in the whole program, and if it does, that link reports it.
static void tryParts(const StepArgs &Args, const PartPlan &Plan,
                     ArrayRef<const PendingPart *> Parts,
                     RemoteExecutor Cluster) {
  if (Parts.empty())
    return;
  Ending End = runInFork([&] {
    return errorToBool(makeParts(Args, Plan, Parts, Cluster)) ? 1 : 0;
  });
  // Memory has run out, and the whole program would need more.
  if (End.Signal == SIGKILL)
    leaveLike(End);
}

static Error writeLinkerInputs(const StepArgs &Args, const PartPlan &Plan,
                               bool IsSplit) {
  std::string List = Args.last("output");
  Strings Inputs = Plan.WholeInputs;
  std::ignore = sys::fs::remove(Plan.WholeList);
  if (IsSplit) {
    if (Error E = writeFile(splitMark(List), ""))
      return E;
    Inputs = Plan.Objects;
    append_range(Inputs, Plan.OtherInputs);
  } else if (!Plan.WholeList.empty()) {
    if (Error E = writeResponseFile(Plan.WholeList, Inputs))
      return E;
    Inputs = {Plan.WholeOutput};
  }
  return writeResponseFile(List, Inputs);
}

Error partsStep(const StepArgs &Args) {
  PartPlan Plan;
  std::optional<int> Batch;
  if (Error E = decodeFile<PartPlan>(Args.last("plan")).moveInto(Plan))
    return E;
  if (Error E = Args.number("batch").moveInto(Batch))
    return E;
  if (Args.has("whole"))
    return writeLinkerInputs(Args, Plan, /*IsSplit=*/false);

  std::vector<const PendingPart *> Left;
  for (auto [Number, Parts] : enumerate(Plan.Batches))
    if (!Batch || std::cmp_equal(*Batch, Number))
      for (const PendingPart &Each : Parts)
        if (!isBuilt(Each))
          Left.push_back(&Each);
  auto FindMarked = [&](function_ref<std::string(StringRef)> Mark) {
    return find_if(Left, [&](const PendingPart *Each) {
      return sys::fs::exists(Mark(Each->Object));
    });
  };
  auto Failed = FindMarked(failureMark);
  if (Failed == Left.end()) {
    tryParts(Args, Plan, Left, Batch ? Args.Services.Remote : RemoteExecutor());
    Failed =
        find_if(Left, [](const PendingPart *Each) { return !isBuilt(*Each); });
  }
  if (Batch)
    return Error::success();
  if (auto Wrong = FindMarked(differenceMark); Wrong != Left.end())
    return cacheDiffers("the part with " + quotedName((*Wrong)->Recipe.Name));
  if (Failed != Left.end())
    Args.Services.Note("split: kept whole: " + whyUnusable((*Failed)->Recipe));
  return writeLinkerInputs(Args, Plan,
                           Failed == Left.end() && !Plan.Objects.empty());
}

} // namespace offload
