#include "driver/parts/Batch.h"
#include "driver/action/ActionCache.h"
#include "driver/action/LocalRunner.h"
#include "driver/action/RemoteRunner.h"
#include "driver/frontend/PartBackend.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

bool isUsable(const ActionResult &Result) {
  return Result.isClean() && !Result.output(0).empty();
}

namespace {

class BatchBuilder {
public:
  BatchBuilder(const PartBatch &Batch, StringRef Scratch,
               const JobServices &Services)
      : Batch(Batch), Scratch(Scratch), SendsAll(Services.hasCluster()),
        Cache(Batch.Settings.Key.empty() ? nullptr : Services.Cache),
        Results(Cache), Remote(Services, &Local) {}

  /// Says whether all parts are usable.
  bool run();

  std::vector<BuiltPart> Built;

private:
  bool prepare(const PendingPart &Wanted);
  bool buildWaiting();
  bool finish(const PendingPart &Wanted, const Digest &Key,
              ActionResult Result);

  const PartBatch &Batch;
  StringRef Scratch;
  /// A cluster takes the whole batch at once.
  bool SendsAll;
  const Store *Cache;
  ActionCache Results;
  LocalRunner Local;
  RemoteRunner Remote;
  /// The parts that have missed the cache, and their actions.
  std::vector<const PendingPart *> Waiting;
  std::vector<Action> Actions;
};

} // namespace

/// Takes the part from the cache, or has it wait.
bool BatchBuilder::prepare(const PendingPart &Wanted) {
  const PartSettings &Settings = Batch.Settings;
  FileBytes Memory;
  Expected<PartModule> Code = PartModule::gather(
      Wanted.Recipe, Settings.Flags,
      [&](uint32_t File) { return Memory.read(Batch.Files[File]); },
      std::holds_alternative<LinkTools>(Settings.Tools) ? PartOf::Link
                                                        : PartOf::Compile);
  if (errorToBool(Code.takeError()))
    return finish(Wanted, {}, {{{.Status = 1}}});
  if (const auto *Compile = std::get_if<CompileTools>(&Settings.Tools))
    chooseProcessor(Code->code(), processorIn(Compile->Args));
  Action Work{.MayRunRemotely = true};
  if (Cache) {
    Work.Tool = PartRun();
    Work.Inputs = {{"settings", Settings.Key},
                   {"code", digestOf(Code->text())}};
    if (std::optional<ActionResult> Kept = Results.find(Work.key()))
      return finish(Wanted, Work.key(), std::move(*Kept));
  }
  Expected<std::string> Bitcode = Code->bitcode();
  if (errorToBool(Bitcode.takeError()))
    return finish(Wanted, {}, {{{.Status = 1}}});
  Work.Tool = PartRun{Settings.Tools, std::move(*Bitcode),
                      Scratch.str() + "-" + utostr(Wanted.Number)};
  Waiting.push_back(&Wanted);
  Actions.push_back(std::move(Work));
  return true;
}

bool BatchBuilder::buildWaiting() {
  ActionResults Made = Results.runAndKeep(Remote, Actions);
  Made.resize(Actions.size(), {{{.Status = 1}}});
  for (auto [Wanted, Work, Result] : zip(Waiting, Actions, Made))
    if (!finish(*Wanted, Work.key(), std::move(Result)))
      return false;
  Waiting.clear();
  Actions.clear();
  return true;
}

bool BatchBuilder::finish(const PendingPart &Wanted, const Digest &Key,
                          ActionResult Result) {
  if (Cache && Result.succeeded() && !Wanted.RecipeKey.empty())
    Cache->putShared(Wanted.RecipeKey, Key);
  bool IsReused = Result.From == ActionResult::Cache;
  return isUsable(
      Built.emplace_back(Wanted.Number, std::move(Result), IsReused).Result);
}

bool BatchBuilder::run() {
  return all_of(Batch.Parts,
                [&](const PendingPart &Each) {
                  return prepare(Each) && (SendsAll || buildWaiting());
                }) &&
         buildWaiting();
}

Error runStep(const PartsStep &Step, const JobServices &Services) {
  Expected<PartBatch> Batch = decodeFile<PartBatch>(Step.Batch);
  if (!Batch)
    return Batch.takeError();
  // If the whole module meets the same error, its backend will report it.
  ScopedFatalErrorHandler OnFatal(
      [](void *, const char *, bool) { leave(UnusablePartStatus); });
  BatchBuilder Builder(*Batch, Step.Output, Services);
  bool AreUsable = Builder.run();
  if (Error E = writeFile(Step.Output, encode(Builder.Built)))
    return E;
  leave(AreUsable ? 0 : UnusablePartStatus);
}

} // namespace offload
