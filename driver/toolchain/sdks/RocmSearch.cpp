// Finds ROCm in the layouts of AMD's packages, conda, Debian and Spack. HIP's
// headers and runtime may be in one prefix, and the device libraries in
// another.

#include "driver/toolchain/Installation.h"
#include "driver/toolchain/sdks/Search.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral VersionHeader = "include/hip/hip_version.h",
                               RuntimeFile = "libamdhip64.so";

/// The folder that the options name, or else the variables.
static std::optional<SdkPlace> chosen(const Search &With, opt::ID Option,
                                      ArrayRef<StringRef> Variables) {
  SdkPlaces Places;
  With.addOption(Places, Option);
  for (StringRef Name : Variables)
    Search::addVariable(Places, Name);
  return Places.empty() ? std::nullopt : std::optional(Places.front());
}

static SdkPlaces usualPlaces(const Search &With) {
  SdkPlaces Places;
  Search::addPrefixOf(Places, "hipcc");
  // That is on PATH whichever ROCm the user wants.
  erase_if(Places, [](const SdkPlace &Each) { return Each.Folder == "/usr"; });
  Search::addVariable(Places, "CONDA_PREFIX", /*IsChosen=*/false);
  Places.push_back({llvmPrefix(), "it is installed with LLVM"});
  for (StringRef Folder : {"/opt/rocm", "/usr/local", "/usr"})
    With.addUsual(Places, Folder);
  return Places;
}

static std::string deviceLibrariesIn(const Search &With,
                                     const std::string &Prefix) {
  // They are the same for every host, so this machine's serve a cross build.
  Strings Folders = {Prefix, Prefix + "/lib", With.multiarch(Prefix),
                     (Prefix + "/lib/" +
                      Triple(sys::getProcessTriple()).getArchName() +
                      "-linux-gnu")
                         .str()};
  // Later versions keep them with the headers of their own Clang.
  Strings Llvms = versionedIn(Prefix + "/lib", "llvm-");
  Llvms.insert(Llvms.begin(), {Prefix, Prefix + "/lib/llvm", Prefix + "/llvm"});
  for (const std::string &Llvm : Llvms)
    for (const std::string &Resources : versionedIn(Llvm + "/lib/clang", ""))
      append_values(Folders, Resources + "/lib", Resources);
  for (std::string &Folder : Folders)
    Folder += "/amdgcn/bitcode";
  return firstHolding(Folders, "ocml.bc");
}

/// \p Prefixes may hold what the folder of the headers lacks.
static RocmSdk rocmAt(const Search &With, const SdkPlace &Place,
                      ArrayRef<std::string> Prefixes) {
  RocmSdk Sdk;
  Sdk.From = Place;
  Sdk.Path = Place.Folder;
  Strings Libraries;
  for (const std::string &Prefix :
       concat<const std::string>(ArrayRef(Place.Folder), Prefixes))
    append_values(Libraries, Prefix + "/lib", Prefix + "/lib64",
                  With.multiarch(Prefix));
  Sdk.LibraryDir = firstHolding(Libraries, RuntimeFile);

  std::string Header = Place.Folder + "/" + VersionHeader.str();
  Sdk.Found = sys::fs::exists(Place.Folder + "/include/hip/hip_runtime.h");
  VersionTuple Full;
  if (Full.tryParse(With.Args.getLastArgValue(opt::OPT_hip_version_EQ)))
    Full = VersionTuple(numberDefinedIn(Header, "HIP_VERSION_MAJOR"),
                        numberDefinedIn(Header, "HIP_VERSION_MINOR"),
                        numberDefinedIn(Header, "HIP_VERSION_PATCH"));
  if (Full.empty() && !Sdk.LibraryDir.empty())
    Full = versionOfLibrary(Sdk.LibraryDir + "/" + RuntimeFile);
  if (!Full.empty()) {
    Sdk.FullVersion = Full.getAsString();
    Sdk.Release = VersionTuple(Full.getMajor(), Full.getMinor().value_or(0));
  }
  Sdk.RuntimeRelease = Sdk.Release;
  if (VersionTuple Loaded =
          versionOfLibrary(Sdk.LibraryDir + "/" + RuntimeFile);
      !Loaded.empty() && Loaded < Sdk.Release)
    Sdk.RuntimeRelease = Loaded;
  if (Sdk.Found)
    Sdk.IncludeDir = Place.Folder + "/include";
  else
    Sdk.Problem = formatv("cannot find HIP in '{0}' ({1}); name a folder that "
                          "has include/hip with --rocm-path or --hip-path",
                          Place.Folder, Place.Reason);
  return Sdk;
}

/// In version 5, a kernel with dynamic shared memory has an argument that makes
/// a runtime before 6.1 drop all of its arguments, and 5.2 adds no stack for
/// recursion. Version 6 came with 6.3.
static unsigned codeObjectVersionFor(const RocmSdk &Sdk) {
  bool IsKnown = !Sdk.RuntimeRelease.empty();
  if (IsKnown && Sdk.RuntimeRelease < VersionTuple(6, 1))
    return 4;
  if ((IsKnown && Sdk.RuntimeRelease < VersionTuple(6, 3)) ||
      (!Sdk.DeviceLibraryDir.empty() &&
       !sys::fs::exists(Sdk.DeviceLibraryDir + "/oclc_abi_version_600.bc")))
    return 5;
  return 6;
}

std::vector<RocmSdk> findRocms(const Search &With) {
  std::optional<SdkPlace> Hip =
                              chosen(With, opt::OPT_hip_path_EQ, {"HIP_PATH"}),
                          Rocm = chosen(With, opt::OPT_rocm_path_EQ,
                                        {"ROCM_PATH", "ROCM_HOME"});
  bool RocmIsOption = With.Args.hasArg(opt::OPT_rocm_path_EQ);
  // An option wins over a variable that a module has set.
  if (!Hip ||
      (Rocm && RocmIsOption && !With.Args.hasArg(opt::OPT_hip_path_EQ) &&
       sys::fs::exists(Rocm->Folder + "/" + VersionHeader)))
    Hip = Rocm;

  SdkPlaces Usual = usualPlaces(With);
  std::vector<RocmSdk> Found;
  if (Hip)
    Found = {rocmAt(With, *Hip, Rocm ? Strings{Rocm->Folder} : Strings())};
  else
    for (const SdkPlace &Place : Usual)
      if (RocmSdk Sdk = rocmAt(With, Place, {});
          Sdk.Found || !Sdk.LibraryDir.empty())
        Found.push_back(Sdk);
  // A runtime without headers is of use only to a link.
  if (auto Whole = std::ranges::find_if(Found, &RocmSdk::Found);
      Whole != Found.end())
    std::rotate(Found.begin(), Whole, Whole + 1);
  if (Found.empty())
    Found.emplace_back().Problem = HipNotFound;

  std::optional<SdkPlace> Libraries =
      chosen(With, opt::OPT_rocm_device_lib_path_EQ, {"HIP_DEVICE_LIB_PATH"});
  if (!Libraries && !RocmIsOption)
    Libraries = chosen(With, opt::OPT_INVALID, {"DEVICE_LIB_PATH"});
  for (RocmSdk &Sdk : Found) {
    SdkPlaces Prefixes = {Rocm.value_or(Sdk.From), Sdk.From};
    if (!Rocm)
      append_range(Prefixes, Usual);
    Sdk.DeviceLibraryDir = Libraries ? Libraries->Folder : "";
    for (const SdkPlace &Prefix : Prefixes)
      if (Sdk.DeviceLibraryDir.empty() && !Prefix.Folder.empty())
        Sdk.DeviceLibraryDir = deviceLibrariesIn(With, Prefix.Folder);
    Sdk.CodeObjectVersion = codeObjectVersionFor(Sdk);
  }
  return Found;
}

} // namespace offload
