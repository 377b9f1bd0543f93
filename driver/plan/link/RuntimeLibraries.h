// Adds the CUDA, HIP and OpenMP runtime libraries to a host link.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_RUNTIMELIBRARIES_H
#define OFFLOAD_DRIVER_PLAN_LINK_RUNTIMELIBRARIES_H

#include "driver/plan/Planner.h"
#include "wrapper/inputs/LinkLine.h"

namespace offload {

/// Has the linker search the SDKs of P.Runtimes after the user's folders, and
/// before the system's. Says whether it then finds other files than \p Inputs.
bool addSdkFolders(Planner &P, ClangCommand &Link, const LinkLine &Inputs);

/// Whether the link gets that runtime from the SDK, and not from the user.
bool suppliesRuntime(Planner &P, const LinkLine &Inputs, OffloadKind Kind);

/// Adds each of P.Runtimes that \p Inputs does not name, and the folders in
/// which the loader finds them.
void addRuntimeLibraries(Planner &P, ClangCommand &Link,
                         const LinkLine &Inputs);

/// Takes the libraries off a partial link that only the final one can have.
Error dropSharedLibraries(ClangCommand &Link);

} // namespace offload

#endif
