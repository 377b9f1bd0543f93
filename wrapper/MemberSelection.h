// Decides which objects and archive members go into the device link: those
// that the host linker takes, and those that only device code refers to.

#ifndef OFFLOAD_WRAPPER_MEMBERSELECTION_H
#define OFFLOAD_WRAPPER_MEMBERSELECTION_H

#include "wrapper/InputScan.h"

namespace offload {

struct DeviceLinkInput {
  const Carrier *From;
  const DeviceImage *Image;
};

struct DeviceLink {
  DeviceTarget Target;
  std::vector<DeviceLinkInput> Inputs;
};

struct Selection {
  std::vector<DeviceLink> Links;
  /// The host side of the members that only device code refers to. The host
  /// link has to take these too, or their variables would not register.
  Strings ExtraHostObjects;
};

/// \p HostLink is the linker's whole command. Files that this writes start
/// with \p Scratch.
Expected<Selection> selectMembers(const Strings &HostLink,
                                  ArrayRef<Carrier> Carriers,
                                  ArrayRef<std::string> RequestedArchs,
                                  StringRef Scratch);

} // namespace offload

#endif
