#include "driver/reuse/CompileKeys.h"
#include "driver/cache/Identity.h"
#include "driver/cache/RemoteStore.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral ArchListFlag = "-D__CUDA_ARCH_LIST__=";
static constexpr size_t StatesKept = 8;

/// Whether \p Arg, which follows \p Flag, makes no difference to \p Which.
static bool isBesideThePoint(Stage Which, StringRef Flag, StringRef Arg) {
  if (Flag == "-o" || Flag == "-dependency-file")
    return true;
  switch (Which) {
  case Stage::FrontEnd:
    return Arg.starts_with(ArchListFlag);
  case Stage::Backend:
    return Arg.starts_with("-cuid=") ||
           (Arg.starts_with(ArchListFlag) && Flag != "-mllvm") ||
           is_contained({"-D", "-U", "-I", "-MT", "-include", "-isystem"},
                        Flag) ||
           is_contained({"-D", "-U", "-I", "-MT", "-include", "-isystem"}, Arg);
  case Stage::Preamble:
    // PausedCompile::resume sets each of these.
    return Arg.starts_with("-cuid=") || Arg.starts_with("-object-file-name=") ||
           Arg.starts_with("-fembed-offload-object=") ||
           is_contained({"-MT", "-main-file-name", "-dumpdir",
                         "-fcuda-include-gpubinary"},
                        Flag);
  case Stage::SharedParse:
    return any_of(
        std::array{"-target-cpu", "-target-feature", "-mlink-builtin-bitcode"},
        [&](StringRef Own) { return Flag == Own || Arg == Own; });
  }
  llvm_unreachable("unknown stage");
}

Strings argumentsFor(Stage Which, const Run &Job,
                     ArrayRef<std::string> Command) {
  // The source comes last.
  if (Which == Stage::Preamble)
    Command = Command.drop_back();
  Strings Args;
  for (auto [Flag, Arg] : zip(Command, Command.drop_front()))
    if (!isBesideThePoint(Which, Flag, Arg))
      Args.push_back(Job.portable(Arg));
    else if (Which == Stage::Preamble && Arg.starts_with("-cuid=") &&
             Arg != "-cuid=")
      Args.emplace_back(
          "-cuid="); // Without one, names are made in another way.
  return Args;
}

namespace {
/// The record of one state of a compile's files.
enum StateField : uint8_t { Facts, UsedList, Folders, NamesFolder };
} // namespace

CompileCache::CompileCache(const Run &Job)
    : Job(Job), Args(argumentsFor(Stage::FrontEnd, Job, Job.Work.Command)),
      Place(Args) {
  Args = Place.generic(Args);
  const offload::Job &Work = Job.Work;
  for (const std::string &Arg : Work.Command)
    if (Arg.starts_with(ArchListFlag))
      ArchList += Arg;
  Strings Fields = Args;
  for (const std::string &Path : Work.Inputs)
    Fields.push_back(digestOfFile(Path));
  Key = Run::key("compile", Fields);
  // This one finds the record of another version too.
  SmallString<128> Unit(Work.Unit);
  std::ignore = sys::fs::make_absolute(Unit);
  LastKey = digestOfFields({"last compile", Unit, Work.Arch,
                            Job.portable(Work.Command.back()),
                            Job.portable(Work.Outputs.front())});
}

Digest CompileCache::backendKey(StringRef Module) const {
  Strings Fields =
      Place.generic(argumentsFor(Stage::Backend, Job, Job.Work.Command));
  Fields.push_back(digestOf(Module));
  return Run::key("backend", Fields);
}

Digest CompileCache::resultKey(const Digest &State) const {
  Strings Fields = {State};
  for (const std::string &Path : Job.Work.LateInputs)
    Fields.push_back(digestOfFile(Path));
  return Run::key("result", Fields);
}

/// A list of states, with \p Newest at its head.
static std::vector<StringRef> withState(StringRef Newest,
                                        const Record &Earlier) {
  std::vector<StringRef> States = {Newest};
  for (StringRef Each : Earlier.Fields)
    if (Each != Newest && States.size() < StatesKept)
      States.push_back(Each);
  return States;
}

static Record sharedStates(const Store &Cache, const Digest &Key) {
  auto Fetched = Cache.Remote ? Cache.Remote->get(Key) : std::nullopt;
  return Fetched ? Fetched->Content : Record();
}

bool CompileCache::restoreState(const Digest &State) const {
  std::optional<Record> Kept = Job.results()->getShared(State);
  if (!Kept || (!(*Kept)[UsedList].empty() && (*Kept)[UsedList] != ArchList))
    return false;
  std::vector<StringRef> There = unpack((*Kept)[Folders]);
  Strings Here = Place.folders();
  if (There.size() != Here.size() ||
      (!(*Kept)[NamesFolder].empty() && !equal(There, Here)))
    return false;
  Move Paths(There, Here);
  std::optional<FileFacts> Files = Paths.facts(FileFacts((*Kept)[Facts]));
  // If the late inputs never come, the source's diagnostics are still to be
  // printed.
  return Files && Files->Doubt.empty() && !Files->firstChange() &&
         (Job.Work.LateInputs.empty() || Job.Executor.awaitLateInputs()) &&
         Job.restoreResult(resultKey(State), Paths);
}

bool CompileCache::restore() const {
  const Store &Cache = *Job.results();
  Record Own = Cache.get(Key).value_or(Record());
  if (any_of(Own.Fields, [&](StringRef State) {
        return restoreState(Digest::parse(State));
      }))
    return true;
  Record Shared = sharedStates(Cache, Key);
  for (StringRef State : Shared.Fields) {
    if (!is_contained(Own.Fields, State) &&
        restoreState(Digest::parse(State))) {
      Cache.put(Key, withState(State, Own));
      return true;
    }
  }
  return false;
}

void CompileCache::keep(const Findings &Found) const {
  const Store &Cache = *Job.results();
  std::string Saved = Found.Files.save(), Here = packStrings(Place.folders());
  StringRef Fields[] = {Saved, Found.UsesArchList ? StringRef(ArchList) : "",
                        Here, Found.NamesFolder ? "1" : ""};
  Digest State = Run::key(
      "state", {Key, Found.Files.digest(), Fields[UsedList].str(), Here});
  Cache.put(State, Fields);
  Cache.put(LastKey, {ownIdentity(), packStrings(Args), State});
  // A host pass that embeds nothing has not waited for them.
  if (!Found.Files.Doubt.empty() ||
      (!Job.Work.LateInputs.empty() && !Job.Executor.awaitLateInputs()))
    return;
  Job.keepResult(resultKey(State));
  Cache.put(Key, withState(State, Cache.get(Key).value_or(Record())));

  // An inode means nothing on another machine.
  if (!Cache.Remote || Cache.Remote->Given.IsReadOnly ||
      Found.Files.NamesInodes)
    return;
  Fields[Facts] = Saved = Found.Files.withoutTrustInStamps().save();
  Cache.Remote->put(State, seal(State, Fields));
  Cache.Remote->put(Key, seal(Key, withState(State, sharedStates(Cache, Key))));
}

CompileCache::Miss CompileCache::explainMiss() const {
  const Store &Cache = *Job.results();
  std::optional<Record> Last = Cache.get(LastKey);
  if (!Last)
    return {"it has not been compiled before"};
  if ((*Last)[0] != ownIdentity().text())
    return {"the compiler or its environment changed"};
  if (std::string Why = changedArgument(unpack((*Last)[1]), Args); !Why.empty())
    return {Why};
  std::optional<Record> State = Cache.get(Digest::parse((*Last)[2]));
  if (!State)
    return {"its result is not in the cache"};
  if (!(*State)[UsedList].empty() && (*State)[UsedList] != ArchList)
    return {"it uses __CUDA_ARCH_LIST__, which changed"};

  FileFacts Files((*State)[Facts]);
  if (auto Change = Files.firstChange(/*Except=*/Job.Work.Command.back()))
    return {Change->Description};
  if (auto Change = Files.firstChange())
    return {Change->Description, /*OnlySource=*/true};
  if (!Files.Doubt.empty())
    return {Files.Doubt, /*OnlySource=*/true};
  if (Job.Work.LateInputs.empty() &&
      none_of(Job.Work.Inputs,
              [&](StringRef Path) { return Job.isTemporary(Path); }))
    return {"its result is not in the cache"};
  return {"the code that it takes from other jobs changed"};
}

} // namespace offload
