// Adds the CUDA, HIP and OpenMP runtime libraries to a host link.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_RUNTIMELIBRARIES_H
#define OFFLOAD_DRIVER_PLAN_LINK_RUNTIMELIBRARIES_H

#include "driver/plan/Planner.h"
#include "wrapper/inputs/LinkLine.h"

namespace offload {

/// Adds each of P.Runtimes that \p Inputs does not name, and the folders in
/// which the linker and the loader find them.
void addRuntimeLibraries(Planner &P, ClangCommand &Link,
                         const LinkLine &Inputs);

} // namespace offload

#endif
