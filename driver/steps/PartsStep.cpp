// Compiles one batch of a split link's parts. Without --batch it compiles
// whatever is left, prints the parts' messages, and lists the linker's inputs.

#include "driver/cache/Settings.h"
#include "driver/exec/Apart.h"
#include "driver/steps/PartPlan.h"
#include "driver/steps/Steps.h"
#include "runtime-glue/DeviceNames.h"
#include "wrapper/Fields.h"
#include "wrapper/ResponseFile.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {
namespace {

class PartMaker {
public:
  PartMaker(const PartPlan &Plan, const StepServices &Services)
      : Plan(Plan), Services(Services) {}
  Error make(const PendingPart &Wanted);

private:
  Expected<CompiledPart> compile(const PartModule &Code, StringRef Object);
  Error assemble(CompiledPart &Result, StringRef Object) const;

  const PartPlan &Plan;
  const StepServices &Services;
  std::optional<PartCompiler> Compiler;
};

} // namespace

/// Replaces the PTX in \p Result with a cubin.
Error PartMaker::assemble(CompiledPart &Result, StringRef Object) const {
  std::string Ptx = (Object + ".s").str();
  if (Error E = writeFile(Ptx, std::exchange(Result.Bytes, "")))
    return E;
  Job Ptxas{.Command = Plan.Assembler};
  append_values(Ptxas.Command, "-o", Object.str(), Ptx);
  Descriptor Log = memoryFile();
  Ending End = runApart([&] {
    ::dup2(Log.get(), STDOUT_FILENO);
    ::dup2(Log.get(), STDERR_FILENO);
    return executeTool(Ptxas);
  });
  if (End.Signal)
    return createStringError("ptxas was ended by signal " + Twine(End.Signal));
  if (std::string Said = contentOf(Log.get()); !Said.empty() || End.Status)
    Result.Messages.push_back(Said);
  FileBytes Memory;
  return End.Status ? errorCodeToError(sys::fs::remove(Object))
                    : Memory.read(Object).moveInto(Result.Bytes);
}

Expected<CompiledPart> PartMaker::compile(const PartModule &Code,
                                          StringRef Object) {
  if (!Compiler) {
    initializeTargets();
    useHugePages();
    if (Error E = applyTuning(Plan.Options))
      return E;
    Expected<PartCompiler> Made = PartCompiler::create(Plan.Options);
    if (!Made)
      return Made.takeError();
    Compiler.emplace(std::move(*Made));
  }
  Expected<std::string> Bitcode = Code.bitcode();
  if (!Bitcode)
    return CompiledPart{"", {toString(Bitcode.takeError())}};
  Expected<CompiledPart> Result = Compiler->compile(*Bitcode);
  if (Result && !Result->Bytes.empty() && !Plan.Assembler.empty())
    if (Error E = assemble(*Result, Object))
      return E;
  return Result;
}

Error PartMaker::make(const PendingPart &Wanted) {
  FileBytes Memory;
  Expected<PartModule> Code =
      PartModule::gather(Wanted.Recipe, Plan.Flags, [&](uint32_t File) {
        return Memory.read(Plan.Files[File]);
      });
  if (!Code)
    return writeResult(Wanted.Object, {"", {toString(Code.takeError())}});
  const Store *Cache = Services.Cache;
  Digest Key =
      Cache ? digestOfFields({"part", Plan.SettingsKey, Code->text()}) : "";
  std::optional<CompiledPart> Result =
      Cache ? findByCode(*Cache, Key) : std::nullopt;
  bool IsReused = Result.has_value();
  if (!IsReused)
    if (Error E = compile(*Code, Wanted.Object).moveInto(Result))
      return E;
  Services.Note("part " + quotedName(Wanted.Recipe.Name) +
                (IsReused ? ": reused"
                 : Cache  ? ": ran: its code or options are new"
                          : ": ran: the cache is off"));
  if (Cache && !Result->Bytes.empty()) {
    if (!IsReused)
      keepByCode(*Cache, Key, *Result);
    keepByRecipe(*Cache, Wanted.Key, Key);
    countStage(*Cache, "part", IsReused);
  }
  return writeResult(Wanted.Object, *Result);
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
static Error listInputs(const StepArgs &Args, const PartPlan &Plan,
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
    for (const PendingPart &Each : Parts) {
      if (!Failed && !sys::fs::exists(Each.Object) &&
          !sys::fs::exists(messagesFile(Each.Object)))
        if (Error E = Maker.make(Each))
          return E;
      if (!Failed && !sys::fs::exists(Each.Object))
        Failed = &Each;
    }
  }
  return Batch ? Error::success() : listInputs(Args, Plan, Failed);
}

} // namespace offload
