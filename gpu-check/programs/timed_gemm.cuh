// The product of a matrix and a transposed one, on tensor cores. Each of eight
// warps keeps 32 by 64 results in registers.

#include "timed.h"
#include <mma.h>

namespace gemm {

namespace wmma = nvcuda::wmma;
constexpr int Tile = 128, Depth = 32, Pitch = Depth + 8, Threads = 256;

__device__ inline void loadTile(half (&tile)[Tile][Pitch], const half *from,
                                int size) {
  constexpr int InRow = Depth / 8;
#pragma unroll
  for (int at = threadIdx.x; at < Tile * InRow; at += Threads)
    reinterpret_cast<int4 *>(tile[at / InRow])[at % InRow] =
        reinterpret_cast<const int4 *>(from + at / InRow * size)[at % InRow];
}

__global__ void __launch_bounds__(Threads)
    multiply(const half *a, const half *b, float *c, int size) {
  __shared__ alignas(32) half aTile[Tile][Pitch], bTile[Tile][Pitch];
  const int row = threadIdx.x / 64 * 32, column = threadIdx.x / 32 % 2 * 64;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][4];
  for (auto &line : sums)
    for (auto &sum : line)
      wmma::fill_fragment(sum, 0);
  for (int start = 0; start < size; start += Depth) {
    loadTile(aTile, a + size_t(blockIdx.y) * Tile * size + start, size);
    loadTile(bTile, b + size_t(blockIdx.x) * Tile * size + start, size);
    __syncthreads();
    for (int k = 0; k < Depth; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left[2];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> right;
      for (int i = 0; i < 2; i++)
        wmma::load_matrix_sync(left[i], &aTile[row + 16 * i][k], Pitch);
      for (int j = 0; j < 4; j++) {
        wmma::load_matrix_sync(right, &bTile[column + 16 * j][k], Pitch);
        for (int i = 0; i < 2; i++)
          wmma::mma_sync(sums[i][j], left[i], right, sums[i][j]);
      }
    }
    __syncthreads();
  }
  c += (size_t(blockIdx.y) * Tile + row) * size + blockIdx.x * Tile + column;
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 4; j++)
      wmma::store_matrix_sync(c + 16 * (i * size + j), sums[i][j], size,
                              wmma::mem_row_major);
}

inline void run(int size, int runs) {
  const size_t count = size_t(size) * size;
  const auto a = eighths<half>(count, 4), b = eighths<half>(count, 5);
  DeviceArray<half> left(a), right(b);
  DeviceArray<float> product(count);
  report("gemm", runs, [&] {
    multiply<<<dim3(size / Tile, size / Tile), Threads>>>(left, right, product,
                                                          size);
  });

  const std::vector<float> got = product.read();
  for (uint32_t sample = 1; sample <= 256; sample++) {
    const size_t at = scramble(sample) % count;
    float sum = 0;
    for (int k = 0; k < size; k++)
      sum += float(a[at / size * size + k]) * float(b[at % size * size + k]);
    EXPECT(64 * got[at], 64 * sum);
  }
}

} // namespace gemm
