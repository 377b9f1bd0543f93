#pragma once
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

__device__ int twice(int x);
