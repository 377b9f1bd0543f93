#include "driver/plan/targets/TargetPlanner.h"
#include "bundler/ClangBundle.h"
#include "driver/plan/link/FatBinary.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

const TargetPlanner *TargetPlanner::of(const DeviceTarget &Target) {
  for (const TargetPlanner *Each :
       {&nvidiaPlanner(), &amdPlanner(), &cpuPlanner()})
    if (&Each->rules() == Target.rules())
      return Each;
  return nullptr;
}

Job TargetPlanner::container(Planner &P, ArrayRef<LinkedImage> Images,
                             StringRef Output) const {
  Job Work = stepJob(JobKind::Bundle, "bundle", "", Output);
  addCompression(Work, P, /*IsLoaded=*/true);
  append_values(Work.Args, "--align=" + utostr(CodeObjectAlignment),
                ("--entry=" + FatBinaryHostID + ",/dev/null").str());
  for (const auto &[Target, Path, Conditions, Role] : Images) {
    Work.Args.push_back(
        Argument::input("--entry=" + codeObjectID(Target) + ",", Path));
    Work.Args.back().Conditions = Conditions;
  }
  return Work;
}

} // namespace offload
