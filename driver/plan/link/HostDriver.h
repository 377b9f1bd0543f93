// A link that the host compiler runs, as with nvcc. Our steps must read a
// linker's own command, so they get the one that Clang would run. The user's
// inputs and libraries lie between two marks in that, and whatever the planner
// leaves there goes to the host compiler.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_HOSTDRIVER_H
#define OFFLOAD_DRIVER_PLAN_LINK_HOSTDRIVER_H

#include "driver/plan/Planner.h"

namespace offload {

Expected<ClangCommand> linkerCommandFor(Planner &P, const RequestedLink &Link,
                                        ArrayRef<std::string> Objects);

/// The place of the first word between the marks, and that of the second mark.
Strings::iterator startOfInputs(Strings &LinkerCommand);
Strings::iterator endOfInputs(Strings &LinkerCommand);

/// The host compiler's command in place of \p Linker.
ClangCommand throughDriver(ClangCommand Linker, ArrayRef<std::string> Driver);

} // namespace offload

#endif
