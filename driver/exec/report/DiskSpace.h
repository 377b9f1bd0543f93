// Names a full disk as the cause of a failure. ptxas reports that as an
// internal error, and lld crashes.

#ifndef OFFLOAD_DRIVER_EXEC_REPORT_DISKSPACE_H
#define OFFLOAD_DRIVER_EXEC_REPORT_DISKSPACE_H

#include "driver/graph/Graph.h"

namespace offload {

/// A note on \p Workspace, or on the folder of an output of \p Work, if that
/// has too little room left. Call it as soon as the job has failed.
std::string findFullDisk(const JobOutline &Work, StringRef Workspace);

} // namespace offload

#endif
