#include "driver/reuse/CompileCache.h"
#include "driver/cache/RemoteStore.h"
#include "driver/graph/TemporaryPaths.h"

using namespace llvm;

namespace offload {

namespace {

/// One state of a compile's files.
struct State {
  DependencyManifest Files;
  /// The definition of __CUDA_ARCH_LIST__, if it was used.
  std::optional<std::string> ArchList;
  /// From Checkout::folders().
  Strings Folders;
  bool NamesFolder = false;

  bool suits(const CompileDetails &Details) const {
    return !ArchList || *ArchList == Details.ArchList;
  }
  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(State &S) {
    return std::tie(S.Files, S.ArchList, S.Folders, S.NamesFolder);
  }
};

/// The keys of a compile's states, with the newest first.
using StateKeys = std::vector<Digest>;

/// For explaining the next miss.
struct LastCompile {
  Digest Compiler;
  Strings Arguments;
  Digest StateKey;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(LastCompile &C) {
    return std::tie(C.Compiler, C.Arguments, C.StateKey);
  }
};

} // namespace

CompileCache::CompileCache(const Run &Job, const CompileDetails &Details)
    : Job(Job), Details(Details), Place(Details),
      Results(Job.results(), Job.workspace()) {
  const offload::Job &Work = Job.Work;
  Key = keyOf("compile", Details.KeyArguments,
              to_vector(map_range(Work.Inputs, digestOfFile)));
  // This one finds the record of another version too.
  SmallString<128> Unit(Work.Unit);
  std::ignore = sys::fs::make_absolute(Unit);
  LastKey = digestOfFields(
      "last compile", Unit.str(), Work.Arch,
      portable(Job.workspace(), Work.pathOf(Argument::Input, FileType::Source)),
      portable(Job.workspace(), Work.Outputs.front()));
}

Digest CompileCache::resultKey(const Digest &StateKey) const {
  return keyOf("result", StateKey,
               to_vector(map_range(Job.Work.LateInputs, digestOfFile)));
}

static StateKeys withNewest(const Digest &Newest, const StateKeys &Earlier) {
  constexpr size_t MostKept = 8;
  StateKeys Keys = {Newest};
  for (const Digest &Each : Earlier)
    if (Each != Newest && Keys.size() < MostKept)
      Keys.push_back(Each);
  return Keys;
}

static StateKeys localStates(const Store &Cache, const Digest &Key) {
  return Cache.get<StateKeys>(Key).value_or(StateKeys());
}

static StateKeys sharedStates(const Store &Cache, const Digest &Key) {
  if (!Cache.Remote)
    return {};
  return valueIn<StateKeys>(Cache.Remote->get(Key).Content)
      .value_or(StateKeys());
}

bool CompileCache::restoreState(const Digest &StateKey) const {
  std::optional<State> Kept = Job.results()->getShared<State>(StateKey);
  Strings Here = Place.folders();
  if (!Kept || !Kept->suits(Details) || Kept->Folders.size() != Here.size() ||
      (Kept->NamesFolder && Kept->Folders != Here))
    return false;
  Move Paths(Kept->Folders, Here);
  std::optional<DependencyManifest> Files = Paths.files(std::move(Kept->Files));
  // If the late inputs never come, the source's diagnostics are still to be
  // printed.
  if (!Files || !Files->WhyUncacheable.empty() || Files->firstChange() ||
      (!Job.Work.LateInputs.empty() && !Job.Executor.awaitLateInputs()))
    return false;

  std::optional<ActionResult> Result = Results.find(resultKey(StateKey));
  if (!Result)
    return false;
  for (std::string *Said : {&Result->Out, &Result->Err})
    *Said = localized(Job.workspace(),
                      Paths.messages(portable(Job.workspace(), *Said)));
  StringRef Rules = Job.Work.pathOf(Argument::Output, FileType::Dependencies);
  for (auto [Path, Output] : zip(Job.Work.Outputs, Result->Outputs))
    if (Output && Path == Rules)
      Output = Blob::parse(Paths.dependencyFile(Output->text()));
  if (!deliver(Job.Work, *Result))
    return false;
  Job.relyOn({std::move(*Files)});
  return true;
}

bool CompileCache::restore() const {
  const Store &Cache = *Job.results();
  StateKeys Own = localStates(Cache, Key);
  if (any_of(Own, [&](const Digest &Each) { return restoreState(Each); }))
    return true;
  for (const Digest &Each : sharedStates(Cache, Key)) {
    if (!is_contained(Own, Each) && restoreState(Each)) {
      Cache.put(Key, withNewest(Each, Own));
      return true;
    }
  }
  return false;
}

void CompileCache::keepResult(const Digest &StateKey) const {
  ActionResult Result;
  std::tie(Result.Out, Result.Err) = printedSoFar();
  FileBytes Memory;
  for (const std::string &Path : Job.Work.Outputs) {
    std::optional<StringRef> Bytes = expectedToOptional(Memory.read(Path));
    if (!Bytes && sys::fs::exists(Path))
      return;
    Result.Outputs.push_back(Bytes ? std::optional(Blob::parse(*Bytes))
                                   : std::nullopt);
  }
  Results.keep(resultKey(StateKey), std::move(Result));
}

void CompileCache::keep(const Findings &Found) const {
  const Store &Cache = *Job.results();
  State Now{Found.Files,
            Found.UsesArchList ? std::optional(Details.ArchList) : std::nullopt,
            Place.folders(), Found.NamesFolder};
  Digest StateKey =
      keyOf("state", Key, Now.Files.digest(), Now.ArchList, Now.Folders);
  Cache.put(StateKey, Now);
  Cache.put(LastKey,
            LastCompile{ownIdentity(), Details.KeyArguments, StateKey});
  // A host pass that embeds nothing has not waited for them.
  if (!Now.Files.WhyUncacheable.empty() ||
      (!Job.Work.LateInputs.empty() && !Job.Executor.awaitLateInputs()))
    return;
  keepResult(StateKey);
  Job.relyOn({Now.Files});
  Cache.put(Key, withNewest(StateKey, localStates(Cache, Key)));

  // An inode means nothing on another machine.
  if (!Cache.Remote || Cache.Remote->Given.IsReadOnly || Now.Files.NamesInodes)
    return;
  Now.Files = Now.Files.withoutTrustInStamps();
  Cache.Remote->put(StateKey, seal(StateKey, Now));
  Cache.Remote->put(Key,
                    seal(Key, withNewest(StateKey, sharedStates(Cache, Key))));
}

CompileCache::Miss CompileCache::explainMiss() const {
  const Store &Cache = *Job.results();
  std::optional<LastCompile> Last = Cache.get<LastCompile>(LastKey);
  if (!Last)
    return {"it has not been compiled before"};
  if (Last->Compiler != ownIdentity())
    return {"the compiler or its environment changed"};
  if (std::string Why = changedArgument(Last->Arguments, Details.KeyArguments);
      !Why.empty())
    return {Why};
  std::optional<State> Then = Cache.get<State>(Last->StateKey);
  if (!Then)
    return {"its result is not in the cache"};
  if (!Then->suits(Details))
    return {"it uses __CUDA_ARCH_LIST__, which changed"};

  const DependencyManifest &Files = Then->Files;
  if (auto Change = Files.firstChange(
          /*Except=*/Job.Work.pathOf(Argument::Input, FileType::Source)))
    return {Change->Description, /*OnlySource=*/false, Change->Path, Files};
  if (auto Change = Files.firstChange())
    return {Change->Description, /*OnlySource=*/true, Change->Path, Files};
  if (!Files.WhyUncacheable.empty())
    return {Files.WhyUncacheable, /*OnlySource=*/true};
  if (Job.Work.LateInputs.empty() &&
      none_of(Job.Work.Inputs,
              [&](StringRef Path) { return Job.isTemporary(Path); }))
    return {"its result is not in the cache"};
  return {"the code that it takes from other jobs changed"};
}

} // namespace offload
