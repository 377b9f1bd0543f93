#include "wrapper/edit/CodeObjectVersions.h"
#include "support/files/Bitcode.h"
#include "wrapper/edit/ImplicitArguments.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include <set>

using namespace llvm;

namespace offload {

static constexpr StringLiteral VersionFlag = "amdhsa_code_object_version";
static constexpr uint32_t Version4 = 400, Version5 = 500, Version6 = 600;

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

/// Zero if it is not machine code.
static uint32_t fixedVersionOf(const DeviceImage &Image) {
  if (!Image.Bytes.starts_with(ELF::ElfMagic) ||
      Image.Bytes.size() < ELF::EI_NIDENT)
    return 0;
  return Version4 + (100 * (Image.Bytes[ELF::EI_ABIVERSION] -
                            ELF::ELFABIVERSION_AMDGPU_HSA_V4));
}

Error reconcileCodeObjectVersions(LinkContext &Link, DeviceLink &Device) {
  if (!Device.Target.traits().HasCodeObjectVersions)
    return Error::success();
  std::set<uint64_t> Possible;
  uint32_t Fixed = 0;
  for (const DeviceLinkInput &Input : Device.Inputs) {
    if (Input.Image.isBitcode())
      consumeError(findPossibleVersions(Input.Image.Bytes, Possible));
    Fixed = std::max(Fixed, fixedVersionOf(Input.Image));
  }
  Possible.insert(Fixed);
  bool IsOpenMP = Device.Target.Kind == object::OFK_OpenMP;
  if (count_if(std::array{Version4, Version5, Version6},
               [&](uint32_t Each) { return Possible.contains(Each); }) < 2)
    return Error::success();

  // The oldest was chosen to suit a runtime. OpenMP's takes none before 5.
  std::vector<uint64_t> Versions;
  uint32_t Oldest = Version6, Needed = IsOpenMP ? Version5 : Version4;
  for (const DeviceLinkInput &Input : Device.Inputs) {
    Versions.push_back(versionOf(Input.Image));
    if (Versions.back())
      Oldest = std::min<uint32_t>(Oldest, Versions.back());
    if (StringRef(Input.Image.Target.Arch).contains("-generic"))
      Needed = Version6;
  }
  uint32_t Wanted = std::max(Fixed ? Fixed : Oldest, Needed);
  for (auto [Input, Version] : zip(Device.Inputs, Versions)) {
    if (!Version || Version == Wanted)
      continue;
    std::string Problem;
    Expected<std::string> Edited =
        editBitcode(Input.Image.Bytes, [&](Module &M) {
          M.setModuleFlag(Module::Error, VersionFlag, Wanted);
          if (Version == Version4 || Wanted == Version4)
            Problem = toString(convertImplicitArguments(M, Wanted == Version4));
        });
    if (Error E =
            Link.Inputs.rewrite(*Input.From, Input.Image, std::move(Edited)))
      return E;
    if (!Problem.empty())
      return createStringError(
          "'" + Input.From->name() + "' has code object version " +
          Twine(Version / 100) + ", and " + Problem +
          "; recompile it for version " + Twine(Wanted / 100) +
          ", which the rest of the link has");
  }
  return Error::success();
}

} // namespace offload
