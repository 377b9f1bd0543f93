// Runs part of a job in a copy of its process, so that the job can go on as if
// that part had never run.

#ifndef OFFLOAD_DRIVER_EXEC_PROCESS_APART_H
#define OFFLOAD_DRIVER_EXEC_PROCESS_APART_H

#include "driver/exec/process/Descriptor.h"
#include "driver/exec/process/Ending.h"
#include "driver/graph/Graph.h"

namespace offload {

/// Waits for the copy. If there can be none, the signal is SIGKILL.
Ending runApart(llvm::function_ref<int()> Work);

/// Runs a job's command with nothing to read, and waits for it. \p Out and
/// \p Err get what it prints.
Ending runProgram(const Job &Work, const Descriptor &Out,
                  const Descriptor &Err);

/// Ends this process at once, with its streams flushed.
[[noreturn]] void leave(int Status);
[[noreturn]] void leaveLike(Ending Other);

/// The job's standard output and its standard error.
std::pair<std::string, std::string> printedSoFar();
/// Their length together.
uint64_t bytesPrinted();
/// Gives this process copies of them to go on with.
void keepMessagesApart();
/// Takes back all that the job has printed.
void discardMessages();

} // namespace offload

#endif
