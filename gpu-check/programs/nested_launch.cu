// A kernel launches a kernel, and calls the runtime.

#include "check.h"

static __global__ void child(int *out) { atomicAdd(out, 3); }
static __global__ void parent(int *out) {
  int device = -1;
  if (cudaGetDevice(&device) == cudaSuccess && device == 0)
    child<<<2, 4>>>(out);
}

extern "C" void first() { EXPECT(resultOf(parent, 2), 2 * 8 * 3); }
