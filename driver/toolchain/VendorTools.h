// What NVIDIA's tools and the device linkers accept.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_VENDORTOOLS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_VENDORTOOLS_H

#include "driver/toolchain/sdks/Sdks.h"

namespace offload {

std::string cudaTool(const CudaSdk &Cuda, StringRef Name);

/// The architectures that the toolkit's ptxas takes, as 80 or 90a, in order.
Expected<Strings> listCudaArchitectures(const CommandLine &Line,
                                        const CudaSdk &Cuda);

/// What the toolkit's programs print of their version, from "Cuda compilation
/// tools, release 13.0, V13.0.88" on. No file says the last number.
Expected<std::string> cudaReleaseText(const CommandLine &Line,
                                      const CudaSdk &Cuda);

Error checkCudaArch(StringRef Arch, const CudaSdk &Cuda);
Error checkNoEntryPoint(ArrayRef<std::string> LinkerArgs);

} // namespace offload

#endif
