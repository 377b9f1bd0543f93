// Repairs faults in the device code that Clang 22 emits. Each makes a valid
// program fail or go wrong, and no repair touches other code.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_DEVICEREPAIRS_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_DEVICEREPAIRS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class CallInst;
class Module;
} // namespace llvm

namespace offload {

/// Starts an annotation that stands for the function attribute which it goes on
/// to name. Its arguments are that attribute's numbers.
inline constexpr llvm::StringLiteral AnnotationPrefix = "offload-attribute:";

/// Gives \p Call, which is inline assembly, the effects of asm volatile.
void makeVolatile(llvm::CallInst &Call);

/// \p M has been through no pass.
void repairDeviceCode(llvm::Module &M);

} // namespace offload

#endif
