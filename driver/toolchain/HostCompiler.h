// Learns from nvcc's host compiler how Clang must compile a CUDA source's host
// side, so that it fits with that compiler's objects.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_HOSTCOMPILER_H
#define OFFLOAD_DRIVER_TOOLCHAIN_HOSTCOMPILER_H

#include "driver/options/CommandLine.h"

namespace offload {

/// \p Options are the user's for \p Program. The traits are empty if it is our
/// own driver, with which there is nothing to agree on.
Expected<HostTraits> askHostCompiler(const CommandLine &Line, StringRef Program,
                                     ArrayRef<std::string> Options);

} // namespace offload

#endif
