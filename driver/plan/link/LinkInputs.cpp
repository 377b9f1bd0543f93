#include "driver/plan/link/LinkInputs.h"
#include "bundler/OffloadPackage.h"
#include "wrapper/inputs/NvccObjects.h"
#include "wrapper/select/TargetChoice.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

static Error addPlannedInput(Planner &P, LinkInputs &Inputs, size_t Index,
                             StringRef Source) {
  if (auto Planned = P.Code.find(Source); Planned != P.Code.end()) {
    const PlannedCode &Code = Planned->second;
    const LinkFile &File = Inputs.Line.Files[Index];
    FatObject &Object = Inputs.Found.FatObjects.emplace_back(
        InputObject{.Path = File.Path,
                    .File = Index,
                    .Lazy = File.Lazy,
                    .Source = Source.str()});
    Object.HasEntries = Code.MayHaveEntries;
    Object.HasReadOnlyTable = Object.HasEntries && !Code.IsInNvccFormat;
    Object.RegistersItself = Code.IsInNvccFormat;
    if (Code.IsInNvccFormat)
      Object.NvccModules = {Source.str()};
    for (const DeviceImage &Image : Object.Images = Code.Images) {
      P.Runtimes.insert(Image.Target.Kind);
      if (Code.HasBitcode)
        Inputs.BitcodeTargets.push_back(Image.Target);
    }
    return Error::success();
  }
  // The select step would find this code, but no job would be there to link it.
  if (is_contained({".s", ".ll"}, sys::path::extension(Source)) &&
      expectedToOptional(Inputs.Found.Memory.read(Source))
          .value_or("")
          .contains(PackageSection))
    return createStringError("'" + Source +
                             "' holds relocatable device code; " +
                             "compile it with -c, and link the object");
  return Error::success();
}

/// Host code can call a runtime without having any device code.
static void addRequestedRuntimes(Planner &P) {
  if (P.Line.Args.hasArg(opt::OPT_hip_link))
    P.Runtimes.insert(object::OFK_HIP);
  for (StringRef Arch : P.Line.Archs)
    if (const TargetRules *Rules = TargetRules::ofArch(Arch);
        Rules && !P.Line.offloadsOpenMP())
      P.Runtimes.insert(Rules->Traits.NativeKind);
}

Strings requestedArchitectures(const CommandLine &Line) {
  if (!Line.Nvcc)
    return Line.Archs;
  Strings Archs;
  if (!Line.Nvcc->DictatesArchitectures)
    return Archs;
  for (const std::string &Arch : Line.Archs)
    if (!Line.Codes.isVirtual(Arch))
      Archs.push_back(DictatedPrefix.str() + Arch);
  // The GPU's driver will link the PTX. One link of ours shows that it can.
  if (Archs.empty())
    Archs.push_back(DictatedPrefix.str() + Line.Archs.front());
  return Archs;
}

Expected<LinkInputs> LinkInputs::survey(Planner &P, const ClangCommand &Link) {
  LinkInputs Inputs;
  if (Error E = LinkLine::parse(ArrayRef(Link.Command).drop_front())
                    .moveInto(Inputs.Line))
    return E;
  // An object that is made from bitcode keeps what that has.
  std::vector<LinkFile> Existing = Inputs.Line.Files;
  for (LinkFile &File : Existing)
    if (const std::string *Unit = P.unitOf(File.Path))
      File.Path = Unit->ends_with(".bc") ? *Unit : "";
  if (Error E = scanInputs(Existing).moveInto(Inputs.Found))
    return E;
  offerImagesFor(Inputs.Found,
                 dictatedCudaArchitectures(requestedArchitectures(P.Line)));
  P.Runtimes.insert(Inputs.Found.Runtimes.begin(), Inputs.Found.Runtimes.end());
  addRequestedRuntimes(P);

  for (const FatObject &Object : Inputs.Found.FatObjects) {
    if (!Object.Lazy && !Object.Problem.empty())
      return createStringError(Twine(Object.Problem));
    for (const DeviceImage &Image : Object.Images)
      if (Image.isBitcode() &&
          !is_contained(Inputs.BitcodeTargets, Image.Target))
        Inputs.BitcodeTargets.push_back(Image.Target);
  }
  for (const auto &[Index, File] : enumerate(Inputs.Line.Files))
    if (const std::string *Unit = P.unitOf(File.Path))
      if (Error E = addPlannedInput(P, Inputs, Index, *Unit))
        return E;
  return Inputs;
}

bool LinkInputs::hasBitcodeFor(const DeviceTarget &Target) const {
  return any_of(BitcodeTargets, [&](const DeviceTarget &Bitcode) {
    return Bitcode.serves(Target);
  });
}

bool LinkInputs::wantsPtxFor(const DeviceTarget &Target) const {
  return any_of(Found.FatObjects, [&](const FatObject &Object) {
    return any_of(Object.Images, [&](const DeviceImage &Image) {
      return Image.WantsPtx && Image.Target == Target;
    });
  });
}

bool LinkInputs::hasNvccCode() const {
  return any_of(Found.Others, [](const OtherInput &Input) {
    return Input.Role == OtherInput::Nvcc;
  });
}

Strings LinkInputs::libraries() const {
  Strings Args;
  for (const std::string &Folder : Line.SearchPaths)
    Args.push_back("-L" + Folder);
  for (const auto &[Index, File] : enumerate(Line.Files)) {
    StringRef Name = sys::path::filename(File.Path);
    if ((Name.ends_with(".a") || Name.contains(".so")) &&
        !Name.starts_with("libclang_rt.") && File.First == Index)
      Args.push_back(File.Path);
  }
  return Args;
}

} // namespace offload
