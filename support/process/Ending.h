// How a process ended.

#ifndef OFFLOAD_SUPPORT_PROCESS_ENDING_H
#define OFFLOAD_SUPPORT_PROCESS_ENDING_H

#include "support/LLVM.h"

namespace offload {

struct Ending {
  int Status = 0;
  /// The signal that ended it, or 0.
  int Signal = 0;

  static Ending ofWaitStatus(int Raw);
  bool succeeded() const { return Status == 0 && Signal == 0; }

  /// "failed with exit code 3", "was ended by signal 9 (Killed)"
  std::string text() const;
  /// Lines to follow the error for a signal: the likely cause, and how to
  /// reproduce it.
  std::string advice() const;
};

} // namespace offload

#endif
