// Chooses the CUDA toolkit and ROCm, each only when first asked for.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_SDKS_SDKS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_SDKS_SDKS_H

#include "bundler/DeviceTarget.h"
#include "driver/options/CommandLine.h"
#include "llvm/Support/VersionTuple.h"

namespace offload {

/// A folder in which to look for an SDK.
struct SdkPlace {
  std::string Folder;
  /// Such as "CUDA_HOME names it".
  std::string Reason;
  /// Whether the user named it, so that no other will do.
  bool IsChosen = false;
};

struct Sdk {
  SdkPlace From;
  bool Found = false;
  /// Why no source can be compiled with it, and the cure; or empty.
  std::string Problem;
  /// The folder that Clang is given.
  std::string Path;
  std::string IncludeDir, LibraryDir;
  /// Major and minor, or empty.
  llvm::VersionTuple Release;

  /// "13.0 in /usr/local/cuda (CUDA_HOME names it)"
  std::string describe() const;
};

struct CudaSdk : Sdk {
  std::string BinDir;
  /// NVIDIA's HPC SDK has cuRAND and cuBLAS in a folder of their own.
  std::string MathDir;
  /// As CUDA_VERSION: 13000 for 13.0.
  unsigned Version = 0;

  /// The number in the name of the oldest architecture that ptxas takes.
  unsigned oldestArch() const;
};

struct RocmSdk : Sdk {
  /// With the patch level.
  std::string FullVersion;
  /// The folder of bitcode libraries, or empty.
  std::string DeviceLibraryDir;
  /// The older of the headers' release and the runtime library's.
  llvm::VersionTuple RuntimeRelease;
  /// The newest that suits both that runtime and the device libraries.
  unsigned CodeObjectVersion = 6;
};

class Sdks {
public:
  explicit Sdks(const CommandLine &Line) : Line(Line) {}

  const CudaSdk &cuda();
  const RocmSdk &rocm();
  /// CUDA's or HIP's.
  const Sdk &of(OffloadKind Kind);

  /// Unless the user has chosen one, changes to the installed SDK that is best
  /// for objects of that release. Nothing may have been planned with another.
  void prefer(OffloadKind Kind, llvm::VersionTuple Release);

  /// The lines of -v.
  void explain(llvm::raw_ostream &Out);
  /// --offload-sdks
  void printJson(llvm::raw_ostream &Out);

  const CommandLine &Line;

private:
  /// The first is in use.
  std::vector<CudaSdk> Cuda;
  std::vector<RocmSdk> Rocm;
};

inline constexpr llvm::StringLiteral CudaNotFound =
    "cannot find the CUDA toolkit; install it, or name its folder with "
    "--cuda-path";
inline constexpr llvm::StringLiteral HipNotFound =
    "cannot find HIP; install it (on Debian, libamdhip64-dev and "
    "rocm-device-libs), or name its folder with --rocm-path";

} // namespace offload

#endif
