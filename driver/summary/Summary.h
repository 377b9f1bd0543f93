// --offload-summary: where the time of a whole build went, and what would save
// the most.

#ifndef OFFLOAD_DRIVER_SUMMARY_SUMMARY_H
#define OFFLOAD_DRIVER_SUMMARY_SUMMARY_H

#include "driver/summary/Activity.h"

namespace offload {

/// Paths in \p Folder are shown relative to it.
void printSummary(llvm::raw_ostream &Out, ArrayRef<Activity> Build,
                  StringRef Folder);

} // namespace offload

#endif
