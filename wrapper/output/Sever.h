// Turns the output of a relocatable link into a host-only object.

#ifndef OFFLOAD_WRAPPER_OUTPUT_SEVER_H
#define OFFLOAD_WRAPPER_OUTPUT_SEVER_H

#include "support/LLVM.h"

namespace offload {

/// Drops the relocatable device code from the ELF \p Object, and gives its
/// entry table a section of its own, which no other registration code walks
/// and no linker collects. Its code keeps to its own kernels and variables,
/// whatever others of those names the program has.
Expected<std::string> sever(StringRef Object);

} // namespace offload

#endif
