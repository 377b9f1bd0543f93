// nvcc has its host compiler preprocess for the device too, with the host's
// options. So nothing but the macros of the architecture tells the two apart,
// and a header that tests __OPTIMIZE__ or _OPENMP gives both the same types.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_HOSTMACROS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_HOSTMACROS_H

#include "driver/toolchain/ClangDriver.h"

namespace offload {

/// Gives the device passes of a source the predefined macros of its host pass.
void shareHostMacros(llvm::MutableArrayRef<ClangCommand> Passes);

} // namespace offload

#endif
