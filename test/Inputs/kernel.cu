// A small program that builds as CUDA and as HIP, with or without the SDK.
#if defined(__HIP__) && defined(__CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__)
#include <hip/hip_runtime.h>
#endif

__device__ int counter;

__global__ void bump(int by) { counter += by; }

int main() { bump<<<1, 1>>>(1); }
