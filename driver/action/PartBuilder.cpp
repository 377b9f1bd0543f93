#include "driver/action/PartBuilder.h"
#include "bundler/ImageContents.h"
#include "driver/frontend/Frontend.h"
#include "support/files/FileBytes.h"
#include "support/process/MemoryFile.h"
#include "support/process/Program.h"

using namespace llvm;

namespace offload {

PartBuilder::PartBuilder(LinkTools Tools)
    : Tools(std::move(Tools)), Printed(memoryFile()) {}

/// Replaces the assembly in \p Result with an object.
Error PartBuilder::assemble(CompiledPart &Result, StringRef Scratch) const {
  std::string Assembly = (Scratch + ".s").str(),
              Object = (Scratch + ".out").str();
  if (Error E = writeFile(Assembly, std::exchange(Result.Bytes, "")))
    return E;
  Strings Command = Tools.Assembler;
  append_values(Command, "-o", Object, Assembly);
  Captured End = runProgram(Command);
  if (End.Signal)
    return createStringError("'" + Command.front() + "' " + End.text());
  if (!End.Err.empty() || End.Status)
    Result.Messages.push_back(End.Err);
  FileBytes Memory;
  return End.Status ? Error::success()
                    : readToolOutput(Object, Memory).moveInto(Result.Bytes);
}

Expected<CompiledPart> PartBuilder::compile(StringRef Bitcode) {
  if (!Compiler) {
    initializeTargets();
    if (Error E = applyTuning(Tools.Options))
      return E;
    Expected<PartCompiler> Made = PartCompiler::create(Tools.Options);
    if (!Made)
      return Made.takeError();
    Compiler.emplace(std::move(*Made));
  }
  return Compiler->compile(Bitcode);
}

Expected<CompiledPart> PartBuilder::build(StringRef Bitcode,
                                          StringRef Scratch) {
  Descriptor Out(::dup(STDOUT_FILENO)), Err(::dup(STDERR_FILENO));
  auto PrintTo = [](const Descriptor &NewOut, const Descriptor &NewErr) {
    outs().flush();
    ::dup2(NewOut.get(), STDOUT_FILENO);
    ::dup2(NewErr.get(), STDERR_FILENO);
  };
  PrintTo(Printed, Printed);
  Expected<CompiledPart> Result = compile(Bitcode);
  PrintTo(Out, Err);
  if (!Result)
    return Result;
  if (std::string Said = contentOf(Printed.get()); !Said.empty())
    Result->Messages.push_back(Said);
  if (!Result->Bytes.empty() && !Tools.Assembler.empty())
    if (Error E = assemble(*Result, Scratch))
      return E;
  return Result;
}

} // namespace offload
