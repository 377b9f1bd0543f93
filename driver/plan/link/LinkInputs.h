// What the planner knows of a link's inputs, some of which it has yet to make.

#ifndef OFFLOAD_DRIVER_PLAN_LINK_LINKINPUTS_H
#define OFFLOAD_DRIVER_PLAN_LINK_LINKINPUTS_H

#include "driver/plan/Planner.h"
#include "wrapper/inputs/InputScan.h"

namespace offload {

/// What the select step is to be told of the command's architectures.
Strings requestedArchitectures(const CommandLine &Line);

struct LinkInputs {
  LinkLine Line;
  /// The images of an input that is not there yet have no bytes.
  ScannedInputs Found;
  std::vector<DeviceTarget> BitcodeTargets;

  /// Also notes in \p P the runtimes that they need.
  static Expected<LinkInputs> survey(Planner &P, const ClangCommand &Link);

  bool hasBitcodeFor(const DeviceTarget &Target) const;
  bool wantsPtxFor(const DeviceTarget &Target) const;
  bool hasNvccCode() const;
  /// The arguments that give another link the same libraries.
  Strings libraries() const;
};

} // namespace offload

#endif
