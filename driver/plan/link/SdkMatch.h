// Has a link use the SDKs that its objects were compiled with.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_SDKMATCH_H
#define OFFLOAD_DRIVER_PLAN_LINK_SDKMATCH_H

#include "driver/plan/link/LinkInputs.h"

namespace offload {

/// Chooses among the installed ones, where the user has not.
void preferRecordedSdks(Planner &P, const LinkInputs &Inputs);

/// Fails if the tools or the runtime that the link would use do not suit.
Error checkRecordedSdks(Planner &P, const LinkInputs &Inputs);

} // namespace offload

#endif
