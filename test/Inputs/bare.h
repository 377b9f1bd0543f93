// Just enough of CUDA and HIP to define and launch kernels.
#ifndef __ASSEMBLER__

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((managed))

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

extern "C" {
int __cudaPushCallConfiguration(dim3, dim3, __SIZE_TYPE__ = 0, void * = 0);
int __hipPushCallConfiguration(dim3, dim3, __SIZE_TYPE__ = 0, void * = 0);
// Without the SDK, Clang looks for this one.
int cudaConfigureCall(dim3, dim3, __SIZE_TYPE__ = 0,
                      void * = 0) asm("__cudaPushCallConfiguration");
int cudaLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);
int hipLaunchKernel(const void *, dim3, dim3, void **, __SIZE_TYPE__, void *);
int cudaMemcpyToSymbol(const void *, const void *, __SIZE_TYPE__, __SIZE_TYPE__,
                       int);
int hipMemcpyToSymbol(const void *, const void *, __SIZE_TYPE__, __SIZE_TYPE__,
                      int);
}

#ifdef __HIP__
#define writeSymbol(symbol) hipMemcpyToSymbol(symbol, 0, 0, 0, 0)
#else
#define writeSymbol(symbol) cudaMemcpyToSymbol(symbol, 0, 0, 0, 0)
#endif

#endif
