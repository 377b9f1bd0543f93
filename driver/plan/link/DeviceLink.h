// Plans the link of one device image.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_DEVICELINK_H
#define OFFLOAD_DRIVER_PLAN_LINK_DEVICELINK_H

#include "driver/plan/Planner.h"

namespace offload {

struct DeviceLinkRequest {
  std::string Unit;
  DeviceTarget Target;
  /// The start of its files' names.
  std::string Stem;
  /// Its one input. If empty, the select step lists the inputs.
  std::string Input;
  /// Whether the select step may find that it is not needed.
  bool Optional = false;
  bool HasBitcode = false;
  /// For a device that is a CPU: the libraries that host code may call.
  Strings HostLibraries;
  /// The select step's, if there is one.
  std::string Manifest;
  /// For each of its jobs.
  Strings Explainer;
};

struct LinkedImage {
  DeviceTarget Target;
  std::string Path;
  /// If there are any, the image is made only if one of these files exists.
  Strings Conditions;
};

/// Whether we know the target's triple and its processor.
bool canLink(const DeviceTarget &Target);

Expected<LinkedImage> planDeviceLink(Planner &P,
                                     const DeviceLinkRequest &Request);

} // namespace offload

#endif
