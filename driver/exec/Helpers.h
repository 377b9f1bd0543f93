// Shares a job's tasks among forks of its process. Whenever the executor has a
// slot to spare, another fork joins in, so a long job grows as a build runs out
// of other work.

#ifndef OFFLOAD_DRIVER_EXEC_HELPERS_H
#define OFFLOAD_DRIVER_EXEC_HELPERS_H

#include "driver/exec/Supervisor.h"

namespace offload {

struct TaskOutcome {
  std::string Bytes;
  /// Whether the tasks that have not begun are of no use now.
  bool EndsAll = false;
};

struct Tasks {
  /// For the trace. The tasks begin in this order.
  Strings Names;
  /// Runs in a fork, which takes one task after another, and prints into
  /// memory.
  llvm::function_ref<TaskOutcome(size_t)> Run;
  /// How many forks start at once, however many slots there are.
  size_t LeastForks = 1;
};

/// A task has no result if it has not run, or has crashed, which ends them all.
/// If a fork is killed from outside, so is this process. \p Executor may be
/// null.
std::vector<std::optional<std::string>> shareOut(const Tasks &Work,
                                                 const Supervisor *Executor);

} // namespace offload

#endif
