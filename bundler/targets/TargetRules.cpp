#include "bundler/targets/TargetRules.h"

using namespace llvm;

namespace offload {

static const TargetRules *
findRules(function_ref<bool(const TargetRules &)> Matches) {
  for (const TargetRules *Each : {&nvidiaRules(), &amdRules(), &cpuRules()})
    if (Matches(*Each))
      return Each;
  return nullptr;
}

const TargetRules *TargetRules::ofTriple(const Triple &Triple) {
  return findRules(
      [&](const TargetRules &Each) { return Each.hasTriple(Triple); });
}

const TargetRules *TargetRules::ofArch(StringRef Arch) {
  return findRules([&](const TargetRules &Each) { return Each.hasArch(Arch); });
}

} // namespace offload
