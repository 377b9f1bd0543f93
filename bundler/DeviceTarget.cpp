#include "bundler/DeviceTarget.h"
#include "bundler/files/Bitcode.h"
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

bool DeviceTarget::isAMDGPU() const { return llvm::Triple(Triple).isAMDGCN(); }

bool DeviceTarget::isNVPTX() const { return llvm::Triple(Triple).isNVPTX(); }

/// The processors that run the code of each of AMD's generic targets.
static constexpr std::pair<StringLiteral, StringLiteral> AmdFamilies[] = {
    {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
    {"gfx9-4-generic", "gfx942 gfx950"},
    {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
    {"gfx10-3-generic",
     "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
    {"gfx11-generic",
     "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
    {"gfx12-generic", "gfx1200 gfx1201"}};

/// A target ID is a processor and settings, as in gfx90a:xnack+. Code that
/// leaves a setting out works either way.
static bool amdServes(StringRef Code, StringRef Image) {
  SmallVector<StringRef, 3> Ours(split(Code, ':')), Theirs(split(Image, ':'));
  for (auto [Generic, Processors] : AmdFamilies)
    if (Ours[0] == Generic && is_contained(split(Processors, ' '), Theirs[0]))
      Ours[0] = Theirs[0];
  return all_of(Ours, [&](StringRef S) { return is_contained(Theirs, S); });
}

namespace {

/// sm_90a has the capability 90 and the suffix "a".
struct NvidiaArch {
  explicit NvidiaArch(StringRef Name) : Suffix(Name) {
    Suffix.consume_front("sm_");
    Suffix.consumeInteger(10, Capability);
  }
  /// Embedded GPUs share code with no other.
  bool standsAlone() const {
    return is_contained({32U, 53U, 62U, 72U, 87U, 88U, 101U}, Capability);
  }

  unsigned Capability = 0;
  StringRef Suffix;
};

} // namespace

/// Plain code suits the later GPUs of its major version. So does code for a
/// family ("f"), in an image that admits its features. "a" means one GPU.
static bool nvidiaServes(NvidiaArch Code, NvidiaArch Image) {
  bool Later = Code.Capability < Image.Capability &&
               Code.Capability / 10 == Image.Capability / 10 &&
               !Code.standsAlone() && !Image.standsAlone();
  return (Code.Capability == Image.Capability || Later) &&
         (Code.Suffix.empty() || (Code.Suffix == "f" && !Image.Suffix.empty()));
}

bool DeviceTarget::serves(const DeviceTarget &Image) const {
  if (Triple != Image.Triple)
    return false;
  if (isGeneric() || Arch == Image.Arch)
    return true;
  return Arch.starts_with("sm_")
             ? nvidiaServes(NvidiaArch(Arch), NvidiaArch(Image.Arch))
             : amdServes(Arch, Image.Arch);
}

bool DeviceTarget::includes(const DeviceTarget &Other) const {
  NvidiaArch Ours(Arch);
  return Arch != Other.Arch && serves(Other) &&
         (!Arch.starts_with("sm_") || Ours.Suffix == "f" ||
          Ours.Capability == NvidiaArch(Other.Arch).Capability);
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
  StringRef Code = Arch;
  if (!Gpu.starts_with("sm_"))
    return Arch == Gpu || Triple == Gpu || (isAMDGPU() && amdServes(Arch, Gpu));
  bool IsPtx = Code.consume_front("compute_");
  if (!IsPtx && !Code.starts_with("sm_"))
    return false;
  // A GPU has all the features of its own architecture.
  NvidiaArch Ours(Code), Theirs(Gpu);
  Theirs.Suffix = "a";
  return Ours.Capability == Theirs.Capability || nvidiaServes(Ours, Theirs) ||
         (IsPtx && Ours.Suffix.empty() && Ours.Capability < Theirs.Capability);
}

std::string labels(ArrayRef<DeviceTarget> Targets) {
  SetVector<StringRef> Names;
  for (const DeviceTarget &Target : Targets)
    Names.insert(Target.label());
  return join(Names, ", ");
}

} // namespace offload
