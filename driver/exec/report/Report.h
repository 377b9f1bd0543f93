// Prints what the jobs of one unit said, and why the unit failed if it did.

#ifndef OFFLOAD_DRIVER_EXEC_REPORT_REPORT_H
#define OFFLOAD_DRIVER_EXEC_REPORT_REPORT_H

#include "driver/exec/Child.h"
#include "driver/exec/report/JobLog.h"

namespace offload {

struct FinishedJob {
  Job Work;
  const JobResult &Result;

  /// The time of each stage that it has spent any on.
  std::vector<std::pair<StringRef, std::chrono::nanoseconds>> stages() const;
  std::chrono::nanoseconds timeOf(const Loss &Lost) const;
};

struct Reporter {
  /// The name that our own messages start with.
  std::string Program;
  /// Whether to print each command, and its output unmerged.
  bool Verbose = false;
  /// Whether to print the jobs' notes.
  bool Explains = false;
  JobLog Log;
  /// If it is not empty, each command is printed after it, as nvcc does.
  StringRef Prompt;
  /// If set, it is told of each unit too.
  std::function<void(ArrayRef<FinishedJob>)> Listener;

  void report(ArrayRef<FinishedJob> Unit) const;
  /// \p Said with Program in the messages of our steps, which cannot know it.
  std::string signedAsProgram(StringRef Said) const;
};

} // namespace offload

#endif
