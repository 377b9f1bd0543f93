#include "driver/toolchain/sdks/Sdks.h"
#include "driver/toolchain/sdks/Search.h"
#include "support/files/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace offload {

std::string Sdk::describe() const {
  return formatv("{0} in {1} ({2})",
                 Release.empty() ? "of no known version"
                                 : Release.getAsString(),
                 Path, From.Reason);
}

unsigned CudaSdk::oldestArch() const {
  return Version >= 13000 ? 75 : Version >= 12000 ? 50 : 0;
}

const CudaSdk &Sdks::cuda() {
  if (Cuda.empty())
    Cuda = findCudaToolkits(Search(Line));
  return Cuda.front();
}

const RocmSdk &Sdks::rocm() {
  if (Rocm.empty())
    Rocm = findRocms(Search(Line));
  return Rocm.front();
}

const Sdk &Sdks::of(OffloadKind Kind) {
  if (Kind == object::OFK_Cuda)
    return cuda();
  return rocm();
}

/// The same release is best, and then a later one with the same runtime.
template <class Kind>
static void moveToFront(std::vector<Kind> &Installed, VersionTuple Wanted) {
  auto Best = max_element(Installed, [&](const Sdk &A, const Sdk &B) {
    auto Rank = [&](VersionTuple Has) {
      bool Suits = Has.getMajor() == Wanted.getMajor();
      return std::tuple(Has == Wanted, Suits && Has >= Wanted, Suits);
    };
    return Rank(A.Release) < Rank(B.Release);
  });
  if (Best == Installed.begin())
    return;
  Best->From.Reason = "the objects were compiled with " + Wanted.getAsString();
  std::iter_swap(Installed.begin(), Best);
}

void Sdks::prefer(OffloadKind Kind, VersionTuple Release) {
  of(Kind);
  if (Kind == object::OFK_Cuda)
    moveToFront(Cuda, Release);
  else
    moveToFront(Rocm, Release);
}

void Sdks::explain(raw_ostream &Out) {
  if (!Cuda.empty() && cuda().Found)
    Out << "offload-clang: CUDA " << cuda().describe() << '\n';
  if (!Rocm.empty() && rocm().Found)
    Out << "offload-clang: HIP " << rocm().describe() << '\n';
  if (!Rocm.empty() && !rocm().DeviceLibraryDir.empty())
    Out << "offload-clang: AMD's device libraries in "
        << rocm().DeviceLibraryDir << '\n';
}

static json::Object toJson(const Sdk &Each) {
  return json::Object{
      {"version", Each.Release.empty() ? "" : Each.Release.getAsString()},
      {"path", toUTF8(Each.Path)},
      {"include_dir", toUTF8(Each.IncludeDir)},
      {"library_dir", toUTF8(Each.LibraryDir)},
      {"reason", toUTF8(Each.From.Reason)},
      {"problem", toUTF8(Each.Problem)}};
}

void Sdks::printJson(raw_ostream &Out) {
  json::Object ForCuda = toJson(cuda()), ForHip = toJson(rocm());
  ForCuda["bin_dir"] = toUTF8(cuda().BinDir);
  ForHip["device_library_dir"] = toUTF8(rocm().DeviceLibraryDir);
  ForHip["code_object_version"] = rocm().CodeObjectVersion;
  Out << formatv("{0:2}\n",
                 json::Value(json::Object{{"version", 1},
                                          {"cuda", std::move(ForCuda)},
                                          {"hip", std::move(ForHip)}}));
}

} // namespace offload
