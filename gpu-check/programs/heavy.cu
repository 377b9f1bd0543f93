// Kernels that are large enough for a split compile. They share a table, a
// variable and a function that is not inlined.

#include "check.h"

#define TEN(code) code code code code code code code code code code
#define BOTH __host__ __device__

__device__ unsigned launches;

static BOTH __attribute__((noinline)) unsigned letter(unsigned x) { return "the same in each part"[x % 21]; }

static BOTH inline __attribute__((always_inline)) unsigned mix(unsigned x) {
  TEN(TEN(TEN(x = (x ^ x >> 7) * 2654435761u + 1;)))
  return x + letter(x);
}

template <int N> __global__ void kernel(int *out) { *out = mix(*out + N) + launches++; }

int main() {
  EXPECT(resultOf(kernel<1>), int(mix(1)));
  EXPECT(resultOf(kernel<2>), int(mix(2) + 1));
  EXPECT(resultOf(kernel<3>), int(mix(3) + 2));
  EXPECT(resultOf(kernel<4>), int(mix(4) + 3));
}
