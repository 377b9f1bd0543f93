// Plans the jobs that turn a device link's bitcode into objects, part by part.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_SPLITLINK_H
#define OFFLOAD_DRIVER_PLAN_LINK_SPLITLINK_H

#include "driver/plan/link/DeviceLink.h"

namespace offload {

/// The split step's options for a linker that would get \p LinkerArgs. If one
/// of those may bear on LTO in a way that the step cannot follow, they have it
/// keep the link whole.
Strings splitOptionsFor(ArrayRef<std::string> LinkerArgs);

/// Whether the user leaves it to us to split the link.
bool maySplit(const Planner &P, const DeviceLinkRequest &Request);

/// Returns the file that lists what the linker is to read in place of the
/// bitcode.
std::string planSplit(Planner &P, const DeviceLinkRequest &Request,
                      ArrayRef<std::string> Options,
                      ArrayRef<std::string> MoreOutputs = {});

} // namespace offload

#endif
