// Turns Clang's passes over a CUDA source into passes in nvcc's dialect.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_NVCCPASS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_NVCCPASS_H

#include "driver/toolchain/ClangDriver.h"
#include "driver/toolchain/sdks/Sdks.h"

namespace offload {

void adaptNvccPass(ClangCommand &Pass, const NvccDialect &Dialect,
                   const CudaSdk &Cuda);

} // namespace offload

#endif
