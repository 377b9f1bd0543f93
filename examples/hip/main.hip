// Counts the remainders of squares modulo four.
#include "histogram.h"
#include <cstdio>

__global__ void countSquares() { count(threadIdx.x * threadIdx.x); }

int main() {
  unsigned counts[4] = {};
  countSquares<<<1, 64>>>();
  if (hipMemcpyFromSymbol(counts, HIP_SYMBOL(bins), sizeof counts) !=
      hipSuccess) {
    std::puts("no HIP device");
    return 2;
  }
  std::printf("remainders: %u %u %u %u\n", counts[0], counts[1], counts[2],
              counts[3]);
  return counts[0] == 32 && counts[1] == 32 ? 0 : 1;
}
