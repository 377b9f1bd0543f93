// Jobs and arguments that are needed only if the select step picks a target.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_CONDITIONS_H
#define OFFLOAD_DRIVER_PLAN_LINK_CONDITIONS_H

#include "driver/graph/Graph.h"

namespace offload {

/// Makes the next argument of \p Work depend on \p Conditions.
void addConditions(Job &Work, ArrayRef<std::string> Conditions);
/// Has the if-selected step run \p Work, if it has conditional arguments.
/// \p Always runs it even if none of those is left.
Job applyConditions(Job Work, bool Always = false);

} // namespace offload

#endif
