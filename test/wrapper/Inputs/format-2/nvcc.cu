#include <cuda_fp16.h>
__device__ int twice(int);
__device__ int total;
__device__ float widen(__half2 pair) { return __low2float(pair); }
__global__ void sum(int x) { total += twice(x); }
__global__ void later(int);
void old() { sum<<<1, 1>>>(1), later<<<1, 1>>>(2); }
