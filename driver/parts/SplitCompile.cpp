#include "driver/parts/SplitCompile.h"
#include "driver/frontend/ModuleBytes.h"
#include "driver/frontend/PartBackend.h"
#include "driver/frontend/Shortcuts.h"
#include "driver/parts/Pipeline.h"
#include "wrapper/partition/ChecksumMask.h"
#include "wrapper/partition/Unit.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;

namespace offload {

namespace {

class SplitCompile {
public:
  Attempt<CompiledModule> run(ArrayRef<std::string> Args, const Digest &Options,
                              function_ref<std::string()> Module,
                              const JobServices &Services);

private:
  Attempt<> partitionModule(const DisabledShortcuts &Options);
  Attempt<BackendWarnings> mergeWarnings(const ActionResults &Results) const;
  Attempt<CompiledModule> join(const ActionResults &Results) const;

  std::string Bitcode;
  StringRef Processor;
  const TargetRules *Rules = nullptr;
  Summary Unit;
  ChecksumMask Checksums;
  Partition Split;
  Strings Symbols;
};

} // namespace

Attempt<> SplitCompile::partitionModule(const DisabledShortcuts &Options) {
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
  if (!Options.CompressesDebugInfo)
    Checksums.apply(*Source->IR, Bitcode);
  return Success();
}

/// The optimizer gives them function by function, in the module's order.
Attempt<BackendWarnings>
SplitCompile::mergeWarnings(const ActionResults &Results) const {
  StringMap<size_t> Places;
  for (auto [Place, Each] : enumerate(Unit.Globals))
    Places[Each.Name] = Place;
  std::map<size_t, BackendWarnings> All;
  for (const ActionResult &Each : Results) {
    std::map<size_t, BackendWarnings> Own;
    for (const BackendWarning &Warning :
         decode<BackendWarnings>(Each.output(1)).value_or(BackendWarnings())) {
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

Attempt<CompiledModule> SplitCompile::join(const ActionResults &Results) const {
  Attempt<BackendWarnings> Warnings = mergeWarnings(Results);
  if (!Warnings)
    return Warnings.declined();
  Strings Codes(Results.size());
  std::vector<PartCode> Parts;
  for (auto [Recipe, Result, Code] : zip(Split.Parts, Results, Codes)) {
    Code = Result.output(0);
    Rules->retarget(Code, Processor);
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

/// The passes that may have parts in common take turns, so that the later ones
/// find those in the cache.
static Descriptor awaitTurn(StringRef Name, const JobServices &Services) {
  if (!Services.Cache || !Services.Executor)
    return Descriptor();
  Descriptor Turn = Services.Cache->lock(Name, {});
  if (!Turn)
    Services.Executor->whileIdle(
        [&] { Turn = Services.Cache->lock(Name, std::chrono::hours(1)); });
  return Turn;
}

Attempt<CompiledModule> SplitCompile::run(ArrayRef<std::string> Args,
                                          const Digest &Options,
                                          function_ref<std::string()> Module,
                                          const JobServices &Services) {
  DisabledShortcuts Disabled = screenOptions(Args);
  if (!Disabled.Split.empty())
    return decline(Disabled.Split);
  Bitcode = bitcodeIn(Module());
  if (Attempt<> Done = partitionModule(Disabled); !Done)
    return Done.declined();
  Processor = processorIn(Args);
  Descriptor Turn;
  if (StringRef Common = Rules->commonProcessor(Processor); !Common.empty())
    Turn = awaitTurn(encode(Services.Workspace, Args.back(), Common), Services);
  // An unchanged module is found whole in the cache, so its content is left
  // out.
  Attempt<ActionResults> Results =
      buildParts(Split, {{Bitcode}}, Unit,
                 {CompileTools{Args}, Unit.Flags, Options}, Services);
  return Results ? join(*Results) : Results.declined();
}

std::optional<CompiledModule> compileInParts(ArrayRef<std::string> Args,
                                             const Digest &Options,
                                             function_ref<std::string()> Module,
                                             const JobServices &Services) {
  Attempt<CompiledModule> Made =
      SplitCompile().run(Args, Options, Module, Services);
  if (Made)
    return std::move(*Made);
  Services.note("split: kept whole: " + Made.declined().Why);
  return std::nullopt;
}

} // namespace offload
