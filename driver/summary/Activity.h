// Keeps what each source and link has cost in the cache's journal, for
// --offload-summary.

#ifndef OFFLOAD_DRIVER_SUMMARY_ACTIVITY_H
#define OFFLOAD_DRIVER_SUMMARY_ACTIVITY_H

#include "driver/cache/Store.h"
#include "driver/exec/report/Report.h"

namespace offload {

struct StageCost {
  std::string Stage;
  int64_t Nanoseconds = 0, Ran = 0, Reused = 0;

  friend auto fieldsOf(StageCost &C) {
    return std::tie(C.Stage, C.Nanoseconds, C.Ran, C.Reused);
  }
};

/// Of one source or link.
struct Activity {
  /// Where the command ran.
  std::string Folder;
  /// Full paths. The output is empty if it is temporary.
  std::string Unit, Output;
  std::vector<StageCost> Costs;
  /// One for each cure, with the time of all passes.
  std::vector<Loss> Losses;

  friend auto fieldsOf(Activity &A) {
    return std::tie(A.Folder, A.Unit, A.Output, A.Costs, A.Losses);
  }
};

/// The entry of \p Costs for \p Stage, which is added if there is none.
StageCost &costOf(std::vector<StageCost> &Costs, StringRef Stage);

/// Adds to the cache's counters too.
void recordActivity(const Store &Cache, ArrayRef<FinishedJob> Unit,
                    StringRef Workspace);

/// The last of each source and link that is in \p Folder, or was built from it.
std::vector<Activity> latestActivity(const Store &Cache, StringRef Folder);

} // namespace offload

#endif
