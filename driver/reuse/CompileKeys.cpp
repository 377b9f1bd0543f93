#include "driver/reuse/CompileKeys.h"
#include "driver/cache/Identity.h"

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
    return Arg.starts_with("-cuid=") || Arg.starts_with("-object-file-name=") ||
           Arg.starts_with("-fembed-offload-object=") ||
           is_contained({"-MT", "-main-file-name", "-dumpdir",
                         "-fcuda-include-gpubinary", "-dwarf-debug-flags",
                         "-record-command-line"},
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
  return Args;
}

CompileCache::CompileCache(const Run &Job)
    : Job(Job), Args(argumentsFor(Stage::FrontEnd, Job, Job.Work.Command)) {
  const offload::Job &Work = Job.Work;
  for (const std::string &Arg : Work.Command)
    if (Arg.starts_with(ArchListFlag))
      ArchList += Arg;
  Strings Fields = Args;
  for (const std::string &Path : Work.Inputs)
    Fields.push_back(digestOfFile(Path));
  Key = Job.key("compile", Fields);
  // This one finds the record of another version too.
  SmallString<128> Unit(Work.Unit);
  std::ignore = sys::fs::make_absolute(Unit);
  LastKey = digestOfFields({"last compile", Unit, Work.Arch,
                            Job.portable(Work.Command.back()),
                            Job.portable(Work.Outputs.front())});
}

Digest CompileCache::resultKey(const Digest &Files, StringRef UsedList) const {
  Strings Fields = {Key, Files, UsedList.str()};
  for (const std::string &Path : Job.Work.LateInputs)
    Fields.push_back(digestOfFile(Path));
  return Job.key("result", Fields);
}

bool CompileCache::restore() const {
  const Store &Cache = *Job.results();
  Record States = Cache.get(Key).value_or(Record());
  for (StringRef State : States.Fields) {
    std::optional<Record> Kept = Cache.get(State.str());
    if (!Kept || (!(*Kept)[1].empty() && (*Kept)[1] != ArchList))
      continue;
    FileFacts Files((*Kept)[0]);
    if (!Files.Doubt.empty() || Files.firstChange())
      continue;
    // If they never come, the source's diagnostics are still to be printed.
    if (!Job.Work.LateInputs.empty() && !Job.Executor.awaitLateInputs())
      return false;
    if (Job.restoreResult(resultKey(Files.digest(), (*Kept)[1])))
      return true;
  }
  return false;
}

void CompileCache::keep(const Findings &Found) const {
  const Store &Cache = *Job.results();
  StringRef UsedList = Found.UsesArchList ? StringRef(ArchList) : "";
  Digest Files = Found.Files.digest();
  Digest State = Job.key("state", {Key, Files, UsedList.str()});
  Cache.put(State, {Found.Files.save(), UsedList});
  Cache.put(LastKey, {ownIdentity(), packStrings(Args), State});
  // A host pass that embeds nothing has not waited for them.
  if (!Found.Files.Doubt.empty() ||
      (!Job.Work.LateInputs.empty() && !Job.Executor.awaitLateInputs()))
    return;
  Job.keepResult(resultKey(Files, UsedList));
  Record Earlier = Cache.get(Key).value_or(Record());
  std::vector<StringRef> States = {State};
  for (StringRef Each : Earlier.Fields)
    if (Each != State && States.size() < StatesKept)
      States.push_back(Each);
  Cache.put(Key, States);
}

CompileCache::Miss CompileCache::explainMiss() const {
  const Store &Cache = *Job.results();
  std::optional<Record> Last = Cache.get(LastKey);
  if (!Last)
    return {"it has not been compiled before"};
  if ((*Last)[0] != ownIdentity())
    return {"the compiler or its environment changed"};
  if (std::string Why = changedArgument(unpack((*Last)[1]), Args); !Why.empty())
    return {Why};
  std::optional<Record> State = Cache.get((*Last)[2].str());
  if (!State)
    return {"its result is not in the cache"};
  if (!(*State)[1].empty() && (*State)[1] != ArchList)
    return {"it uses __CUDA_ARCH_LIST__, which changed"};

  FileFacts Files((*State)[0]);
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
