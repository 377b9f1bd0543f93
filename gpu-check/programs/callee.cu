// Device code that caller.cu uses, with a static name that both have.

#include "check.h"

__device__ int counter = 100;
static __device__ int own = 2;

__device__ int triple(int x) { return 3 * x; }
static __global__ void readOwn(int *out) { *out = own + counter; }

void checkCallee() { EXPECT(resultOf(readOwn), 2 + 7); }
