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
#include "llvm/Support/Program.h"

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
  std::string Ptx = (Object + ".s").str(), Log = (Object + ".err").str();
  if (Error E = writeFile(Ptx, std::exchange(Result.Bytes, "")))
    return E;
  std::vector<StringRef> Command(Plan.Assembler.begin(), Plan.Assembler.end());
  append_values(Command, "-o", Object, Ptx);
  std::string Problem;
  int Status = sys::ExecuteAndWait(sys::findProgramByName(Command[0]).get(),
                                   Command, std::nullopt,
                                   {std::nullopt, Log, Log}, 0, 0, &Problem);
  if (Status < 0)
    return createStringError("'" + Command[0] + "' failed: " + Problem);
  FileBytes Memory;
  Expected<StringRef> Said = Memory.read(Log);
  if (!Said)
    return Said.takeError();
  if (!Said->empty() || Status)
    Result.Messages.push_back(Said->rtrim().str());
  return Status ? errorCodeToError(sys::fs::remove(Object))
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
    return Bitcode.takeError();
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
    return Code.takeError();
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

Error partsStep(const StepArgs &Args) {
  PartPlan Plan;
  std::optional<int> Batch;
  if (Error E = readFields<PartPlan>(Args.last("plan")).moveInto(Plan))
    return E;
  if (Error E = Args.number("batch").moveInto(Batch))
    return E;
  PartMaker Maker(Plan, Args.Services);
  std::optional<std::string> Failed;
  for (auto [Number, Parts] : enumerate(Plan.Batches)) {
    if (Batch && std::cmp_not_equal(*Batch, Number))
      continue;
    for (const PendingPart &Each : Parts) {
      if (!sys::fs::exists(Each.Object) &&
          !sys::fs::exists(messagesFile(Each.Object)))
        if (Error E = Maker.make(Each))
          return createStringError("cannot compile the part with " +
                                   quotedName(Each.Recipe.Name) + ": " +
                                   toString(std::move(E)));
      if (!Failed && !sys::fs::exists(Each.Object))
        Failed = Each.Recipe.Name;
    }
  }
  if (Batch)
    return Error::success();
  if (Error E = printMessages(Plan))
    return E;
  if (Failed)
    return createStringError("cannot compile the part with " +
                             quotedName(*Failed));
  append_range(Plan.Objects, Plan.OtherInputs);
  return writeResponseFile(Args.last("output"), Plan.Objects);
}

} // namespace offload
