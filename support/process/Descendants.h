// Ends the jobs of a driver that has to stop, and all that they have started.

#ifndef OFFLOAD_SUPPORT_PROCESS_DESCENDANTS_H
#define OFFLOAD_SUPPORT_PROCESS_DESCENDANTS_H

#include "support/LLVM.h"
#include <sys/types.h>

namespace offload {

/// Returns once they are gone. One that outlasts SIGTERM by two seconds gets
/// SIGKILL.
void endProcessTrees(ArrayRef<pid_t> Jobs);

} // namespace offload

#endif
