// Lists of arguments, in memory and in response files.

#ifndef OFFLOAD_SUPPORT_FILES_ARGUMENTS_H
#define OFFLOAD_SUPPORT_FILES_ARGUMENTS_H

#include "support/LLVM.h"
#include "llvm/Support/CommandLine.h"

namespace offload {

/// For functions that take an argv. \p Args must outlive the result.
llvm::SmallVector<const char *, 0> pointersTo(ArrayRef<std::string> Args);

/// One quoted argument a line, which GNU, LLVM and NVIDIA tools all accept.
Error writeResponseFile(StringRef Path, ArrayRef<std::string> Args);

/// \p Args with each @file replaced by what the file holds.
Expected<Strings> expandResponseFiles(
    ArrayRef<std::string> Args,
    llvm::cl::TokenizerCallback Split = llvm::cl::TokenizeGNUCommandLine);

} // namespace offload

#endif
