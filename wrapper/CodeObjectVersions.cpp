#include "wrapper/CodeObjectVersions.h"
#include "bundler/Bitcode.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral VersionFlag = "amdhsa_code_object_version";
static constexpr uint32_t Version5 = 500, Version6 = 600;

/// Zero if it has none. A damaged file is left for the linker.
static uint64_t versionOf(const DeviceImage &Image) {
  uint64_t Version = 0;
  if (Image.isBitcode())
    consumeError(inspectBitcode(Image.Bytes, [&](Module &M) {
      Error Broken = M.materializeMetadata();
      if (auto *Flag = mdconst::extract_or_null<ConstantInt>(
              M.getModuleFlag(VersionFlag)))
        Version = Flag->getZExtValue();
      return Broken;
    }));
  return Version;
}

Error reconcileCodeObjectVersions(LinkContext &Link, DeviceLink &Device) {
  if (!Device.Target.isAMDGPU())
    return Error::success();
  std::vector<uint64_t> Versions;
  uint32_t Wanted = Version5;
  for (const DeviceLinkInput &Input : Device.Inputs) {
    Versions.push_back(versionOf(Input.Image));
    if (StringRef(Input.Image.Target.Arch).contains("-generic"))
      Wanted = Version6;
  }
  if (!is_contained(Versions, Version5) || !is_contained(Versions, Version6))
    return Error::success();
  auto SetVersion = [&](Module &M) {
    M.setModuleFlag(Module::Error, VersionFlag, Wanted);
  };
  for (auto [Input, Version] : zip(Device.Inputs, Versions))
    if (Version == (Wanted == Version5 ? Version6 : Version5))
      if (Error E =
              Link.Inputs.rewrite(*Input.From, Input.Image,
                                  editBitcode(Input.Image.Bytes, SetVersion)))
        return E;
  return Error::success();
}

} // namespace offload
