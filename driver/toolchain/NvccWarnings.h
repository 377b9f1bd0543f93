// The warnings of nvcc's front end that Clang has too.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_NVCCWARNINGS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_NVCCWARNINGS_H

#include "support/LLVM.h"
#include "llvm/ADT/SmallVector.h"

namespace offload {

struct NvccWarning {
  /// Clang's name, as after -W.
  llvm::StringLiteral Group;
  /// nvcc's numbers and names for it, with spaces between them.
  llvm::StringLiteral Names;
};

/// Outside templates, nvcc warns of nearly all code that Clang does in these
/// groups.
ArrayRef<NvccWarning> nvccWarnings();

/// Clang's groups for a number or a name that --diag-suppress takes.
llvm::SmallVector<StringRef> warningGroupsFor(StringRef Name);

} // namespace offload

#endif
