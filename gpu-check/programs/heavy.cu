// Kernels that are large enough for a split compile. They share a table, a
// variable and a function that is not inlined.

#include "check.h"

#define BOTH __host__ __device__

__device__ unsigned launches;

static BOTH __attribute__((noinline)) unsigned letter(unsigned x) {
  return "the same in each part"[x % 21];
}

template <int Depth> BOTH unsigned churn(unsigned x) {
  if constexpr (Depth == 0)
    return x * 3 + 1;
  else
    return churn<Depth - 1>(churn<Depth - 1>(x));
}

static BOTH unsigned mix(unsigned x) { return churn<12>(x) + letter(x); }

template <int N> __global__ void kernel(int *out) {
  *out = mix(*out + N) + launches++;
}

int main() {
  EXPECT(resultOf(kernel<1>), int(mix(1)));
  EXPECT(resultOf(kernel<2>), int(mix(2) + 1));
  EXPECT(resultOf(kernel<3>), int(mix(3) + 2));
  EXPECT(resultOf(kernel<4>), int(mix(4) + 3));
}
