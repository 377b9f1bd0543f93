// Gives CUDA the __managed__ variables that Clang has only for HIP, in the form
// that nvcc gives them. To Clang, cuda_compat.h makes such a variable a device
// variable in a section of its own.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_MANAGEDVARIABLES_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_MANAGEDVARIABLES_H

namespace llvm {
class Module;
} // namespace llvm

namespace offload {

/// Each gets the attribute .managed in the PTX.
void lowerManagedOnDevice(llvm::Module &M);

/// Each becomes a pointer, which the runtime fills in when it loads the module.
/// The first use of a variable has it do so. Clang lowers HIP's itself, but
/// registers those of finished code too late for constructors.
void lowerManagedOnHost(llvm::Module &M);

} // namespace offload

#endif
