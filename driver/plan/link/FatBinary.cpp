#include "driver/plan/link/FatBinary.h"
#include "driver/plan/targets/TargetPlanner.h"

using namespace llvm;

namespace offload {

void addCompression(Job &Bundle, const CommandLine &Line) {
  if (!Line.compresses())
    return;
  Bundle.Args.emplace_back("--compress");
  if (StringRef Level =
          Line.Args.getLastArgValue(opt::OPT_offload_compression_level_EQ);
      !Level.empty())
    Bundle.Args.emplace_back(("--level=" + Level).str());
}

void planFatBinary(Planner &P, StringRef Unit, ArrayRef<LinkedImage> Images,
                   StringRef Output) {
  Job Work =
      TargetPlanner::of(Images.front().Target)->container(P, Images, Output);
  Work.Unit = Unit;
  for (const LinkedImage &Image : Images) {
    Work.Inputs.push_back(Image.Path);
    Work.AlwaysRuns |= Image.Conditions.empty();
  }
  P.add(std::move(Work));
}

} // namespace offload
