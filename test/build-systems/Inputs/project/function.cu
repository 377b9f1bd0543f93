#include "gpu.h"

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#include "device-only.h"
__device__ int twice(int x) { return FACTOR * x; }
#endif
