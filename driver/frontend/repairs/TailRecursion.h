// LLVM turns recursion into a loop by copying the new arguments over the old.
// For a struct that is passed by value, it does so before the reads of the old
// one that follow the call, as in `return walk(next) + given.weight`.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_TAILRECURSION_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_TAILRECURSION_H

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace offload {

/// Has the pipeline leave such a function recursive, and a later link too.
void keepRecursionByValue(llvm::PassBuilder &Builder);

} // namespace offload

#endif
