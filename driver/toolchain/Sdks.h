// Finds the CUDA toolkit and ROCm, each only when first asked for.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_SDKS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_SDKS_H

#include "driver/options/CommandLine.h"

namespace offload {

struct CudaSdk {
  bool Found = false;
  /// Whether Clang has to be told the path.
  bool UnknownToClang = false;
  std::string Path, BinDir, IncludeDir, LibraryDir;
  /// As CUDA_VERSION: 13000 for 13.0.
  unsigned Version = 0;

  /// The number in the name of the oldest architecture that ptxas takes.
  unsigned oldestArch() const;
};

struct RocmSdk {
  bool HasHeaders = false;
  std::string LibraryDir;
  std::string Version;
  unsigned MajorVersion = 0, MinorVersion = 0;
  /// The folder of bitcode libraries, or empty.
  std::string DeviceLibraryDir;
  /// Whether Clang has to be told that folder.
  bool UnknownToClang = false;
};

class Sdks {
public:
  explicit Sdks(const CommandLine &Line) : Line(Line) {}

  const CudaSdk &cuda();
  const RocmSdk &rocm();

private:
  const CommandLine &Line;
  std::optional<CudaSdk> Cuda;
  std::optional<RocmSdk> Rocm;
};

inline constexpr llvm::StringLiteral CudaNotFound =
    "cannot find the CUDA toolkit; install it, or name its folder with "
    "--cuda-path";
inline constexpr llvm::StringLiteral HipNotFound =
    "cannot find HIP; install it (on Debian, libamdhip64-dev and "
    "rocm-device-libs), or name its folder with --rocm-path";

} // namespace offload

#endif
