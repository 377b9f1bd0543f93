// A folder that stands in for a CUDA toolkit, for tools that always run the
// nvcc in the toolkit's bin. It has links to the toolkit's files, and to us.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_SDKS_STANDIN_H
#define OFFLOAD_DRIVER_TOOLCHAIN_SDKS_STANDIN_H

#include "driver/toolchain/sdks/Sdks.h"

namespace offload {

/// Makes \p Folder, or renews it if it is such a folder already.
Error installStandIn(const CudaSdk &Cuda, StringRef Folder);

/// The folder whose nvcc we were started as, or empty. \p Program is argv[0].
std::string standInOf(StringRef Program);

/// The path of NVIDIA's own nvcc, which need not exist.
std::string vendorsNvcc(const CudaSdk &Cuda);

} // namespace offload

#endif
