#include "driver/steps/PartBuilder.h"
#include "bundler/ImageContents.h"
#include "bundler/files/FileBytes.h"
#include "driver/exec/process/Apart.h"
#include "driver/exec/process/Child.h"
#include "driver/exec/process/HugePages.h"
#include "driver/frontend/Frontend.h"

using namespace llvm;

namespace offload {

PartBuilder::PartBuilder(const PartTools &Tools)
    : Tools(Tools), Printed(memoryFile()) {}

/// Replaces the PTX in \p Result with a cubin.
Error PartBuilder::assemble(CompiledPart &Result, StringRef Scratch) const {
  std::string Ptx = (Scratch + ".s").str(), Cubin = (Scratch + ".out").str();
  if (Error E = writeFile(Ptx, std::exchange(Result.Bytes, "")))
    return E;
  Job Ptxas{.Command = Tools.Assembler};
  append_values(Ptxas.Command, "-o", Cubin, Ptx);
  Descriptor Log = memoryFile();
  Ending End = runProgram(Ptxas, Log, Log);
  if (End.Signal)
    return createStringError("ptxas " + End.text());
  if (std::string Said = contentOf(Log.get()); !Said.empty() || End.Status)
    Result.Messages.push_back(Said);
  FileBytes Memory;
  return End.Status ? Error::success()
                    : readToolOutput(Cubin, Memory).moveInto(Result.Bytes);
}

Expected<CompiledPart> PartBuilder::compile(StringRef Bitcode) {
  if (!Compiler) {
    initializeTargets();
    useHugePages();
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
