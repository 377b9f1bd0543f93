// Repairs and adds to the host code that Clang 22 emits for device variables.
// A source without the kinds of variable in question is left as it is.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_HOSTREPAIRS_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_HOSTREPAIRS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

void repairHostCode(llvm::Module &M, llvm::StringRef CompilationID);

} // namespace offload

#endif
