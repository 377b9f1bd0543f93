// NVIDIA's GPUs.

#include "bundler/DeviceTarget.h"
#include "bundler/targets/PtxGroups.h"
#include "bundler/targets/PtxJoin.h"
#include "bundler/targets/PtxText.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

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

namespace {

class NvidiaRules final : public TargetRules {
public:
  NvidiaRules()
      : TargetRules({.Vendor = "NVIDIA",
                     .Triple = "nvptx64-nvidia-cuda",
                     .NativeKind = object::OFK_Cuda,
                     .OpenMPRuntime = "libomptarget-nvptx.bc",
                     .OpenMPRuntimeOptions = "--cuda-feature=+ptx63",
                     // nvlink goes by the extension.
                     .ObjectExtension = ".cubin",
                     .ImageExtension = ".cubin",
                     .MemberExtension = ".cubin",
                     .Assembler = "ptxas",
                     .RuntimeSeesLocals = true,
                     // It has 64 KiB.
                     .HasScarceConstantMemory = true}) {}

  bool hasTriple(const Triple &Name) const override { return Name.isNVPTX(); }
  bool hasArch(StringRef Arch) const override {
    return Arch.starts_with("sm_");
  }
  bool canLink(const DeviceTarget &) const override { return true; }

  bool serves(StringRef Code, StringRef Image) const override {
    return nvidiaServes(NvidiaArch(Code), NvidiaArch(Image));
  }
  bool includes(StringRef Code, StringRef Served) const override {
    NvidiaArch Ours(Code);
    return Ours.Suffix == "f" ||
           Ours.Capability == NvidiaArch(Served).Capability;
  }
  bool runsOn(StringRef Code, StringRef Gpu) const override {
    bool IsPtx = Code.consume_front("compute_");
    if (!IsPtx && !hasArch(Code))
      return false;
    // A GPU has all the features of its own architecture.
    NvidiaArch Ours(Code), Theirs(Gpu);
    Theirs.Suffix = "a";
    return Ours.Capability == Theirs.Capability || nvidiaServes(Ours, Theirs) ||
           (IsPtx && Ours.Suffix.empty() &&
            Ours.Capability < Theirs.Capability);
  }

  /// Clang treats some attributes differently from sm_70 and from sm_90 on.
  std::string parseFamily(StringRef Arch) const override {
    unsigned Number = NvidiaArch(Arch).Capability;
    return Number >= 90 ? "sm_90" : Number >= 70 ? "sm_70" : "sm_20";
  }

  /// Any kernel that reaches a recursive function gets this one.
  bool isHarmlessWarning(StringRef Line) const override {
    return Line.starts_with(
               "nvlink warning : Stack size for entry function '") &&
           Line.contains("' cannot be statically determined");
  }

  Attempt<Strings> proveInert(StringRef Text, const Triple &) const override {
    return provePtxInert(Text);
  }
  Attempt<Strings> sourcesNamedIn(StringRef Assembly) const override {
    return sourcesNamedInPtx(Assembly);
  }
  Attempt<std::string> joinParts(ArrayRef<PartCode> Parts,
                                 ArrayRef<std::string> Order) const override {
    return joinPtx(Parts, Order);
  }
  /// What the later ones add to PTX is reached only through intrinsics.
  StringRef commonProcessor(StringRef Processor) const override {
    return is_contained({"sm_80", "sm_86", "sm_87", "sm_88", "sm_89"},
                        Processor)
               ? "sm_80"
               : "";
  }
  void retarget(std::string &Code, StringRef Processor) const override {
    constexpr StringLiteral Directive = "\n.target ";
    size_t Start = Code.find(Directive);
    if (Start == std::string::npos)
      return;
    Start += Directive.size();
    Code.replace(Start, Code.find_first_of(",\n", Start) - Start, Processor);
  }
  Attempt<GroupedAssembly>
  groupKernels(ArrayRef<StringRef> Modules) const override {
    return groupPtx(Modules);
  }
};

} // namespace

const TargetRules &nvidiaRules() {
  static const NvidiaRules Rules;
  return Rules;
}

} // namespace offload
