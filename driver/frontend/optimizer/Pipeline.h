// What runs among LLVM's passes on CUDA and HIP code, whether that is a
// whole module or a part of one. For device code, offload-nvcc has a pipeline
// of its own.

#ifndef OFFLOAD_DRIVER_FRONTEND_OPTIMIZER_PIPELINE_H
#define OFFLOAD_DRIVER_FRONTEND_OPTIMIZER_PIPELINE_H

namespace llvm {
class Function;
} // namespace llvm

namespace clang {
class CompilerInstance;
} // namespace clang

namespace offload {

void addOwnPasses(clang::CompilerInstance &Compiler);

/// The end of offload-nvcc's pipeline, which the code generator runs just
/// before it selects instructions. It leaves other functions as they are.
bool finishNvccPipeline(llvm::Function &F);

} // namespace offload

#endif
