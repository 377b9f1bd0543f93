// Registers LLVM's targets.

#ifndef OFFLOAD_SUPPORT_TARGETS_H
#define OFFLOAD_SUPPORT_TARGETS_H

namespace offload {

/// Those that the loaded LLVM has, which may be fewer than the one that we were
/// built with.
void initializeTargets();

} // namespace offload

#endif
