#include "driver/plan/link/SdkMatch.h"
#include "driver/plan/link/RuntimeLibraries.h"
#include "driver/toolchain/sdks/Search.h"
#include "runtime-glue/Runtime.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace offload {

namespace {
struct Need {
  SdkRecord Sdk;
  std::string Object;
  /// Whether nvlink reads its code, which it refuses from a later release.
  bool GoesToNvlink;
};
} // namespace

static bool compiles(const Planner &P, OffloadKind Kind) {
  return Kind == object::OFK_Cuda ? P.Line.HasCudaSource : P.Line.HasHipSource;
}

/// The newest comes first.
static std::vector<Need> needsOf(const LinkInputs &Inputs, OffloadKind Kind) {
  std::vector<Need> Needs;
  auto Add = [&](const InputObject &Object, bool IsRelocatable) {
    for (const SdkRecord &Record : Object.Sdks)
      if (Record.Kind == Kind)
        Needs.push_back(
            {Record, Object.name(), IsRelocatable && Kind == object::OFK_Cuda});
  };
  for (const FatObject &Object : Inputs.Found.FatObjects)
    Add(Object, /*IsRelocatable=*/true);
  for (const OtherInput &Object : Inputs.Found.Others)
    Add(Object, /*IsRelocatable=*/false);
  sort(Needs, [](const Need &A, const Need &B) {
    return std::tie(B.Sdk.Release, A.Object) <
           std::tie(A.Sdk.Release, B.Object);
  });
  return Needs;
}

void preferRecordedSdks(Planner &P, const LinkInputs &Inputs) {
  for (OffloadKind Kind : {object::OFK_Cuda, object::OFK_HIP})
    if (std::vector<Need> Needs = needsOf(Inputs, Kind);
        !Needs.empty() && !compiles(P, Kind))
      P.Installed.prefer(Kind, Needs.front().Sdk.Release);
}

/// What the link would use and \p Object cannot, or empty. A runtime's major
/// version is that of its interface.
static std::string misfit(Planner &P, const LinkInputs &Inputs,
                          const Need &Object) {
  const auto &[Kind, Release] = Object.Sdk;
  const Runtime &Needed = *runtimeFor(Kind);
  const Sdk &Used = P.Installed.of(Kind);
  auto Differs = [&](VersionTuple Other) {
    return !Other.empty() && Other.getMajor() != Release.getMajor();
  };
  if ((Differs(Used.Release) && (Object.GoesToNvlink || compiles(P, Kind) ||
                                 suppliesRuntime(P, Inputs.Line, Kind))) ||
      (Object.GoesToNvlink && !Used.Release.empty() && Used.Release < Release))
    return (Needed.Name + " " + Used.describe()).str();
  for (const LinkFile &File : Inputs.Line.Files) {
    // A static runtime has the version of the shared one beside it.
    StringRef Stem = File.Path;
    std::string Shared =
        Stem.consume_back("_static.a") ? (Stem + ".so").str() : File.Path;
    if (sys::path::filename(Shared).starts_with(
            ("lib" + Needed.Library + ".so").str()))
      if (VersionTuple Has = versionOfLibrary(Shared); Differs(Has))
        return formatv("the runtime of {0} {1}, '{2}'", Needed.Name,
                       Has.getMajor(), File.Path);
  }
  return "";
}

static std::string problemWith(Planner &P, const LinkInputs &Inputs,
                               OffloadKind Kind) {
  if (compiles(P, Kind) && !P.Installed.of(Kind).Release.empty()) {
    SdkRecord Own{Kind, P.Installed.of(Kind).Release};
    if (std::string Used = misfit(P, Inputs, {Own, "", false}); !Used.empty())
      return formatv(
          "the sources are compiled with {0}, but the link would use {1}",
          Own.name(), Used);
  }
  std::vector<Need> Needs = needsOf(Inputs, Kind);
  if (Needs.empty())
    return "";
  const Need &Newest = Needs.front(), &Oldest = Needs.back();
  if (Newest.Sdk.Release.getMajor() != Oldest.Sdk.Release.getMajor())
    return formatv("'{0}' was compiled with {1} and '{2}' with {3}, which need "
                   "different runtimes; recompile one of them",
                   Oldest.Object, Oldest.Sdk.name(), Newest.Object,
                   Newest.Sdk.name());
  // Each check reads the whole link line, and most objects are alike.
  std::set<std::pair<VersionTuple, bool>> Checked;
  for (const Need &Each : Needs) {
    if (!Checked.emplace(Each.Sdk.Release, Each.GoesToNvlink).second)
      continue;
    if (std::string Used = misfit(P, Inputs, Each); !Used.empty())
      return formatv("'{0}' was compiled with {1}, but the link would use {2}; "
                     "name the folder of {1} with {3}",
                     Each.Object, Each.Sdk.name(), Used,
                     Kind == object::OFK_Cuda ? "--cuda-path or CUDA_PATH"
                                              : "--rocm-path or ROCM_PATH");
  }
  return "";
}

Error checkRecordedSdks(Planner &P, const LinkInputs &Inputs) {
  for (OffloadKind Kind : {object::OFK_Cuda, object::OFK_HIP}) {
    std::string Problem = problemWith(P, Inputs, Kind);
    if (Problem.empty())
      continue;
    if (!P.Line.OnlyWarns)
      return createStringError(Twine(Problem));
    WithColor::warning(errs(), P.Line.Program) << Problem << '\n';
  }
  return Error::success();
}

} // namespace offload
