#include "bundler/DeviceTarget.h"
#include "support/files/Bitcode.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

Expected<DeviceTarget> DeviceTarget::consume(StringRef &Text) {
  SmallVector<StringRef, 4> Parts;
  Text.split(Parts, ',', /*MaxSplit=*/3);
  OffloadKind Kind = object::getOffloadKind(Parts[0]);
  if (Parts.size() < 3 || Kind == object::OFK_None)
    return createStringError("'" + Text + "' does not start with " +
                             "cuda|hip|openmp,<triple>,<architecture>");
  Text = Parts.size() > 3 ? Parts[3] : "";
  return DeviceTarget{Kind, Parts[1].str(), Parts[2].str()};
}

std::string DeviceTarget::str() const {
  return (object::getOffloadKindName(Kind) + "," + Triple + "," + Arch).str();
}

StringRef DeviceTarget::label() const { return isGeneric() ? Triple : Arch; }

const TargetRules *DeviceTarget::rules() const {
  return TargetRules::ofTriple(llvm::Triple(Triple));
}

bool DeviceTarget::hasVendorOf(StringRef Gpu) const {
  return rules() && rules()->hasArch(Gpu);
}

TargetTraits DeviceTarget::traits() const {
  return rules() ? rules()->Traits : TargetTraits();
}

DeviceTarget DeviceTarget::native(OffloadKind Kind, const Twine &Arch) {
  return {Kind, TargetRules::ofKind(Kind).Traits.Triple.str(), Arch.str()};
}

bool DeviceTarget::serves(const DeviceTarget &Image) const {
  if (Triple != Image.Triple)
    return false;
  if (isGeneric() || Arch == Image.Arch)
    return true;
  const TargetRules *Rules = TargetRules::ofArch(Arch);
  return Rules && Rules->serves(Arch, Image.Arch);
}

bool DeviceTarget::includes(const DeviceTarget &Other) const {
  const TargetRules *Rules = TargetRules::ofArch(Arch);
  return Arch != Other.Arch && serves(Other) &&
         (!Rules || Rules->includes(Arch, Other.Arch));
}

Strings splitArchitectures(StringRef List) {
  SmallVector<StringRef> Items;
  SplitString(List, Items, ",; \t\r\n");
  Strings Archs;
  for (StringRef Item : Items) {
    SmallVector<StringRef> Parts;
    Item.split(Parts, ':');
    sort(drop_begin(Parts));
    Archs.push_back(join(Parts, ":"));
  }
  return Archs;
}

bool DeviceImage::isBitcode() const { return offload::isBitcode(Bytes); }

bool DeviceTarget::runsOn(StringRef Gpu) const {
  const TargetRules *Rules = TargetRules::ofArch(Gpu);
  return Arch == Gpu || Triple == Gpu || (Rules && Rules->runsOn(Arch, Gpu));
}

std::string labels(ArrayRef<DeviceTarget> Targets) {
  SetVector<StringRef> Names;
  for (const DeviceTarget &Target : Targets)
    Names.insert(Target.label());
  return join(Names, ", ");
}

} // namespace offload
