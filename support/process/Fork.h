// Runs part of a job in a copy of its process, so that the job can go on as if
// that part had never run.

#ifndef OFFLOAD_SUPPORT_PROCESS_FORK_H
#define OFFLOAD_SUPPORT_PROCESS_FORK_H

#include "support/process/Ending.h"
#include <tuple>

namespace offload {

/// Waits for the copy. If there can be none, the signal is SIGKILL.
Ending runInFork(llvm::function_ref<int()> Work);

/// How a process ended, and what it printed.
struct Captured : Ending {
  std::string Out, Err;

  friend auto fieldsOf(Captured &C) {
    return std::tie(C.Status, C.Signal, C.Out, C.Err);
  }
};

/// The same, with streams of its own.
Captured captureFork(llvm::function_ref<int()> Work);

/// Ends this process at once, with its streams flushed.
[[noreturn]] void leave(int Status);
[[noreturn]] void leaveLike(Ending Other);

/// The job's standard output and its standard error.
std::pair<std::string, std::string> printedSoFar();
/// Their length together.
uint64_t bytesPrinted();
/// Gives this process empty ones of its own, and says whether it could.
bool printIntoMemory();
/// Gives this process copies of them to go on with.
void forkMessages();
/// Takes back all that the job has printed.
void discardMessages();

} // namespace offload

#endif
