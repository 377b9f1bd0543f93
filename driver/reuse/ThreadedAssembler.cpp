#include "driver/reuse/ThreadedAssembler.h"
#include "bundler/targets/CubinNote.h"
#include "support/process/Program.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include <csignal>

using namespace llvm;

namespace offload {

/// Each kernel gets one thread, and a small file is done before more would
/// help.
static size_t usefulThreads(StringRef Path) {
  constexpr size_t BytesPerThread = 32 << 10;
  FileBytes Memory;
  StringRef Ptx = expectedToOptional(Memory.read(Path)).value_or("");
  return std::min(Ptx.size() / BytesPerThread, Ptx.count(".entry "));
}

bool assembleWithThreads(const Run &Job, const JobCommand &Ptxas) {
  size_t Useful = usefulThreads(Job.Work.Inputs.front());
  unsigned Extra = Useful > 1 ? Job.Executor.holdExtraSlots(Useful - 1) : 0;
  if (!Extra)
    return false;
  scope_exit GiveBack([&] { Job.Executor.holdExtraSlots(0); });
  std::string Threads = utostr(Extra + 1);
  Strings Command = Ptxas.command();
  Command.push_back("--split-compile=" + Threads);
  Captured End = runProgram(Command, /*KeepsOutputApart=*/true);
  if (End.Signal && End.Signal != SIGKILL && End.Signal != SIGSEGV)
    leaveLike(End);
  // Threads would print in any order.
  if (!End.succeeded() || !End.Out.empty() || !End.Err.empty())
    return false;
  StringRef Output = Ptxas.pathOf(Argument::Output, FileType::Code);
  FileBytes Memory;
  Attempt<std::string> Cubin =
      withoutOptionInNote(expectedToOptional(Memory.read(Output)).value_or(""),
                          "-split-compile " + Threads + " ");
  if (!Cubin || !writeWhole(Output, *Cubin))
    return false;
  Job.Executor.note("threads: ran: " + Threads);
  return true;
}

} // namespace offload
