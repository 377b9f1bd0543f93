// Where this program and the LLVM that it has loaded are. Both can be moved.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_INSTALLATION_H
#define OFFLOAD_DRIVER_TOOLCHAIN_INSTALLATION_H

#include "support/process/Program.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace offload {

const std::string &llvmLibraryDir();
std::string llvmPrefix();
std::string llvmTool(StringRef Name);

/// Clang's library finds its headers, tools and runtimes relative to this.
const std::string &clangPath();

/// One of the programs beside this one.
std::string ownProgram(StringRef Name);

/// A file or folder in our lib/offload-clang.
std::string ownResource(const Twine &Name);

/// A header from runtime-glue/include.
inline std::string ownHeader(StringRef Name) {
  return ownResource("include/" + Name);
}

} // namespace offload

#endif
