// What our compatible versions of LLVM's offloading tools have in common.

#ifndef OFFLOAD_DRIVER_TOOLS_TOOL_H
#define OFFLOAD_DRIVER_TOOLS_TOOL_H

#include "support/files/FileBytes.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

namespace offload {

/// "-" is standard input.
inline Expected<StringRef> readInput(FileBytes &Memory, StringRef Path) {
  return Memory.read(Path == "-" ? "/dev/stdin" : Path);
}

/// Prints \p Problem if there is one, and returns the exit status.
inline int exitStatus(StringRef Program, Error Problem) {
  if (!Problem)
    return 0;
  llvm::WithColor::error(llvm::errs(), llvm::sys::path::filename(Program))
      << toString(std::move(Problem)) << '\n';
  return 1;
}

} // namespace offload

#endif
