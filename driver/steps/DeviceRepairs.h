// Repairs two faults in the relocatable device code of Clang 22. Each makes the
// device link of a valid program fail, and neither repair touches other code.

#ifndef OFFLOAD_DRIVER_STEPS_DEVICEREPAIRS_H
#define OFFLOAD_DRIVER_STEPS_DEVICEREPAIRS_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace offload {

/// Has them made before any optimization.
void registerDeviceRepairs(llvm::PassBuilder &Builder);

} // namespace offload

#endif
