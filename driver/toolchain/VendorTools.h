// What NVIDIA's tools and the device linkers accept.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_VENDORTOOLS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_VENDORTOOLS_H

#include "driver/toolchain/sdks/Sdks.h"

namespace offload {

std::string cudaTool(const CudaSdk &Cuda, StringRef Name);

Error checkCudaArch(StringRef Arch, const CudaSdk &Cuda);
Error checkNoEntryPoint(ArrayRef<std::string> LinkerArgs);

} // namespace offload

#endif
