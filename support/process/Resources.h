// The memory and the cores that the machine and the control groups leave to
// jobs.

#ifndef OFFLOAD_SUPPORT_PROCESS_RESOURCES_H
#define OFFLOAD_SUPPORT_PROCESS_RESOURCES_H

#include "support/LLVM.h"

namespace offload {

/// In bytes: the least that the machine and this process's control groups
/// leave. /proc and /sys are below \p Root.
uint64_t freeMemory(StringRef Root = "");

/// The tightest CPU quota of those groups, rounded up, or UINT_MAX.
unsigned coresInQuota(StringRef Root = "");
/// The same, but no more than the cores that this process may run on.
unsigned usableCores(StringRef Root = "");

/// The bytes that this process holds and that are in no file. A page that
/// several processes hold counts in equal parts for each.
uint64_t ownMemory();

} // namespace offload

#endif
