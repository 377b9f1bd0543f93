// LLVM takes from its command line whether to divide and take roots exactly. A
// link with -dlto has one command line for all sources, so their bitcode must
// say it instead.

#ifndef OFFLOAD_DRIVER_FRONTEND_NVCC_APPROXIMATIONS_H
#define OFFLOAD_DRIVER_FRONTEND_NVCC_APPROXIMATIONS_H

namespace clang {
class CompilerInstance;
} // namespace clang

namespace offload {

void spellOutApproximations(clang::CompilerInstance &Compiler);

} // namespace offload

#endif
