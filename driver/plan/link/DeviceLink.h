// Plans the link of one device image.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_DEVICELINK_H
#define OFFLOAD_DRIVER_PLAN_LINK_DEVICELINK_H

#include "driver/options/DeviceOptions.h"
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
  /// Whether the select step may find that it is to be embedded as PTX too.
  bool MayMakePtx = false;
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
  /// What CUDA's fat binary takes of the file.
  enum : uint8_t { Embedded, OnlyChecked, RelocatablePtx } Is = Embedded;
};

/// The PTX for \p Request, if it may have any.
LinkedImage ptxImage(const DeviceLinkRequest &Request);

/// What every target needs in order to plan its link.
struct DeviceLinkPlanner {
  DeviceLinkPlanner(Planner &P, const DeviceLinkRequest &Request);

  /// Stands for the inputs in Clang's link line.
  static constexpr llvm::StringLiteral SomeInput = "offload-clang-input.o";
  /// How Clang would link for the device, with the user's code generation
  /// flags.
  Expected<ClangCommand> askForLinkLine(Strings Args) const;
  /// OpenMP's runtime for a GPU, unless the user does without.
  Expected<Strings> deviceRuntime() const;

  /// A job that starts with \p Command, and writes \p Made.
  Job job(JobKind Kind, ArrayRef<std::string> Command,
          const std::string &Made) const;

  Planner &P;
  const DeviceLinkRequest &Request;
  const DeviceTarget &Target;
  DeviceOptions Options;
  /// The select step's list of the inputs, and the linked image.
  std::string List, Output;
  /// The image's.
  Strings Conditions;
};

/// Whether we know the target's triple and its processor.
bool canLink(const DeviceTarget &Target);

Expected<LinkedImage> planDeviceLink(Planner &P,
                                     const DeviceLinkRequest &Request);

} // namespace offload

#endif
