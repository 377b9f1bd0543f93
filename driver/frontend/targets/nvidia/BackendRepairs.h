// Repairs of NVPTX code that must come after the optimizer, in a compile and in
// a link alike.

#ifndef OFFLOAD_DRIVER_FRONTEND_TARGETS_NVIDIA_BACKENDREPAIRS_H
#define OFFLOAD_DRIVER_FRONTEND_TARGETS_NVIDIA_BACKENDREPAIRS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class DataLayout;
class Function;
class Value;
} // namespace llvm

namespace offload {

/// They hold for all code that this process generates from then on.
void registerBackendRepairs();

/// Keeps LLVM from fusing a product into an addition if the product has other
/// uses. Those would see it rounded and the addition would not, which ruins the
/// error terms of libdevice's powf and of every compensated sum. nvcc fuses a
/// product only if all of its uses are sums. (SharedProducts.cpp)
bool fenceSharedProducts(llvm::Function &F);

/// Gives wmma's loads and stores their state space. (MatrixSpaces.cpp)
bool giveMatricesTheirSpaces(llvm::Function &F);

/// Keeps an address that may lie outside shared memory from being converted to
/// a generic one. (SharedConversions.cpp)
bool convertBeforeOffsets(llvm::Function &F);
/// Whether \p Address is a variable's, with no offset that may be negative.
bool isAfterItsVariable(const llvm::Value *Address,
                        const llvm::DataLayout &Layout);

/// In a function with this attribute, LLVM leaves differences to ptxas, as nvcc
/// does. Of a * b - c * d, both compilers then round the same product.
inline constexpr llvm::StringLiteral FusesOnlySums = "offload-fuses-only-sums";

} // namespace offload

#endif
