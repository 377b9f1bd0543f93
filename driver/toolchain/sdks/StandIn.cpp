#include "driver/toolchain/sdks/StandIn.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/sdks/Search.h"
#include "support/files/FileBytes.h"
#include "llvm/Support/Program.h"
#include <map>

using namespace llvm;
using sys::path::parent_path;

namespace offload {

/// Tells such a folder from a toolkit, whose files must never be replaced.
static constexpr StringLiteral Marker = "/offload-clang.txt";

static std::string realPathOf(const Twine &Path) {
  SmallString<128> Real;
  std::ignore = sys::fs::real_path(Path, Real);
  return Real.str().str();
}

/// By their names in the new folder. It has the layout of NVIDIA's installer,
/// whichever the toolkit has.
static std::map<std::string, std::string> linksFor(const CudaSdk &Cuda) {
  std::map<std::string, std::string> Links;
  auto Add = [&](const Twine &Name, const Twine &Path) {
    if (std::string Real = realPathOf(Path); !Real.empty())
      Links[Name.str()] = Real;
  };
  for (StringRef Name : {"nvvm", "extras", "targets", "version.json"})
    Add(Name, Cuda.Path + "/" + Name);
  Add("include", Cuda.IncludeDir);
  Add("lib64", Cuda.LibraryDir);
  // The toolkit's folder of programs may be /usr/bin or a conda environment's.
  for (StringRef Name :
       {"bin2c", "compute-sanitizer", "crt", "cu++filt", "cuda-gdb",
        "cuobjdump", "fatbinary", "nvdisasm", "nvlink", "nvprune", "ptxas"})
    Add("bin/" + Name, Cuda.BinDir + "/" + Name);
  Links["bin/nvcc"] = ownProgram("offload-nvcc");
  return Links;
}

Error installStandIn(const CudaSdk &Cuda, StringRef Folder) {
  if (!Cuda.Problem.empty())
    return createStringError(Twine(Cuda.Problem));
  if (!filesIn(Folder).empty() && !sys::fs::exists(Folder + Marker))
    return createStringError("'" + Folder +
                             "' has other files in it; name a new folder");
  std::map<std::string, std::string> Links = linksFor(Cuda);
  if (std::error_code Code = sys::fs::create_directories(
          Folder + "/bin", /*IgnoreExisting=*/true, sys::fs::all_all))
    return createFileError(Folder, Code);
  if (Error E = writeFile((Folder + Marker).str(),
                          "This folder stands in for a CUDA toolkit. Its nvcc "
                          "is offload-nvcc.\n"))
    return E;
  for (const Strings &Paths : {filesIn(Folder), filesIn(Folder + "/bin")})
    for (const std::string &Path : Paths)
      if (sys::fs::is_symlink_file(Path))
        std::ignore = sys::fs::remove(Path);
  for (const auto &[Name, Target] : Links)
    if (std::error_code Code =
            sys::fs::create_link(Target, Folder + "/" + Name))
      return createFileError(Folder + "/" + Name, Code);
  outs() << "'" << Folder << "' now stands in for CUDA " << Cuda.describe()
         << '\n';
  return Error::success();
}

std::string standInOf(StringRef Program) {
  ErrorOr<std::string> Path = sys::findProgramByName(Program);
  std::string Folder = Path ? realPathOf(parent_path(*Path) + "/..") : "";
  return !Folder.empty() && sys::fs::exists(Folder + Marker) ? Folder : "";
}

std::string vendorsNvcc(const CudaSdk &Cuda) {
  if (!sys::fs::exists(parent_path(Cuda.BinDir) + Marker))
    return Cuda.BinDir + "/nvcc";
  return (parent_path(realPathOf(Cuda.BinDir + "/ptxas")) + "/nvcc").str();
}

} // namespace offload
