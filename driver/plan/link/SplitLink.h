// Plans a device link whose bitcode is compiled part by part.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_SPLITLINK_H
#define OFFLOAD_DRIVER_PLAN_LINK_SPLITLINK_H

#include "driver/plan/link/DeviceLink.h"

namespace offload {

/// Whether the user leaves it to us to split the link.
bool maySplit(const DeviceLinkPlanner &Link);

/// The step for \p Link, with its target and its files.
SplitLinkStep splitLinkStep(const DeviceLinkPlanner &Link);

/// Has \p Step compile as a linker with \p LinkerArgs would. If one of those
/// may bear on LTO in a way that the step cannot follow, it keeps the link
/// whole.
void followLinkerOptions(SplitLinkStep &Step, ArrayRef<std::string> LinkerArgs);

/// The job that runs \p Linker in a subjob. That must read the step's List.
Job splitLinkJob(SplitLinkStep Step, Job Linker);

} // namespace offload

#endif
