// What we add to the user's options so that Clang works with the SDKs that are
// installed, and plans the jobs that we build on.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_CLANGARGUMENTS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_CLANGARGUMENTS_H

#include "driver/toolchain/ClangDriver.h"
#include "driver/toolchain/sdks/Sdks.h"

namespace offload {

/// The command line for Clang's driver.
Expected<Strings> clangArguments(const CommandLine &Line, Sdks &Installed);

/// The options that tell Clang where the SDK is, and what it supports.
Strings cudaArguments(const CudaSdk &Cuda);
Strings rocmArguments(const CommandLine &Line, const RocmSdk &Rocm);

/// Adds to a front-end pass what the SDK needs and Clang lacks.
void adaptPass(ClangCommand &Pass, Sdks &Installed);

/// Clang 22 takes CUDA 13 for 12.9, whose PTX lacks some of the architectures.
/// For those, this raises the version that \p Command asks for.
void adaptPtxVersion(Strings &Command, StringRef Arch, const CudaSdk &Cuda);

} // namespace offload

#endif
