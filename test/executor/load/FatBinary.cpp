#include "test/executor/load/FatBinary.h"
#include "bundler/CudaFatBinary.h"
#include "test/executor/Report.h"
#include "test/executor/Settings.h"
#include "test/executor/load/Records.h"

using namespace llvm;

namespace offload::executor {
namespace {

/// __fatBinC_Wrapper_t in the toolkit's fatbinary_section.h.
struct Wrapper {
  uint32_t Magic, Version;
  const char *FatBinary;
  /// In version 2, which nvcc's device link writes: the fat binaries of the
  /// relocatable objects, and then null.
  const char *const *Inputs;
};

} // namespace

template <class T> static T orFail(Expected<T> Result) {
  if (!Result)
    fail(toString(Result.takeError()));
  return std::move(*Result);
}

static const Wrapper &unwrap(const void *Descriptor) {
  const auto &Found = *static_cast<const Wrapper *>(Descriptor);
  if (Found.Magic != 0x466243b1 || Found.Version < 1 || Found.Version > 2)
    fail("a fat binary's descriptor has a wrong magic or version");
  return Found;
}

static std::vector<FatBinaryEntry> entriesOf(const char *FatBinary) {
  // Only its header says where it ends.
  StringRef Bytes(FatBinary, size_t(1) << 40);
  return orFail(consumeFatBinary(Bytes));
}

static unsigned architectureOf(const FatBinaryEntry &Entry) {
  unsigned Number = 0;
  StringRef(Entry.Arch).split('_').second.consumeInteger(10, Number);
  return Number;
}

static std::optional<std::string> newest(ArrayRef<FatBinaryEntry> Entries,
                                         ImageFormat Format,
                                         unsigned Capability) {
  const FatBinaryEntry *Best = nullptr;
  for (const FatBinaryEntry &Each : Entries)
    if (Each.Format == Format && architectureOf(Each) <= Capability &&
        (!Best || architectureOf(Each) > architectureOf(*Best)))
      Best = &Each;
  if (!Best)
    return std::nullopt;
  return orFail(decompress(Best->Method, Best->Data, Best->Size))
      ->getBuffer()
      .str();
}

static void addModules(const char *FatBinary, unsigned Capability,
                       std::vector<std::string> &Modules) {
  std::vector<FatBinaryEntry> Entries = entriesOf(FatBinary);
  std::optional<std::string> Cubin =
      newest(Entries, ImageFormat::Cubin, Capability);
  if (Cubin && !settings().Records.empty())
    return append_range(Modules, recordedPtx(settings().Records, *Cubin));
  std::optional<std::string> Ptx =
      newest(Entries, ImageFormat::Ptx, Capability);
  if (!Ptx)
    refuse("an image has no PTX for sm_" + Twine(Capability) +
           "; embed it, or build with test/tools/recording-toolkit");
  Modules.push_back(std::move(*Ptx));
}

/// The executor has functions of its own in place of libcudadevrt's.
static bool isDeviceRuntime(const char *FatBinary) {
  std::optional<std::string> Cubin =
      newest(entriesOf(FatBinary), ImageFormat::Cubin, ~0U);
  return Cubin && StringRef(*Cubin).contains("_cuda_device_runtime_cu_");
}

unsigned newestArchitecture(const void *Descriptor) {
  unsigned Newest = 0;
  for (const FatBinaryEntry &Each : entriesOf(unwrap(Descriptor).FatBinary))
    Newest = std::max(Newest, architectureOf(Each));
  return Newest;
}

std::vector<std::string> findPtx(const void *Descriptor, unsigned Capability) {
  const Wrapper &Found = unwrap(Descriptor);
  std::vector<std::string> Modules;
  if (Found.Version == 1)
    addModules(Found.FatBinary, Capability, Modules);
  else
    for (const char *const *Input = Found.Inputs; *Input; ++Input)
      if (!isDeviceRuntime(*Input))
        addModules(*Input, Capability, Modules);
  return Modules;
}

} // namespace offload::executor
