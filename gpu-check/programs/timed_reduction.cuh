// The sum and the sum of squares of each row, as in a layer norm. Its loop is
// short, so its speed depends on how many loads the compiler has in flight.

#include "timed.h"

namespace reduction {

constexpr int Threads = 256;

__device__ inline float2 sumOverWarp(float2 own) {
  for (int other = 16; other > 0; other /= 2) {
    own.x += __shfl_xor_sync(~0u, own.x, other);
    own.y += __shfl_xor_sync(~0u, own.y, other);
  }
  return own;
}

__global__ void sumRows(const float *matrix, float2 *sums, int length) {
  __shared__ float2 ofWarps[Threads / 32];
  const int thread = threadIdx.x;
  const float *row = matrix + size_t(blockIdx.x) * length;
  float2 own = {};
  for (int at = thread; at < length; at += Threads)
    own = {own.x + row[at], own.y + row[at] * row[at]};
  own = sumOverWarp(own);
  if (thread % 32 == 0)
    ofWarps[thread / 32] = own;
  __syncthreads();
  own = sumOverWarp(thread < Threads / 32 ? ofWarps[thread] : float2{});
  if (thread == 0)
    sums[blockIdx.x] = own;
}

inline void run(int rows, int length, int runs) {
  const auto values = eighths<float>(size_t(rows) * length, 6);
  DeviceArray<float> matrix(values);
  DeviceArray<float2> sums(rows);
  report("reduction", runs,
         [&] { sumRows<<<rows, Threads>>>(matrix, sums, length); });

  const float *value = values.data();
  for (const float2 &got : sums.read()) {
    float sum = 0, squares = 0;
    for (int at = 0; at < length; at++, value++) {
      sum += *value;
      squares += *value * *value;
    }
    EXPECT(8 * got.x, 8 * sum);
    EXPECT(64 * got.y, 64 * squares);
  }
}

} // namespace reduction
