#include "bundler/targets/TargetRules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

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

ArrayRef<const TargetRules *> TargetRules::gpus() {
  static const TargetRules *const All[] = {&nvidiaRules(), &amdRules()};
  return All;
}

const TargetRules &TargetRules::ofKind(OffloadKind Kind) {
  return *findRules(
      [&](const TargetRules &Each) { return Each.Traits.NativeKind == Kind; });
}

OffloadKind TargetRules::sdkFor(StringRef Name) {
  const TargetRules *Found = findRules([&](const TargetRules &Each) {
    return Each.hasArch(Name) || Each.hasTriple(Triple(Name));
  });
  return Found ? Found->Traits.NativeKind : OffloadKind::OFK_None;
}

std::string TargetRules::withoutHarmlessWarnings(StringRef Messages) const {
  SmallVector<StringRef> Lines(split(Messages, '\n'));
  erase_if(Lines, [&](StringRef Line) { return isHarmlessWarning(Line); });
  return join(Lines, "\n");
}

} // namespace offload
