// Builds as CUDA and as HIP.
#include "squares.h"

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

__device__ int square(int x);

static __device__ int total;

__global__ void addSquares() { atomicAdd(&total, square(threadIdx.x)); }

int sumOfSquares(int count) {
  int sum = 0;
  if (GPU(MemcpyToSymbol)(total, &sum, sizeof sum) != GPU(Success))
    return -1;
  addSquares<<<1, count>>>();
  if (GPU(MemcpyFromSymbol)(&sum, total, sizeof sum) != GPU(Success))
    return -1;
  return sum;
}
