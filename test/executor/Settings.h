// The environment variables that the executor reads. docs/testing.md explains
// each.

#ifndef OFFLOAD_TEST_EXECUTOR_SETTINGS_H
#define OFFLOAD_TEST_EXECUTOR_SETTINGS_H

#include "support/LLVM.h"

namespace offload::executor {

struct Settings {
  /// The folder in which test/tools/recording-toolkit keeps PTX, if any.
  std::string Records;
  /// The compute capability, as in 90, or 0 to take it from the program.
  unsigned Capability = 0;
  bool Fuse = true;
  bool AllowEarlyExit = false;
  bool AllowUnset = false;
  bool Statistics = false;
};

const Settings &settings();

} // namespace offload::executor

#endif
