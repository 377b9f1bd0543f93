#include "driver/action/LocalRunner.h"
#include "driver/frontend/Shortcuts.h"
#include "support/process/MemoryFile.h"
#include "support/process/Program.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace offload {

std::optional<ActionResult>
LocalRunner::runOne(const ProgramRun &Program) const {
  const JobCommand &Command = Program.Command;
  ActionResult Result{captureFork([&] {
    return Start ? Start(Command)
                 : executeTool(Command.command(), Command.TakesResponseFile);
  })};
  for (const std::string &Path : Program.Outputs) {
    std::optional<Blob> &Output = Result.Outputs.emplace_back();
    if (!Result.succeeded() || !isOrdinaryFile(Path) || !sys::fs::exists(Path))
      continue;
    if (Error E = Blob::ofToolOutput(Path).moveInto(Output)) {
      Result.Err += "offload-clang: error: " + toString(std::move(E)) + '\n';
      Result.Status = 1;
    }
  }
  return Result;
}

namespace {

/// Ends its process, with the code in a file if all went well.
struct LoneBackend : CompileObserver {
  explicit LoneBackend(const Descriptor &Output) : Output(Output) {
    recordFiles(vfs::getRealFileSystem(), NoFiles);
  }

  [[noreturn]] void giveUp(const Twine &) override { fail(); }
  [[noreturn]] void fail() override { leave(1); }
  [[noreturn]] void
  finish(StringRef Code,
         const std::optional<BackendWarnings> &Warnings) override {
    leave(!Warnings || !Warnings->empty() ||
          errorToBool(writeFile(pathOf(Output), Code)));
  }

  Strings NoFiles;
  const Descriptor &Output;
};

} // namespace

std::optional<ActionResult>
LocalRunner::runOne(const BackendRun &Backend) const {
  Descriptor Output = memoryFile();
  Ending End = runInFork([&]() -> int {
    LoneBackend Observer(Output);
    compileSharedParse(Backend.Args,
                       {.Module = Backend.Module, .HasLibraries = true},
                       Observer);
  });
  if (End.Signal)
    return ActionResult{{End}};
  if (End.Status)
    return std::nullopt;
  return ActionResult{{},
                      {Blob::parse(contentOf(Output.get())),
                       Blob::parse(encode(BackendWarnings()))}};
}

std::optional<ActionResult> LocalRunner::runOne(const PartRun &Part) {
  return std::visit([&](const auto &Tools) { return build(Tools, Part); },
                    Part.Tools);
}

std::optional<ActionResult> LocalRunner::build(const LinkTools &Tools,
                                               const PartRun &Part) {
  if (!Parts)
    Parts.emplace(Tools);
  Expected<CompiledPart> Made = Parts->build(Part.Bitcode, Part.Scratch);
  if (!Made) {
    Fault = toString(Made.takeError());
    return std::nullopt;
  }
  ActionResult Result{{}, {Blob::parse(Made->Bytes)}};
  Result.Status = Made->Bytes.empty();
  for (const std::string &Message : Made->Messages)
    Result.Err += Message + '\n';
  return Result;
}

std::optional<ActionResult> LocalRunner::build(const CompileTools &Tools,
                                               const PartRun &Part) {
  if (!BackendParts)
    BackendParts.emplace(Tools.Args);
  std::optional<CompiledModule> Made = BackendParts->compile(Part.Bitcode);
  if (!Made)
    return ActionResult{{{}, "", "it has a message"}};
  return ActionResult{
      {}, {Blob::parse(Made->Code), Blob::parse(encode(Made->Warnings))}};
}

ActionResults LocalRunner::run(ArrayRef<Action> Actions) {
  ActionResults Results;
  for (const Action &Each : Actions) {
    std::optional<ActionResult> Result = std::visit(
        [this](const auto &Tool) { return runOne(Tool); }, Each.Tool);
    if (!Result)
      break;
    Result->From = ActionResult::Local;
    Results.push_back(std::move(*Result));
    // A builder repeats what LLVM has printed, so later parts would not be
    // sound.
    if (!Results.back().isClean())
      break;
  }
  return Results;
}

} // namespace offload
