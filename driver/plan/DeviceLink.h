// Plans the link of one device image, and the container of several.

#ifndef OFFLOAD_DRIVER_PLAN_DEVICELINK_H
#define OFFLOAD_DRIVER_PLAN_DEVICELINK_H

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
};

struct LinkedImage {
  DeviceTarget Target;
  std::string Path;
  /// If there are any, the image is made only if one of these files exists.
  Strings Conditions;
};

Expected<LinkedImage> planDeviceLink(Planner &P,
                                     const DeviceLinkRequest &Request);

/// Puts CUDA or HIP \p Images into the container that their runtime loads.
void planFatBinary(Planner &P, StringRef Unit, ArrayRef<LinkedImage> Images,
                   StringRef Output);

/// Makes the next argument of \p Work depend on \p Conditions.
void addConditions(Job &Work, ArrayRef<std::string> Conditions);
/// Has the if-selected step run \p Work, if it has conditional arguments.
/// \p Always runs it even if none of those is left.
Job applyConditions(Job Work, bool Always = false);

// Facts about the tools, which the jobs of a source need too.

inline constexpr llvm::StringLiteral CompressFatBinary = "--compress-all";

/// Passes --offload-compress on to the bundle step.
void addCompression(Job &Bundle, const CommandLine &Line);

/// NVIDIA's tools split some options at commas, unless those are in quotes.
std::string quoteForNvidia(StringRef Path);

Error checkCudaArch(StringRef Arch, const CudaSdk &Cuda);
Error checkNoEntryPoint(ArrayRef<std::string> LinkerArgs);

} // namespace offload

#endif
