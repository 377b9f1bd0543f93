// Lets device code read a variable that it has not set. Kernels do so all the
// time: one lane sets a variable, and a shuffle hands it to the others. LLVM
// would conclude that the other lanes never get there, and drop the condition.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_UNSETVALUES_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_UNSETVALUES_H

namespace llvm {
class Module;
class PassBuilder;
} // namespace llvm

namespace offload {

/// Takes back the promise that arguments, results and loads are set.
void allowUnsetValues(llvm::Module &M);

/// Has the pipeline give the value 0 to each unset variable that may decide a
/// branch. LLVM would take neither way, and drop the rest of the kernel. It
/// also keeps a test for zero that comes after a division.
void settleUnsetConditions(llvm::PassBuilder &Builder);

} // namespace offload

#endif
