// One line at the bottom of a terminal that says how far a long command is.

#ifndef OFFLOAD_DRIVER_EXEC_REPORT_PROGRESSLINE_H
#define OFFLOAD_DRIVER_EXEC_REPORT_PROGRESSLINE_H

#include "driver/exec/report/Timeline.h"

namespace offload {

class ProgressLine {
public:
  ProgressLine();
  ~ProgressLine() { erase(); }

  /// Returns the milliseconds until it wants to be called again, or -1.
  int update(const Graph &Plan, const Timeline &Times,
             llvm::function_ref<size_t()> Finished);
  /// Call this before printing anything else.
  void erase();

private:
  bool Enabled, Shown = false;
};

} // namespace offload

#endif
