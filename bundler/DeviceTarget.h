// Names what a piece of device code was built for, and says which code can
// take the place of which.

#ifndef OFFLOAD_BUNDLER_DEVICETARGET_H
#define OFFLOAD_BUNDLER_DEVICETARGET_H

#include "bundler/targets/TargetRules.h"

namespace offload {

/// A target ID without its settings: gfx90a for gfx90a:xnack+.
inline StringRef processorOf(StringRef Arch) { return Arch.split(':').first; }

struct DeviceTarget {
  OffloadKind Kind = OffloadKind::OFK_None;
  std::string Triple;
  /// "sm_80", "gfx90a:xnack+", or "generic" for any processor of the triple.
  std::string Arch;

  /// For the GPUs that CUDA or HIP is made for.
  static DeviceTarget native(OffloadKind Kind, const Twine &Arch = "");
  /// Takes "kind,triple,arch" and a following comma off the front of \p Text.
  static Expected<DeviceTarget> consume(StringRef &Text);
  /// The form that consume() reads.
  std::string str() const;
  /// The name for messages: the architecture, or the triple if it is generic.
  StringRef label() const;

  /// Null if the triple is not one that we know.
  const TargetRules *rules() const;
  /// Whether \p Gpu names an architecture of the same triple.
  bool hasVendorOf(StringRef Gpu) const;
  /// Empty ones if the triple is not one that we know.
  TargetTraits traits() const;
  bool isGeneric() const { return Arch.empty() || Arch == "generic"; }

  /// Whether code built for this target may be linked into an image for
  /// \p Image. The programming models need not agree.
  bool serves(const DeviceTarget &Image) const;
  /// Whether \p Other is a special case of what this target names: one setting
  /// of its processor, or a member of its family. sm_80 serves sm_86, but names
  /// another GPU.
  bool includes(const DeviceTarget &Other) const;

  /// Whether finished code for this target loads on \p Gpu, as in "sm_86" or
  /// "gfx90a:xnack-". PTX, whose architecture is "compute_80", is compiled
  /// then.
  bool runsOn(StringRef Gpu) const;

  bool operator==(const DeviceTarget &) const = default;
  friend auto fieldsOf(DeviceTarget &T) {
    return std::tie(T.Kind, T.Triple, T.Arch);
  }
};

/// The architectures in a list, however they are separated, with target IDs in
/// their canonical form.
Strings splitArchitectures(StringRef List);

/// For messages: "sm_80, sm_90".
std::string labels(ArrayRef<DeviceTarget> Targets);

/// Device code in someone else's buffer.
struct DeviceImage {
  DeviceTarget Target;
  StringRef Bytes;
  /// Of relocatable CUDA code: whether its link is to embed PTX too.
  bool WantsPtx = false;

  bool isBitcode() const;
};

} // namespace offload

#endif
