// Device code that histogram.hip defines and main.hip calls, which takes
// -fgpu-rdc.
#pragma once
#include <hip/hip_runtime.h>

extern __device__ unsigned bins[4];

__device__ void count(unsigned value);
