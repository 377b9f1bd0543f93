#include "driver/plan/link/FatBinary.h"
#include "driver/plan/targets/TargetPlanner.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace offload {

/// ROCm 6.2 was the first to load a compressed bundle. Those that load version
/// 3 still load version 2, whose only limit is a size of 4 GiB.
static void addVersion(Job &Bundle, const RocmSdk &Rocm) {
  if (Rocm.RuntimeRelease.empty())
    return;
  if (Rocm.RuntimeRelease < VersionTuple(6, 2))
    Bundle.Args.emplace_back("--unloadable-on=" +
                             Rocm.RuntimeRelease.getAsString());
  if (Rocm.RuntimeRelease < VersionTuple(7, 1))
    Bundle.Args.emplace_back("--version=2");
}

void addCompression(Job &Bundle, Planner &P, bool IsLoaded) {
  const CommandLine &Line = P.Line;
  if (!Line.compresses())
    return;
  Bundle.Args.emplace_back("--compress");
  if (IsLoaded)
    addVersion(Bundle, P.Installed.rocm());
  if (std::string Chosen =
          sys::Process::GetEnv("COMPRESSED_BUNDLE_FORMAT_VERSION").value_or("");
      !Chosen.empty())
    Bundle.Args.emplace_back("--version=" + Chosen);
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
