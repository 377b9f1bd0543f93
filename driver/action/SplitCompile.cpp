#include "driver/action/SplitCompile.h"
#include "driver/action/ActionCache.h"
#include "driver/action/LocalRunner.h"
#include "driver/cache/Settings.h"
#include "driver/exec/Helpers.h"
#include "driver/frontend/ModuleBytes.h"
#include "driver/frontend/Shortcuts.h"
#include "runtime-glue/DeviceNames.h"
#include "wrapper/partition/ChecksumMask.h"
#include "wrapper/partition/PartModule.h"
#include "wrapper/partition/Unit.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;

namespace offload {

namespace {

/// How far a part has come. A helper process hands this back.
struct Progress {
  std::optional<ActionResult> Result;
  bool IsReused = false;
  /// Only while it waits to be sent to another machine.
  std::optional<Action> Unsent;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(Progress &P) {
    return std::tie(P.Result, P.IsReused, P.Unsent);
  }
};

class SplitCompile {
public:
  SplitCompile(ArrayRef<std::string> Args, const SplitServices &Services)
      : Args(Args), Services(Services), Executor(Services.Remote.Job),
        Cached(Services.Cache) {}

  Attempt<CompiledModule> run(function_ref<std::string()> Module);

private:
  Attempt<> plan(const DisabledShortcuts &Options);
  Progress advance(const Part &Recipe, bool Sends);
  void advanceAll(bool Sends);
  void sendAll();
  Attempt<> findUnusable(bool MayLack) const;
  std::vector<size_t> unfinished() const;
  Attempt<BackendWarnings> mergeWarnings() const;
  Attempt<CompiledModule> join() const;
  void explain() const;

  ArrayRef<std::string> Args;
  const SplitServices &Services;
  const Supervisor *Executor;
  LocalRunner Local;
  ActionCache Cached;

  std::string Bitcode;
  const TargetRules *Rules = nullptr;
  Summary Unit;
  ChecksumMask Checksums;
  Partition Split;
  Strings Symbols;
  std::vector<Progress> States;
};

} // namespace

Attempt<> SplitCompile::plan(const DisabledShortcuts &Options) {
  LLVMContext Context;
  Expected<LazyModule> Source = LazyModule::open(Bitcode, Context);
  if (!Source)
    return decline(Source.takeError());
  if (Error E = Source->summarize().moveInto(Unit))
    return decline(std::move(E));
  Rules = TargetRules::ofTriple(Source->IR->getTargetTriple());
  Attempt<Partition> Parts =
      partitionUnit(*Source, Unit, Rules->Traits, Options.IsRelocatable);
  if (!Parts)
    return Parts.declined();
  Split = std::move(*Parts);
  Symbols = symbolsOf(*Source, Split);
  States.resize(Split.Parts.size());
  if (!Options.CompressesDebugInfo)
    Checksums.apply(*Source->IR, Bitcode);
  return Success();
}

/// Runs in a helper process.
Progress SplitCompile::advance(const Part &Recipe, bool Sends) {
  Expected<PartModule> Code = PartModule::gather(
      Recipe, Unit.Flags, [&](uint32_t) { return StringRef(Bitcode); },
      PartOf::Compile);
  if (errorToBool(Code.takeError()))
    return {};
  Action Work;
  auto &Tool = Work.Tool.emplace<BackendPartRun>(Args.vec());
  if (Services.Cache) {
    Work.Inputs = {{"options", Services.Options},
                   {"code", digestOf(Code->text())}};
    if (std::optional<ActionResult> Kept = Cached.find(Work.key()))
      return {std::move(Kept), /*IsReused=*/true};
  }
  if (errorToBool(Code->bitcode().moveInto(Tool.Bitcode)))
    return {};
  if (Sends)
    return {.Unsent = std::move(Work)};
  return {std::move(Cached.runAndKeep(Local, Work).front())};
}

/// The largest come first, so that the cores finish together.
std::vector<size_t> SplitCompile::unfinished() const {
  std::vector<size_t> Left;
  copy_if(seq(States.size()), std::back_inserter(Left),
          [&](size_t Number) { return !States[Number].Result; });
  sort(Left, [&](size_t A, size_t B) {
    return Split.Parts[A].Weight > Split.Parts[B].Weight;
  });
  return Left;
}

void SplitCompile::advanceAll(bool Sends) {
  std::vector<size_t> Left = unfinished();
  auto Advance = [&](size_t Task) -> TaskOutcome {
    Progress Now = advance(Split.Parts[Left[Task]], Sends);
    return {encode(Now), Now.Result ? !Now.Result->isClean() : !Now.Unsent};
  };
  Tasks Work{.Run = Advance};
  for (size_t Number : Left)
    Work.Names.push_back("part " + quotedName(Split.Parts[Number].Name));
  for (auto [Number, Bytes] : zip(Left, shareOut(Work, Executor)))
    States[Number] = decode<Progress>(Bytes.value_or("")).value_or(Progress());
}

void SplitCompile::sendAll() {
  constexpr size_t MostBatches = 32;
  std::vector<size_t> Left = unfinished();
  erase_if(Left, [&](size_t Number) { return !States[Number].Unsent; });
  std::vector<std::vector<size_t>> Batches(std::min(Left.size(), MostBatches));
  for (auto [Place, Number] : enumerate(Left))
    Batches[Place % Batches.size()].push_back(Number);

  Supervisor Slotless = Executor->forHelper();
  RemoteRunner Remote({Services.Remote.Cluster, &Slotless}, nullptr);
  auto Send = [&](size_t Task) -> TaskOutcome {
    std::vector<Action> Actions;
    for (size_t Number : Batches[Task]) {
      Actions.push_back(States[Number].Unsent.value_or(Action()));
      Actions.back().MayRunRemotely = true;
    }
    return {encode(Cached.runAndKeep(Remote, Actions))};
  };
  std::vector<std::optional<std::string>> Replies;
  Executor->whileIdle([&] {
    Replies =
        shareOut({Strings(Batches.size()), Send, Batches.size()}, nullptr);
  });
  for (auto [Numbers, Bytes] : zip(Batches, Replies))
    for (auto [Result, Number] :
         zip_first(decode<ActionResults>(Bytes.value_or(""))
                       .value_or(ActionResults()),
                   Numbers))
      States[Number] = {std::move(Result)};
}

/// Only the whole module's backend can give its messages as Clang does.
Attempt<> SplitCompile::findUnusable(bool MayLack) const {
  for (const Progress &Each : States)
    if (Each.Result && !Each.Result->isClean())
      return decline("its backend has a message");
  if (!MayLack && !unfinished().empty())
    return decline("the backend failed on one of its parts");
  return Success();
}

/// The optimizer gives them function by function, in the module's order.
Attempt<BackendWarnings> SplitCompile::mergeWarnings() const {
  StringMap<size_t> Places;
  for (auto [Place, Each] : enumerate(Unit.Globals))
    Places[Each.Name] = Place;
  std::map<size_t, BackendWarnings> All;
  for (const Progress &Each : States) {
    std::map<size_t, BackendWarnings> Own;
    for (const BackendWarning &Warning :
         decode<BackendWarnings>(Each.Result.value_or(ActionResult()).output(1))
             .value_or(BackendWarnings())) {
      if (Warning.Function.empty() || !Places.contains(Warning.Function))
        return decline("its backend has a message");
      Own[Places[Warning.Function]].push_back(Warning);
    }
    All.merge(Own);
  }
  BackendWarnings Merged;
  for (const auto &[Place, Warnings] : All)
    append_range(Merged, Warnings);
  return Merged;
}

Attempt<CompiledModule> SplitCompile::join() const {
  Attempt<BackendWarnings> Warnings = mergeWarnings();
  if (!Warnings)
    return Warnings.declined();
  Strings Codes(States.size());
  std::vector<PartCode> Parts;
  for (auto [Recipe, State, Code] : zip(Split.Parts, States, Codes)) {
    Code = State.Result.value_or(ActionResult()).output(0);
    if (Error E = Checksums.undoIn(Code))
      return decline(std::move(E));
    Parts.push_back({Code});
    for (const Member &Each : Recipe.Sources.front().Members)
      if (Each.IsOwned)
        Parts.back().Owned.push_back(Symbols[Each.Index]);
  }
  Attempt<std::string> Joined = Rules->joinParts(Parts, Symbols);
  if (!Joined)
    return Joined.declined();
  return CompiledModule{std::move(*Joined), std::move(*Warnings)};
}

void SplitCompile::explain() const {
  size_t Reused = count_if(States, std::mem_fn(&Progress::IsReused));
  if (Services.Cache) {
    countStage(*Services.Cache, "part", /*Reused=*/true, Reused);
    countStage(*Services.Cache, "part", /*Reused=*/false,
               States.size() - Reused);
  }
  if (!Executor)
    return;
  Executor->note(Split.describe(Reused));
  for (const std::string &Reason : Split.Reasons)
    Executor->note("split: kept together: " + Reason);
}

Attempt<CompiledModule> SplitCompile::run(function_ref<std::string()> Module) {
  DisabledShortcuts Options = screenOptions(Args);
  if (!Options.Split.empty())
    return decline(Options.Split);
  Bitcode = bitcodeIn(Module());
  if (Attempt<> Done = plan(Options); !Done)
    return Done.declined();
  if (Services.Remote) {
    advanceAll(/*Sends=*/true);
    if (findUnusable(/*MayLack=*/true))
      sendAll();
  }
  if (findUnusable(/*MayLack=*/true))
    advanceAll(/*Sends=*/false);
  if (Attempt<> Done = findUnusable(/*MayLack=*/false); !Done)
    return Done.declined();
  Attempt<CompiledModule> Made = join();
  if (Made)
    explain();
  return Made;
}

std::optional<CompiledModule> compileInParts(ArrayRef<std::string> Args,
                                             function_ref<std::string()> Module,
                                             const SplitServices &Services) {
  Attempt<CompiledModule> Made = SplitCompile(Args, Services).run(Module);
  if (Made)
    return std::move(*Made);
  if (Services.Remote.Job)
    Services.Remote.Job->note("split: kept whole: " + Made.declined().Why);
  return std::nullopt;
}

} // namespace offload
