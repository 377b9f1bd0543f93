// Keeps LLVM from fusing a product into an addition if the product has other
// uses. Those would see it rounded and the addition would not, which ruins the
// error terms of libdevice's powf and of every compensated sum. nvcc fuses only
// a product with one use.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_SHAREDPRODUCTS_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_SHAREDPRODUCTS_H

namespace offload {

/// Holds for all NVPTX code that this process generates from then on.
void keepSharedProductsUnfused();

} // namespace offload

#endif
