// Where this program and the LLVM that it was built with are.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_INSTALLATION_H
#define OFFLOAD_DRIVER_TOOLCHAIN_INSTALLATION_H

#include "support/process/Program.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace offload {

/// Clang's library finds its headers, tools and runtimes relative to this.
inline constexpr char ClangProgram[] = OFFLOAD_LLVM_BIN_DIR "/clang";
inline constexpr llvm::StringLiteral ClangPath = ClangProgram;
inline constexpr llvm::StringLiteral LldPath = OFFLOAD_LLVM_BIN_DIR "/lld";
inline constexpr llvm::StringLiteral LlvmLibraryDir = OFFLOAD_LLVM_LIB_DIR;

/// A header from runtime-glue/include.
inline std::string ownHeader(llvm::StringRef Name) {
  using llvm::sys::path::parent_path;
  return (parent_path(parent_path(ownPath())) + "/lib/offload-clang/include/" +
          Name)
      .str();
}

} // namespace offload

#endif
