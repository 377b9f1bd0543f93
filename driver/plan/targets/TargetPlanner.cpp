#include "driver/plan/targets/TargetPlanner.h"
#include "bundler/ClangBundle.h"
#include "driver/plan/link/FatBinary.h"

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
  BundleStep Step{.Output = Output.str(),
                  .Alignment = CodeObjectAlignment,
                  .Entries = {{FatBinaryHostID.str(), "/dev/null"}}};
  addCompression(Step, P, /*IsLoaded=*/true);
  for (const LinkedImage &Image : Images)
    Step.Entries.push_back({codeObjectID(Image.Target), Image.Path});
  return stepJob(JobKind::Bundle, "", std::move(Step));
}

} // namespace offload
