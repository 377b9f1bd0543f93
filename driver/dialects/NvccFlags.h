// The options of the driver and of the host compiler that stand for nvcc's.

#ifndef OFFLOAD_DRIVER_DIALECTS_NVCCFLAGS_H
#define OFFLOAD_DRIVER_DIALECTS_NVCCFLAGS_H

#include "driver/dialects/NvccLine.h"
#include "driver/toolchain/sdks/Sdks.h"

namespace offload {

inline constexpr llvm::StringLiteral NativeFlag = "--offload-arch=native";

/// Those without a suffix that the toolkit's ptxas takes, as 80, in order.
Expected<Strings> listArchitectures(const CudaSdk &Cuda);

/// For -arch, -code and -gencode. \p IsRelocatable asks for machine code beside
/// any PTX. (NvccArchitectures.cpp)
Expected<Strings> architectureFlags(const NvccLine &Line, const CudaSdk &Cuda,
                                    bool IsRelocatable);
/// Whether it asks for link-time optimization, in any of nvcc's ways.
bool asksForLto(const NvccLine &Line);

/// For the driver. They follow those in Line.ForClang, and leave out the
/// architectures, the phase and the files.
Expected<Strings> driverFlags(const NvccLine &Line, const CudaSdk &Cuda,
                              Strings &Warnings);

/// For a C or C++ source.
Strings hostCompilerFlags(const NvccLine &Line, const CudaSdk &Cuda,
                          bool IsCxx);
/// What -ccbin or NVCC_CCBIN names, or else gcc.
std::string hostCompiler(const NvccLine &Line);

/// What the host compiler would add to a link, and Clang does not.
Strings hostCompilerLibraries(const NvccLine &Line);

} // namespace offload

#endif
