// How much more memory jobs can take before the kernel ends one.

#ifndef OFFLOAD_SUPPORT_PROCESS_FREEMEMORY_H
#define OFFLOAD_SUPPORT_PROCESS_FREEMEMORY_H

#include "support/LLVM.h"

namespace offload {

/// In bytes: the least that the machine and this process's control groups
/// leave. /proc and /sys are below \p Root.
uint64_t freeMemory(StringRef Root = "");

/// The bytes that this process holds and that are in no file. A page that
/// several processes hold counts in equal parts for each.
uint64_t ownMemory();

} // namespace offload

#endif
