// The inliner takes a function of almost any size into its only caller. This
// keeps it from doing so in a part, if other parts call the function too.

#ifndef OFFLOAD_WRAPPER_COMPILE_OTHERCALLERS_H
#define OFFLOAD_WRAPPER_COMPILE_OTHERCALLERS_H

namespace llvm {
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace offload {

/// While the inliner runs on \p M, a table stands for those callers.
void simulateOtherCallers(llvm::PassInstrumentationCallbacks &Hooks,
                          llvm::Module &M);

} // namespace offload

#endif
