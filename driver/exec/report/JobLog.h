// The logs that Clang's driver keeps of the processes that it runs, in its
// formats: CC_PRINT_OPTIONS, and -fproc-stat-report or CC_PRINT_PROC_STAT.

#ifndef OFFLOAD_DRIVER_EXEC_REPORT_JOBLOG_H
#define OFFLOAD_DRIVER_EXEC_REPORT_JOBLOG_H

#include "support/LLVM.h"

namespace offload {

struct Job;
struct JobResult;

struct JobLog {
  /// Each is absent unless it is asked for. It names a file to append to, or is
  /// empty for a standard stream.
  std::optional<std::string> Commands, Usage;

  /// Fails if the commands cannot be logged. Clang then runs nothing.
  Error check() const;
  void add(const Job &Work, const JobResult &Result) const;
};

} // namespace offload

#endif
