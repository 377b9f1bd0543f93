#include "bundler/DeviceTarget.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/ELFObjectFile.h"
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

bool DeviceTarget::serves(const DeviceTarget &Image) const {
  if (Triple != Image.Triple)
    return false;
  if (isGeneric())
    return true;
  // A target ID is a processor and settings, as in gfx90a:xnack+. Code that
  // leaves a setting out works either way.
  SmallVector<StringRef, 3> Ours, Theirs;
  StringRef(Arch).split(Ours, ':');
  StringRef(Image.Arch).split(Theirs, ':');
  return all_of(Ours, [&](StringRef S) { return is_contained(Theirs, S); });
}

bool DeviceImage::isBitcode() const {
  return identify_magic(Bytes) == file_magic::bitcode;
}

std::optional<DeviceTarget> targetOfAMDGPUObject(StringRef Bytes) {
  if (identify_magic(Bytes) != file_magic::elf_relocatable)
    return std::nullopt;
  auto File = expectedToOptional(
      object::ObjectFile::createELFObjectFile(MemoryBufferRef(Bytes, ""),
                                              /*InitContent=*/false));
  if (!File)
    return std::nullopt;
  const auto &Elf = cast<object::ELFObjectFileBase>(**File);
  unsigned Flags = Elf.getPlatformFlags();
  if (Elf.getArch() != Triple::amdgcn)
    return std::nullopt;

  std::string Arch = Elf.tryGetCPUName().value_or("generic").str();
  auto AddSetting = [&](StringRef Name, unsigned Mask, unsigned On,
                        unsigned Off) {
    if ((Flags & Mask) == On || (Flags & Mask) == Off)
      Arch += (":" + Name + ((Flags & Mask) == On ? "+" : "-")).str();
  };
  AddSetting("sramecc", ELF::EF_AMDGPU_FEATURE_SRAMECC_V4,
             ELF::EF_AMDGPU_FEATURE_SRAMECC_ON_V4,
             ELF::EF_AMDGPU_FEATURE_SRAMECC_OFF_V4);
  AddSetting("xnack", ELF::EF_AMDGPU_FEATURE_XNACK_V4,
             ELF::EF_AMDGPU_FEATURE_XNACK_ON_V4,
             ELF::EF_AMDGPU_FEATURE_XNACK_OFF_V4);
  return DeviceTarget{object::OFK_HIP, "amdgcn-amd-amdhsa", Arch};
}

} // namespace offload
