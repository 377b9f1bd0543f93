// Finds the PTX to run for what a program registers. That is the PTX in the fat
// binary or, if there are records, the PTX from which its cubin was made.

#ifndef OFFLOAD_TEST_EXECUTOR_LOAD_FATBINARY_H
#define OFFLOAD_TEST_EXECUTOR_LOAD_FATBINARY_H

#include "support/LLVM.h"

namespace offload::executor {

/// \p Descriptor is the argument of __cudaRegisterFatBinary. The result is the
/// newest architecture in it, as in 90.
unsigned newestArchitecture(const void *Descriptor);

/// The modules to link for a device with \p Capability.
std::vector<std::string> findPtx(const void *Descriptor, unsigned Capability);

} // namespace offload::executor

#endif
