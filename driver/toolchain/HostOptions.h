// Tells which options are meant for the host alone. Distributions and CI add
// them to every compile, and a GPU's pass would refuse them or fail to link.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_HOSTOPTIONS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_HOSTOPTIONS_H

#include "driver/options/CommandLine.h"

namespace offload {

/// It is false for all options unless each device of \p Line is a GPU.
bool isForHostAlone(const llvm::opt::Arg &Option, const CommandLine &Line);

} // namespace offload

#endif
