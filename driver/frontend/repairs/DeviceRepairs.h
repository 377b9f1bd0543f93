// Repairs faults in the device code that Clang 22 emits. Each makes the device
// link of a valid program fail, and no repair touches other code.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_DEVICEREPAIRS_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_DEVICEREPAIRS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace offload {

/// Has them made before any optimization.
void registerDeviceRepairs(llvm::PassBuilder &Builder);

} // namespace offload

#endif
