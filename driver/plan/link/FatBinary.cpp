#include "driver/plan/link/FatBinary.h"
#include "driver/plan/targets/TargetPlanner.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

/// ROCm 6.2 was the first to load a compressed bundle. Those that load version
/// 3 still load version 2, whose only limit is a size of 4 GiB.
static void addVersion(BundleStep &Bundle, const RocmSdk &Rocm) {
  if (Rocm.RuntimeRelease.empty())
    return;
  if (Rocm.RuntimeRelease < VersionTuple(6, 2))
    Bundle.UnloadableOn = Rocm.RuntimeRelease.getAsString();
  if (Rocm.RuntimeRelease < VersionTuple(7, 1))
    Bundle.Version = "2";
}

void addCompression(BundleStep &Bundle, Planner &P, bool IsLoaded) {
  const CommandLine &Line = P.Line;
  if (!Line.compresses())
    return;
  Bundle.Compresses = true;
  if (IsLoaded)
    addVersion(Bundle, P.Installed.rocm());
  if (std::string Chosen =
          sys::Process::GetEnv("COMPRESSED_BUNDLE_FORMAT_VERSION").value_or("");
      !Chosen.empty())
    Bundle.Version = Chosen;
  Bundle.Level =
      Line.Args.getLastArgValue(opt::OPT_offload_compression_level_EQ);
}

void planFatBinary(Planner &P, StringRef Unit, ArrayRef<LinkedImage> Images,
                   StringRef Output) {
  Job Work =
      TargetPlanner::of(Images.front().Target)->container(P, Images, Output);
  Work.Unit = Unit;
  Work.Inputs.clear();
  for (const LinkedImage &Image : Images) {
    Work.Inputs.push_back(Image.Path);
    Work.keepOnlyIf(Image.Path, Image.Conditions);
    Work.AlwaysRuns |= Image.Conditions.empty();
  }
  P.add(std::move(Work));
}

} // namespace offload
