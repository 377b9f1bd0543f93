// A precompiled header suits one target, and a source that offloads has passes
// for several. So each pass reads the headers that it was made from, and a
// preamble then holds those.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_PRECOMPILEDHEADER_H
#define OFFLOAD_DRIVER_TOOLCHAIN_PRECOMPILEDHEADER_H

#include "driver/toolchain/ClangDriver.h"

namespace offload {

/// Replaces the -include-pch of each pass over one source. If the file cannot
/// be read, or its header is gone, the option stays, and Clang says what is
/// wrong.
Error includeOriginalHeaders(llvm::MutableArrayRef<ClangCommand> Passes);

} // namespace offload

#endif
