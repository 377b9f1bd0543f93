// Cuts the PTX of a source into groups of kernels, for TargetRules.

#ifndef OFFLOAD_BUNDLER_TARGETS_PTXGROUPS_H
#define OFFLOAD_BUNDLER_TARGETS_PTXGROUPS_H

#include "bundler/targets/TargetRules.h"

namespace offload {

Attempt<GroupedAssembly> groupPtx(ArrayRef<StringRef> Modules);

} // namespace offload

#endif
