// Writes argument lists for tools to read back.

#ifndef OFFLOAD_WRAPPER_RESPONSEFILE_H
#define OFFLOAD_WRAPPER_RESPONSEFILE_H

#include "bundler/LLVM.h"

namespace offload {

/// One quoted argument a line, which GNU, LLVM and NVIDIA tools all accept.
Error writeResponseFile(StringRef Path, ArrayRef<std::string> Args);

/// \p Args with each @file replaced by what the file holds.
Expected<Strings> expandResponseFiles(ArrayRef<std::string> Args);

} // namespace offload

#endif
