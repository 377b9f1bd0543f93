#include "wrapper/edit/CodeObjectVersions.h"
#include "support/files/Bitcode.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include <set>

using namespace llvm;

namespace offload {

static constexpr StringLiteral VersionFlag = "amdhsa_code_object_version";
static constexpr uint32_t Version5 = 500, Version6 = 600;

/// Adds the integers among the module's constants, of which its version is one.
/// Skipping to those takes a small part of the time that opening it would.
static Error findPossibleVersions(StringRef Bitcode,
                                  std::set<uint64_t> &Versions) {
  constexpr unsigned MagicBits = 32;
  BitstreamCursor Stream(Bitcode);
  std::optional<BitstreamBlockInfo> Abbreviations;
  if (Error E = Stream.JumpToBit(MagicBits))
    return E;
  SmallVector<uint64_t> Record;
  for (bool InConstants = false;;) {
    BitstreamEntry Entry{};
    if (Error E = Stream.advance().moveInto(Entry))
      return E;
    if (Entry.Kind == BitstreamEntry::Record) {
      Record.clear();
      Expected<unsigned> Code = InConstants
                                    ? Stream.readRecord(Entry.ID, Record)
                                    : Stream.skipRecord(Entry.ID);
      if (!Code)
        return Code.takeError();
      // The lowest bit is the sign.
      if (*Code == bitc::CST_CODE_INTEGER && !Record.empty())
        Versions.insert(Record.front() / 2);
    } else if (Entry.Kind != BitstreamEntry::SubBlock) {
      return Error::success();
    } else if (Entry.ID == bitc::BLOCKINFO_BLOCK_ID) {
      if (Error E = Stream.ReadBlockInfoBlock().moveInto(Abbreviations))
        return E;
      Stream.setBlockInfo(Abbreviations ? &*Abbreviations : nullptr);
    } else {
      InConstants = Entry.ID == bitc::CONSTANTS_BLOCK_ID;
      if (Error E = InConstants || Entry.ID == bitc::MODULE_BLOCK_ID
                        ? Stream.EnterSubBlock(Entry.ID)
                        : Stream.SkipBlock())
        return E;
    }
  }
}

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
  std::set<uint64_t> Possible;
  for (const DeviceLinkInput &Input : Device.Inputs)
    if (Input.Image.isBitcode())
      consumeError(findPossibleVersions(Input.Image.Bytes, Possible));
  if (!Possible.contains(Version5) || !Possible.contains(Version6))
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
