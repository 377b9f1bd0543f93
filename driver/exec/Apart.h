// Runs part of a job in a copy of its process, so that the job can go on as if
// that part had never run.

#ifndef OFFLOAD_DRIVER_EXEC_APART_H
#define OFFLOAD_DRIVER_EXEC_APART_H

#include "driver/exec/Descriptor.h"
#include "driver/graph/Graph.h"

namespace offload {

struct Ending {
  int Status = 0;
  /// The signal that ended it, or 0.
  int Signal = 0;
};

/// Waits for the copy. If there can be none, the signal is SIGKILL.
Ending runApart(llvm::function_ref<int()> Work);

/// Runs a job's command with nothing to read, and waits for it. \p Out and
/// \p Err get what it prints.
Ending runProgram(const Job &Work, const Descriptor &Out,
                  const Descriptor &Err);

/// Has the heap grow in huge pages, which saves a compile about a twentieth of
/// its time. Call it after the forks that come before the work.
void useHugePages();

/// Ends this process at once, with its streams flushed.
[[noreturn]] void leave(int Status);
[[noreturn]] void leaveLike(Ending Other);

/// Gives this process a copy of the job's standard error to go on with.
void keepMessagesApart();
/// Takes back all that the job has printed.
void discardMessages();

} // namespace offload

#endif
