#include "driver/launch/Errands.h"
#include "bundler/ImageContents.h"
#include "bundler/files/Fields.h"
#include "driver/exec/process/Apart.h"
#include "driver/frontend/Shortcuts.h"
#include "driver/steps/Steps.h"
#include "driver/toolchain/ToolOptions.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace offload {

static Strings stringsIn(StringRef Packed) {
  std::vector<StringRef> Fields = unpack(Packed);
  return {Fields.begin(), Fields.end()};
}

/// Another machine may have another program at the same path.
static Digest programDigest(ArrayRef<std::string> Command) {
  if (Command.empty())
    return {};
  ErrorOr<std::string> Path = sys::findProgramByName(Command.front());
  return Path ? digestOfFile(*Path) : Digest();
}

static Error checkProgram(ArrayRef<std::string> Command, StringRef Senders) {
  if (programDigest(Command).text() == Senders)
    return Error::success();
  return createStringError("'" + Command.front() + "' differs on this machine");
}

/// A job that was given up for lost may still be running, so it writes no file
/// that the sender's own attempt would.
static std::string outputOf(const Delivery &Given) { return Given.Path + ".o"; }

std::optional<Record>
compileAway(const Courier &Away, ArrayRef<std::string> Args, StringRef Module) {
  // The device libraries are already in the module.
  Strings Rest;
  for (size_t At = 0; At < Args.size(); ++At) {
    if (is_contained({"-mlink-builtin-bitcode", "-mlink-bitcode-file", "-o"},
                     Args[At]))
      ++At;
    else
      Rest.push_back(Args[At]);
  }
  return Away.send("backend", {packStrings(Rest), Module});
}

namespace {

struct LoneBackend : CompileObserver {
  explicit LoneBackend(const Delivery &Given) : Given(Given) {
    Files = recordingFileSystem(vfs::getRealFileSystem(), Found.Files, NoFiles);
  }

  [[noreturn]] void giveUp(const Twine &) override { fail(); }
  [[noreturn]] void fail() override { leave(errorToBool(Given.reply({}))); }
  [[noreturn]] void finish(StringRef Code,
                           std::optional<StringRef> Warnings) override {
    if (Warnings != "")
      fail();
    leave(errorToBool(Given.reply({Code})));
  }

  Strings NoFiles;
  const Delivery &Given;
};

} // namespace

[[noreturn]] static void compileHere(const Delivery &Given) {
  Strings Args = stringsIn(Given.Content[0]);
  Args.insert(Args.begin(), {"-o", outputOf(Given)});
  LoneBackend Observer(Given);
  compileSharedParse(Args, pack({Given.Content[1], "0"}), Observer);
}

bool assembleAway(const Courier &Away, const Job &Work) {
  if (!Away || sys::path::filename(Work.Command.front()) != "ptxas" ||
      Work.Inputs.size() != 1 || Work.Outputs.size() != 1 ||
      !all_of(drop_begin(Work.Command), [&](const std::string &Arg) {
        return Arg == Work.Inputs[0] || Arg == Work.Outputs[0] ||
               touchesNoFile(Arg);
      }))
    return false;
  std::optional<Record> Reply =
      Away.send("ptxas", {packStrings(Work.Command),
                          programDigest(Work.Command), Work.Outputs[0]});
  if (!Reply || errorToBool(replaceFile(Work.Outputs[0], (*Reply)[0])))
    return false;
  outs() << (*Reply)[1];
  errs() << (*Reply)[2];
  return true;
}

static Error assembleHere(const Delivery &Given) {
  Job Ptxas{.Command = stringsIn(Given.Content[0])};
  if (Error E = checkProgram(Ptxas.Command, Given.Content[1]))
    return E;
  replace(Ptxas.Command, Given.Content[2].str(), outputOf(Given));
  Descriptor Out = memoryFile(), Err = memoryFile();
  Ending End = runProgram(Ptxas, Out, Err);
  if (End.Signal)
    return createStringError("ptxas " + End.text());
  if (End.Status)
    return Given.reply({});
  FileBytes Memory;
  Expected<StringRef> Bytes = readToolOutput(outputOf(Given), Memory);
  return Bytes
             ? Given.reply({*Bytes, contentOf(Out.get()), contentOf(Err.get())})
             : Bytes.takeError();
}

std::vector<CompiledPart> buildPartsAway(const Courier &Away,
                                         const PartTools &Tools,
                                         ArrayRef<std::string> Bitcode) {
  std::vector<CompiledPart> Results;
  if (!Away || Bitcode.empty())
    return Results;
  std::optional<Record> Reply =
      Away.send("parts", {encodeFields(Tools), programDigest(Tools.Assembler),
                          packStrings(Bitcode)});
  for (size_t At = 0; Reply && At < Reply->Fields.size(); At += 2)
    Results.push_back({(*Reply)[At].str(), stringsIn((*Reply)[At + 1])});
  return Results;
}

static Error buildPartsHere(const Delivery &Given) {
  PartTools Tools;
  if (Error E = decodeFields<PartTools>(Given.Content[0]).moveInto(Tools))
    return E;
  if (Error E = checkProgram(Tools.Assembler, Given.Content[1]))
    return E;
  PartBuilder Builder(Tools);
  Strings Fields;
  for (StringRef Bitcode : unpack(Given.Content[2])) {
    Expected<CompiledPart> Result = Builder.build(Bitcode, outputOf(Given));
    if (!Result)
      return Result.takeError();
    append_values(Fields, Result->Bytes, packStrings(Result->Messages));
  }
  return Given.reply(to_vector_of<StringRef>(Fields));
}

Error errandStep(const StepArgs &Args) {
  Expected<Delivery> Given = Delivery::read(Args.last("input"));
  if (!Given)
    return Given.takeError();
  if (Given->Errand == "backend")
    compileHere(*Given);
  return Given->Errand == "ptxas" ? assembleHere(*Given)
                                  : buildPartsHere(*Given);
}

} // namespace offload
