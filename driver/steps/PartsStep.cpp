// Compiles one batch of a split link's parts. Without --batch it compiles
// whatever is left, prints the parts' messages, and lists the linker's inputs.

#include "bundler/files/Arguments.h"
#include "bundler/files/Fields.h"
#include "driver/cache/Settings.h"
#include "driver/launch/Errands.h"
#include "driver/steps/PartPlan.h"
#include "driver/steps/Steps.h"
#include "runtime-glue/DeviceNames.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/Support/FileSystem.h"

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
    return writeResult(Wanted.Object, {"", {toString(Code.takeError())}});
  Digest Key;
  if (const Store *Cache = Services.Cache) {
    Key = digestOfFields({"part", Plan.SettingsKey, Code->text()});
    if (std::optional<CompiledPart> Kept = findByCode(*Cache, Key))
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
  }
  Waiting.clear();
  Bitcode.clear();
  return Error::success();
}

Error PartMaker::finish(const PendingPart &Wanted, const Digest &Key,
                        const CompiledPart &Result, bool IsReused) const {
  const Store *Cache = Services.Cache;
  Services.Note("part " + quotedName(Wanted.Recipe.Name) +
                (IsReused ? ": reused"
                 : Cache  ? ": ran: its code or options are new"
                          : ": ran: the cache is off"));
  if (Cache && !Result.Bytes.empty()) {
    if (!IsReused)
      keepByCode(*Cache, Key, Result);
    keepByRecipe(*Cache, Wanted.Key, Key);
    countStage(*Cache, "part", IsReused);
  }
  return writeResult(Wanted.Object, Result);
}

/// In the order of the parts, whichever job made them. What a copied function
/// causes in several is said once.
static Error printMessages(const PartPlan &Plan) {
  StringSet<> Said;
  for (const std::string &Object : Plan.Objects) {
    if (!sys::fs::exists(messagesFile(Object)))
      continue;
    Expected<Strings> Messages = readFields<Strings>(messagesFile(Object));
    if (!Messages)
      return Messages.takeError();
    for (StringRef Message : *Messages)
      if (Said.insert(Message).second)
        errs() << Message.rtrim() << '\n';
  }
  return Error::success();
}

/// What fails in a part may work in the whole, as when inline assembly names a
/// variable. If not, the linker reports it as it always would.
static Error writeLinkerInputs(const StepArgs &Args, const PartPlan &Plan,
                               const PendingPart *Failed) {
  if (Failed)
    Args.Services.Note("split: kept whole: the part with " +
                       quotedName(Failed->Recipe.Name) + " does not compile");
  Strings Inputs = Plan.WholeInputs;
  std::ignore = sys::fs::remove(Plan.WholeList);
  if (!Failed && !Plan.Objects.empty()) {
    if (Error E = printMessages(Plan))
      return E;
    Inputs = Plan.Objects;
    append_range(Inputs, Plan.OtherInputs);
  } else if (!Plan.WholeList.empty()) {
    if (Error E = writeResponseFile(Plan.WholeList, Inputs))
      return E;
    Inputs = {Plan.WholeOutput};
  }
  return writeResponseFile(Args.last("output"), Inputs);
}

Error partsStep(const StepArgs &Args) {
  PartPlan Plan;
  std::optional<int> Batch;
  if (Error E = readFields<PartPlan>(Args.last("plan")).moveInto(Plan))
    return E;
  if (Error E = Args.number("batch").moveInto(Batch))
    return E;
  PartMaker Maker(Plan, Args.Services);
  const PendingPart *Failed = nullptr;
  for (auto [Number, Parts] : enumerate(Plan.Batches)) {
    if (Batch && std::cmp_not_equal(*Batch, Number))
      continue;
    if (Batch && Args.Services.Away) {
      for (const PendingPart &Each : Parts)
        if (Error E = Maker.prepare(Each))
          return E;
      return Maker.build(Args.Services.Away);
    }
    for (const PendingPart &Each : Parts) {
      if (!Failed && !sys::fs::exists(Each.Object) &&
          !sys::fs::exists(messagesFile(Each.Object))) {
        if (Error E = Maker.prepare(Each))
          return E;
        if (Error E = Maker.build(nullptr))
          return E;
      }
      if (!Failed && !sys::fs::exists(Each.Object))
        Failed = &Each;
    }
  }
  return Batch ? Error::success() : writeLinkerInputs(Args, Plan, Failed);
}

} // namespace offload
