// Asks another program about itself. Starting it would take longer than all the
// rest of an unchanged compile, so the answer is kept in the cache.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_TOOLANSWERS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_TOOLANSWERS_H

#include "driver/options/CommandLine.h"

namespace offload {

/// All that \p Command prints, in English, or empty if it fails. Its program is
/// a path. An answer is kept, and used again, only while it \p Holds: the key
/// covers just the command and the program's file.
std::string askTool(const CommandLine &Line, ArrayRef<std::string> Command,
                    llvm::function_ref<bool(StringRef Answer)> Holds = nullptr);

} // namespace offload

#endif
