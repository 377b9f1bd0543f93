// Fits the host's OpenMP code to the library in runtime-glue/gomp, which runs
// it on GCC's runtime.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_GOMPCALLS_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_GOMPCALLS_H

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

/// The library is in \p M already. What it lacks is an error.
void adaptToGomp(llvm::Module &M);

} // namespace offload

#endif
