// Repairs faults in the device code that Clang 22 emits. Each makes a valid
// program fail, most of them in the device link, and no repair touches other
// code.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_DEVICEREPAIRS_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_DEVICEREPAIRS_H

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

/// \p M has been through no pass.
void repairDeviceCode(llvm::Module &M);

} // namespace offload

#endif
