// With OWNER, this is finished code. Without, it is relocatable code whose host
// side uses that, which leaves weak undefined symbols in its image.

#include "check.h"

#ifdef OWNER
__device__ int answer = 1;
__global__ void foreign(int *out) { *out = answer; }
#else
extern __device__ int answer;
__global__ void foreign(int *out);
__global__ void native(int *out) { *out = 5; }

int main() {
  const int value = 42;
  EXPECT(GPU(MemcpyToSymbol)(answer, &value, sizeof value), GPU(Success));
  EXPECT(resultOf(native), 5);
  EXPECT(resultOf(foreign), 42);
}
#endif
