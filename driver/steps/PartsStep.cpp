// Compiles one batch of a split link's parts. Without --batch it compiles
// whatever is left, and lists the linker's inputs. With --whole it lists the
// whole program's.

#include "bundler/files/Arguments.h"
#include "bundler/files/Fields.h"
#include "driver/cache/Settings.h"
#include "driver/exec/process/Apart.h"
#include "driver/launch/Errands.h"
#include "driver/steps/PartPlan.h"
#include "driver/steps/Steps.h"
#include "runtime-glue/DeviceNames.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/Support/FileSystem.h"
#include <csignal>

using namespace llvm;

namespace offload {
namespace {

class PartMaker {
public:
  PartMaker(const PartPlan &Plan, const StepServices &Services)
      : Plan(Plan), Services(Services), Builder(Plan.Tools) {}

  /// Takes the part from the cache, or sets it aside for build().
  Error prepare(const PendingPart &Wanted);
  /// Builds those parts, by way of \p Away unless that is null.
  Error build(const Courier *Away);

private:
  Error finish(const PendingPart &Wanted, const Digest &Key,
               const CompiledPart &Result, bool IsReused) const;

  const PartPlan &Plan;
  const StepServices &Services;
  PartBuilder Builder;
  /// Of the parts that are set aside.
  std::vector<std::pair<const PendingPart *, Digest>> Waiting;
  Strings Bitcode;
};

} // namespace

Error PartMaker::prepare(const PendingPart &Wanted) {
  FileBytes Memory;
  Expected<PartModule> Code =
      PartModule::gather(Wanted.Recipe, Plan.Flags, [&](uint32_t File) {
        return Memory.read(Plan.Files[File]);
      });
  if (!Code)
    return finish(Wanted, {}, {"", {toString(Code.takeError())}},
                  /*IsReused=*/false);
  Digest Key;
  if (const Store *Cache = Services.Cache) {
    Key = digestOfFields({"part", Plan.SettingsKey, Code->text()});
    if (std::optional<CompiledPart> Kept =
            Services.Checks ? std::nullopt : findByCode(*Cache, Key))
      return finish(Wanted, Key, *Kept, /*IsReused=*/true);
  }
  Expected<std::string> Bytes = Code->bitcode();
  if (!Bytes)
    return finish(Wanted, Key, {"", {toString(Bytes.takeError())}},
                  /*IsReused=*/false);
  Waiting.emplace_back(&Wanted, Key);
  Bitcode.push_back(std::move(*Bytes));
  return Error::success();
}

Error PartMaker::build(const Courier *Away) {
  std::vector<CompiledPart> Results;
  if (Away)
    Results = buildPartsAway(*Away, Plan.Tools, Bitcode);
  for (auto [Number, Part] : enumerate(Waiting)) {
    const auto &[Wanted, Key] = Part;
    if (Number == Results.size())
      if (Error E = Builder.build(Bitcode[Number], Wanted->Object)
                        .moveInto(Results.emplace_back()))
        return E;
    if (Error E = finish(*Wanted, Key, Results[Number], /*IsReused=*/false))
      return E;
    // A builder repeats what LLVM has printed, so later results are not sound.
    if (!isUsable(Results[Number]))
      break;
  }
  Waiting.clear();
  Bitcode.clear();
  return Error::success();
}

/// Results that cannot be used all lead to the same link.
static bool differ(const CompiledPart &A, const CompiledPart &B) {
  return isUsable(A) != isUsable(B) || (isUsable(A) && A.Bytes != B.Bytes);
}

Error PartMaker::finish(const PendingPart &Wanted, const Digest &Key,
                        const CompiledPart &Result, bool IsReused) const {
  const Store *Cache = Services.Cache;
  StringRef How = IsReused ? "reused"
                  : Cache  ? "ran: its code or options are new"
                           : "ran: the cache is off";
  if (Cache && Services.Checks) {
    for (const std::optional<CompiledPart> &Kept :
         {findByRecipe(*Cache, Wanted.Key), findByCode(*Cache, Key)}) {
      if (Kept && differ(*Kept, Result))
        return writeFile(differenceMark(Wanted.Object), "");
      if (Kept)
        How = "ran: to check the cache, which has the same";
    }
  }
  Services.Note("part " + quotedName(Wanted.Recipe.Name) + ": " + How);
  if (Cache && !Result.Bytes.empty()) {
    if (!IsReused)
      keepByCode(*Cache, Key, Result);
    keepByRecipe(*Cache, Wanted.Key, Key);
    countStage(*Cache, "part", IsReused);
  }
  return writeResult(Wanted.Object, Result);
}

static bool isBuilt(const PendingPart &Wanted) {
  return sys::fs::exists(Wanted.Object);
}

/// Stops at the first that cannot be used, unless they go by way of \p Away.
static Error makeParts(const StepArgs &Args, const PartPlan &Plan,
                       ArrayRef<const PendingPart *> Parts,
                       const Courier *Away) {
  PartMaker Maker(Plan, Args.Services);
  for (const PendingPart *Each : Parts) {
    if (Error E = Maker.prepare(*Each))
      return E;
    if (Away)
      continue;
    if (Error E = Maker.build(nullptr))
      return E;
    if (!isBuilt(*Each))
      break;
  }
  return Maker.build(Away);
}

/// Whatever goes wrong, a crash included, only leaves parts without objects. It
/// may not go wrong in the whole program, and if it does, that link reports it.
static void tryParts(const StepArgs &Args, const PartPlan &Plan,
                     ArrayRef<const PendingPart *> Parts, const Courier *Away) {
  if (Parts.empty())
    return;
  Ending End = runApart(
      [&] { return errorToBool(makeParts(Args, Plan, Parts, Away)) ? 1 : 0; });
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
  if (Error E = readFields<PartPlan>(Args.last("plan")).moveInto(Plan))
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
    tryParts(Args, Plan, Left, Batch ? Args.Services.Away : nullptr);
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
