// Finds CUDA toolkits in the layouts of NVIDIA's installer, which Spack runs
// too, of NVIDIA's HPC SDK, of conda and of Debian.

#include "driver/toolchain/Installation.h"
#include "driver/toolchain/sdks/Search.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using sys::path::filename;
using sys::path::parent_path;

namespace offload {

static SdkPlaces placesToLook(const Search &With) {
  SdkPlaces Places;
  With.addOption(Places, opt::OPT_cuda_path_EQ);
  if (!With.Args.hasArg(opt::OPT_cuda_path_ignore_env)) {
    for (StringRef Name :
         {"CUDAToolkit_ROOT", "CUDA_PATH", "CUDA_HOME", "NVHPC_CUDA_HOME"})
      Search::addVariable(Places, Name);
    for (StringRef Program : {"ptxas", "nvcc"})
      Search::addPrefixOf(Places, Program);
    Search::addVariable(Places, "NVHPC_ROOT", /*IsChosen=*/false);
    Places.push_back({llvmPrefix(), "it is installed with LLVM"});
  }
  With.addUsual(Places, "/usr/local/cuda");
  With.addUsual(Places, "/usr/lib/cuda");
  return Places;
}

/// The folders with a toolkit's bin that \p Folder may stand for.
static Strings rootsFor(StringRef Folder) {
  StringRef Above = parent_path(Folder);
  if (filename(Above) == "targets" || Folder.ends_with("/usr/lib/cuda"))
    return {parent_path(Above).empty() ? "." : parent_path(Above).str()};
  // The HPC SDK has compilers/bin, and a toolkit in each cuda/VERSION.
  std::string Nested =
      ((filename(Folder) == "compilers" ? Above : Folder) + "/cuda").str();
  Strings Roots = {Folder.str(), Nested};
  append_range(Roots, versionedIn(Nested, ""));
  if (filename(Folder) == "cuda")
    append_range(Roots, versionedIn(Folder, ""));
  return Roots;
}

static Strings targetDirs(const Search &With, const std::string &Root) {
  Strings Dirs = {
      (Root + "/targets/" + With.Host.getArchName() + "-linux").str()};
  if (With.Host.isAArch64())
    Dirs.insert(Dirs.begin(), Root + "/targets/sbsa-linux");
  return Dirs;
}

/// \p Path is what Clang takes: it has include, bin and nvvm.
static CudaSdk toolkitAt(const Search &With, const std::string &Root,
                         const std::string &Path) {
  CudaSdk Sdk;
  Sdk.Found = true;
  Sdk.Path = Path;
  Sdk.BinDir = Root + "/bin";
  // Debian's lib/cuda has only a link to cuda.h.
  Sdk.IncludeDir = (Path == Root + "/lib/cuda" ? Root : Path) + "/include";
  Strings Libraries = {With.multiarch(Root)};
  if (With.Host.getArch() == Triple(sys::getProcessTriple()).getArch())
    Libraries.insert(Libraries.begin(), {Path + "/lib64", Path + "/lib"});
  for (const std::string &Target : targetDirs(With, Root))
    Libraries.push_back(Target + "/lib");
  Sdk.LibraryDir = firstHolding(Libraries, "libcudart.so");

  // Clang reports no version past the newest that it knows.
  Sdk.Version = numberDefinedIn(Path + "/include/cuda.h", "CUDA_VERSION");
  if (Sdk.Version)
    Sdk.Release = VersionTuple(Sdk.Version / 1000, Sdk.Version % 1000 / 10);
  SmallString<128> Bin;
  std::ignore = sys::fs::real_path(Sdk.BinDir, Bin);
  std::string Math =
      (parent_path(parent_path(parent_path(Bin))) + "/math_libs").str();
  Sdk.MathDir = firstHolding({Math + "/" + Sdk.Release.getAsString(), Math},
                             "include/curand.h");
  return Sdk;
}

static std::vector<CudaSdk> toolkitsIn(const Search &With,
                                       const SdkPlace &Place) {
  std::vector<CudaSdk> Toolkits;
  for (const std::string &Root : rootsFor(Place.Folder)) {
    Strings Paths = targetDirs(With, Root);
    Paths.insert(Paths.begin(), Root);
    Paths.push_back(Root + "/lib/cuda");
    auto Whole = find_if(Paths, [](const std::string &Path) {
      return sys::fs::exists(Path + "/include/cuda.h") &&
             sys::fs::exists(Path + "/bin") &&
             sys::fs::exists(Path + "/nvvm/libdevice");
    });
    if (Whole != Paths.end())
      Toolkits.emplace_back(toolkitAt(With, Root, *Whole)).From = Place;
  }
  return Toolkits;
}

/// What the user named is all that there is, even if parts of it are missing.
static CudaSdk partialToolkit(const Search &With, const SdkPlace &Place) {
  CudaSdk Sdk;
  if (sys::fs::exists(Place.Folder + "/bin"))
    Sdk = toolkitAt(With, Place.Folder, Place.Folder);
  Sdk.From = Place;
  Sdk.Path = Place.Folder;
  if (!Sdk.Version)
    Sdk.Problem = "cannot find the CUDA toolkit in '" + Place.Folder + "' (" +
                  Place.Reason +
                  "); name a folder that has ptxas, cuda.h and nvvm with "
                  "--cuda-path";
  return Sdk;
}

std::vector<CudaSdk> findCudaToolkits(const Search &With) {
  std::vector<CudaSdk> Toolkits;
  for (const SdkPlace &Place : placesToLook(With)) {
    append_range(Toolkits, toolkitsIn(With, Place));
    if (Place.IsChosen)
      return {Toolkits.empty() ? partialToolkit(With, Place)
                               : Toolkits.front()};
  }
  if (Toolkits.empty())
    Toolkits.emplace_back().Problem = CudaNotFound;
  return Toolkits;
}

} // namespace offload
