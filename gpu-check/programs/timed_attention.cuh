// Causal attention with a running softmax. Four threads share a query, and keep
// it and its result in registers while tiles of keys and values pass by.

#include "timed.h"
#include <cuda_fp16.h>

namespace attention {

constexpr int Width = 64, Tile = 32, Sharers = 4, Own = Width / Sharers / 2;

__global__ void __launch_bounds__(Tile *Sharers)
    attend(const half2 *__restrict__ queries, const half2 *__restrict__ keys,
           const half2 *__restrict__ values, float2 *__restrict__ results,
           int length) {
  __shared__ half2 keyTile[Tile][Width / 2], valueTile[Tile][Width / 2];
  const size_t head = size_t(blockIdx.y) * length * (Width / 2);
  const int row = blockIdx.x * Tile + threadIdx.x / Sharers;
  const int first = threadIdx.x % Sharers * Own;
  float2 query[Own], sum[Own] = {};
  for (int i = 0; i < Own; i++)
    query[i] = __half22float2(queries[head + row * (Width / 2) + first + i]);
  float top = -INFINITY, total = 0;

  auto takeTile = [&](int start, bool onDiagonal) {
    __syncthreads();
    for (int at = threadIdx.x; at < Tile * Width / 2; at += Tile * Sharers) {
      const size_t from = head + start * (Width / 2) + at;
      keyTile[at / (Width / 2)][at % (Width / 2)] = keys[from];
      valueTile[at / (Width / 2)][at % (Width / 2)] = values[from];
    }
    __syncthreads();
    float scores[Tile], newTop = top;
#pragma unroll
    for (int j = 0; j < Tile; j++) {
      float score = 0;
      for (int i = 0; i < Own; i++) {
        const float2 key = __half22float2(keyTile[j][first + i]);
        score += query[i].x * key.x + query[i].y * key.y;
      }
      for (int other = 1; other < Sharers; other *= 2)
        score += __shfl_xor_sync(~0u, score, other);
      scores[j] = onDiagonal && start + j > row ? -INFINITY : score / 8;
      newTop = fmaxf(newTop, scores[j]);
    }
    const float shrink = __expf(top - newTop);
    top = newTop;
    total *= shrink;
    for (float2 &each : sum)
      each = {each.x * shrink, each.y * shrink};
#pragma unroll
    for (int j = 0; j < Tile; j++) {
      const float weight = __expf(scores[j] - top);
      total += weight;
      for (int i = 0; i < Own; i++) {
        const float2 value = __half22float2(valueTile[j][first + i]);
        sum[i] = {sum[i].x + weight * value.x, sum[i].y + weight * value.y};
      }
    }
  };
  for (int start = 0; start < blockIdx.x * Tile; start += Tile)
    takeTile(start, false);
  takeTile(blockIdx.x * Tile, true);
  for (int i = 0; i < Own; i++)
    results[head + row * (Width / 2) + first + i] = {sum[i].x / total,
                                                     sum[i].y / total};
}

inline void run(int heads, int length, int runs) {
  const size_t count = size_t(heads) * length * Width;
  const auto q = eighths<half>(count, 1), k = eighths<half>(count, 2),
             v = eighths<half>(count, 3);
  DeviceArray<half> queries(q), keys(k), values(v);
  DeviceArray<float> results(count);
  auto pairs = [](half *start) { return reinterpret_cast<half2 *>(start); };
  report("attention", runs, [&] {
    attend<<<dim3(length / Tile, heads), Tile * Sharers>>>(
        pairs(queries), pairs(keys), pairs(values),
        reinterpret_cast<float2 *>(static_cast<float *>(results)), length);
  });

  const std::vector<float> got = results.read();
  for (uint32_t sample = 1; sample <= 64; sample++) {
    const size_t at = scramble(sample) % count, row = at / Width;
    double sum = 0, total = 0;
    for (size_t j = row - row % length; j <= row; j++) {
      double score = 0;
      for (int i = 0; i < Width; i++)
        score += float(q[row * Width + i]) * float(k[j * Width + i]);
      total += std::exp(score / 8);
      sum += std::exp(score / 8) * float(v[j * Width + at % Width]);
    }
    EXPECT(std::abs(got[at] - sum / total) < 1e-4, true);
  }
}

} // namespace attention
