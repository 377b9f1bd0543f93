#include "bundler/KernelGroups.h"
#include "bundler/CudaFatBinary.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral StubStart =
    "offload-clang replaces this text with the device image.";

std::string KernelGroups::stub() const {
  return StubStart.str() + encode(Later);
}

std::optional<KernelGroups> KernelGroups::ofStub(StringRef Bytes) {
  if (!Bytes.consume_front(StubStart))
    return std::nullopt;
  auto Later = decode<std::vector<Strings>>(Bytes);
  return Later ? std::optional(KernelGroups{std::move(*Later)}) : std::nullopt;
}

Expected<std::vector<uint64_t>> containerOffsets(StringRef Embedded) {
  std::vector<uint64_t> Offsets = {0};
  for (StringRef Rest = Embedded; isFatBinary(Rest);) {
    if (Error E = consumeFatBinary(Rest).takeError())
      return E;
    if (isFatBinary(Rest))
      Offsets.push_back(Embedded.size() - Rest.size());
  }
  return Offsets;
}

static Error addKernels(StringRef FatBinary, Strings &Names) {
  Expected<std::vector<FatBinaryEntry>> Entries = consumeFatBinary(FatBinary);
  if (!Entries)
    return Entries.takeError();
  for (const FatBinaryEntry &Entry : *Entries) {
    auto Image = decompress(Entry.Method, Entry.Data, Entry.Size);
    Expected<std::vector<KernelFacts>> Kernels =
        Image ? readKernels((*Image)->getBuffer()) : Image.takeError();
    if (!Kernels)
      return Kernels.takeError();
    for (KernelFacts &Each : *Kernels)
      Names.push_back(std::move(Each.Name));
  }
  return Error::success();
}

Expected<KernelGroups> groupsIn(StringRef Embedded) {
  Expected<std::vector<uint64_t>> Offsets = containerOffsets(Embedded);
  if (!Offsets)
    return Offsets.takeError();
  KernelGroups Groups;
  for (uint64_t Offset : drop_begin(*Offsets))
    if (Error E =
            addKernels(Embedded.substr(Offset), Groups.Later.emplace_back()))
      return E;
  return Groups;
}

} // namespace offload
