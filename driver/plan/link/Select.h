// Plans the select step, which comes first in a link with relocatable device
// code.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_SELECT_H
#define OFFLOAD_DRIVER_PLAN_LINK_SELECT_H

#include "driver/plan/link/DeviceLink.h"
#include "driver/plan/link/LinkInputs.h"

namespace offload {

struct PlannedSelection {
  std::string Manifest;
  /// Names the host's half of CUDA's device runtime, if the link needs it.
  /// Empty if there is no CUDA code.
  std::string RuntimeList;
  /// The images that may be needed.
  std::vector<DeviceLinkRequest> Links;
  /// The host linker's arguments, with the files that the step writes.
  Strings HostArguments;
};

/// \p Host writes \p Output, and goes through the host compiler if \p
/// HasDriver.
Expected<PlannedSelection> planSelect(Planner &P, const ClangCommand &Host,
                                      const LinkInputs &Inputs,
                                      StringRef Output, bool HasDriver);

/// Whether the file name of the linker that \p Host runs has \p Name in it.
bool linkerIs(const ClangCommand &Host, StringRef Name);

} // namespace offload

#endif
