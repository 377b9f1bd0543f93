// Lets threads exchange data through a __restrict__ pointer. LLVM takes such a
// pointer for the only way to its memory, so for NVPTX it would move loads and
// stores across barriers.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_RESTRICTEDPOINTERS_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_RESTRICTEDPOINTERS_H

namespace llvm {
class Argument;
class Module;
class PassBuilder;
} // namespace llvm

namespace offload {

/// Takes the promise from the parameters of each function that may wait for
/// other threads.
void suspendRestrict(llvm::Module &M);

/// Whether the function only reads through this pointer, and keeps it to
/// itself.
bool isOnlyRead(const llvm::Argument &Parameter);

/// Has the pipeline give it back to a kernel's pointer that turns out to be
/// only read, so that its loads can use the read-only cache.
void restoreRestrict(llvm::PassBuilder &Builder);

} // namespace offload

#endif
