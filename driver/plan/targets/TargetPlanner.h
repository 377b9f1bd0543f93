// The jobs that differ between targets. Each target has one class in this
// folder, beside its rules in bundler/targets/.

#ifndef OFFLOAD_DRIVER_PLAN_TARGETS_TARGETPLANNER_H
#define OFFLOAD_DRIVER_PLAN_TARGETS_TARGETPLANNER_H

#include "driver/plan/link/DeviceLink.h"

namespace offload {

class TargetPlanner {
public:
  /// Null if we know no such target.
  static const TargetPlanner *of(const DeviceTarget &Target);

  virtual const TargetRules &rules() const = 0;
  /// Adds the jobs that make Link.Output.
  virtual Error planLink(const DeviceLinkPlanner &Link) const = 0;
  /// The job that puts \p Images into the container that the CUDA or HIP
  /// runtime loads. Unless a target has its own, that is Clang's bundle.
  virtual Job container(Planner &P, ArrayRef<LinkedImage> Images,
                        StringRef Output) const;
  /// Checks and amends \p Work, which runs a vendor's tool as \p Clangs does.
  virtual Error adaptTool(Planner & /*P*/, const ClangCommand & /*Clangs*/,
                          Job & /*Work*/) const {
    return Error::success();
  }
  /// Whether \p Next, which reads the output of \p Pass, takes joined parts as
  /// well as the code of one module.
  virtual bool takesParts(const ClangCommand & /*Pass*/,
                          const ClangCommand & /*Next*/) const {
    return false;
  }

protected:
  ~TargetPlanner() = default;
};

const TargetPlanner &nvidiaPlanner();
const TargetPlanner &amdPlanner();
const TargetPlanner &cpuPlanner();

} // namespace offload

#endif
