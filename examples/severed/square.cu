#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__device__ int square(int x) { return x * x; }
