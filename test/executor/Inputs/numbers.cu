// Narrow floating-point types beside the toolkit's code for the host, and the
// matrix instructions beside plain loops.

#include "check.h"
#include <cuda_bf16.h>
#include <cuda_fp4.h>
#include <cuda_fp6.h>
#include <cuda_fp8.h>
#include <mma.h>

constexpr int Inputs = 1 << 13, Results = 24;

static __host__ __device__ void convert(unsigned index, unsigned *out) {
  // Every third has few bits, so that ties occur.
  unsigned bits = index * 0x9E3779B1u & (index % 3 ? ~0u : 0xFFF80000u);
  if (index % 2)
    bits = (bits & 0x87FFFFFF) + 0x38000000 + (index & 2) * 0x4000000;
  float x;
  memcpy(&x, &bits, sizeof x);
  __half h = __ushort_as_half(index * 8 + index % 7), g = __float2half(x);
  __nv_bfloat16 b = __ushort_as_bfloat16(index * 8 + index % 7);
  // The host's code keeps the sign of a NaN in these, and PTX does not.
  float number = x == x ? x : 1;
  unsigned all[Results] = {
      __half_as_ushort(g),
      __half_as_ushort(__float2half_rz(x)),
      __half_as_ushort(__float2half_rd(x)),
      __half_as_ushort(__float2half_ru(x)),
      __half_as_ushort(__hadd(h, g)),
      __half_as_ushort(__hmul(h, g)),
      __half_as_ushort(__hmax(h, g)),
      (unsigned)__half2int_rz(h),
      __bfloat16_as_ushort(__float2bfloat16(x)),
      __bfloat16_as_ushort(__float2bfloat16_rz(x)),
      __bfloat16_as_ushort(__hadd(b, __float2bfloat16(x))),
      __bfloat16_as_ushort(__hmul(b, __float2bfloat16(x))),
      __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E4M3),
      __nv_cvt_float_to_fp8(x, __NV_SATFINITE, __NV_E5M2),
      __nv_cvt_float_to_fp6(number, __NV_E2M3, cudaRoundNearest),
      __nv_cvt_float_to_fp6(number, __NV_E3M2, cudaRoundNearest),
      __nv_cvt_float_to_fp4(number, __NV_E2M1, cudaRoundNearest),
      __nv_cvt_float_to_e8m0(x, __NV_SATFINITE, cudaRoundPosInf),
      __nv_cvt_float_to_e8m0(x, __NV_NOSAT, cudaRoundZero),
      __nv_cvt_fp8_to_halfraw(index, __NV_E4M3).x,
      __nv_cvt_fp8_to_halfraw(index, __NV_E5M2).x,
      __nv_cvt_fp6_to_halfraw(index % 64, __NV_E3M2).x,
      __nv_cvt_fp4_to_halfraw(index % 16, __NV_E2M1).x,
      __nv_cvt_e8m0_to_bf16raw(index).x};
  for (int each = 0; each < Results; ++each)
    out[index * Results + each] = all[each];
}

__global__ void converts(const unsigned *expected, unsigned *out) {
  unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  convert(index, out);
  for (int at = index * Results; at < (index + 1) * Results; ++at) {
    if (out[at] != expected[at] && failures < 20)
      printf("result %d of %u is %x, not %x\n", at % Results, index, out[at],
             expected[at]);
    CHECK(out[at] == expected[at]);
  }
}

__device__ int left(int row, int k) { return (row * 7 + k * 3) % 11 - 5; }
__device__ int right(int k, int column) { return (k * 5 + column) % 7 - 3; }
__device__ int product(int row, int column, int depth) {
  int sum = 1;
  for (int k = 0; k < depth; ++k)
    sum += left(row, k) * right(k, column);
  return sum;
}

// A is by rows, and B is by columns or by rows.
template <class T, int M, int N, int K> struct Tiles {
  __align__(32) T a[M][K], byColumns[N][K], byRows[K][N];

  __device__ void fill() {
    for (int k = 0; k < K; ++k) {
      a[threadIdx.x % M][k] = left(threadIdx.x % M, k);
      byColumns[threadIdx.x % N][k] = byRows[k][threadIdx.x % N] =
          right(k, threadIdx.x % N);
    }
    __syncwarp();
  }
};

template <class T, class Sum, int M, int N, int K> __global__ void wmma() {
  using namespace nvcuda::wmma;
  __shared__ Tiles<T, M, N, K> tiles;
  __shared__ __align__(32) Sum out[N][M];
  tiles.fill();
  fragment<matrix_a, M, N, K, T, row_major> a;
  fragment<matrix_b, M, N, K, T, col_major> b;
  fragment<accumulator, M, N, K, Sum> sum;
  load_matrix_sync(a, tiles.a[0], K);
  load_matrix_sync(b, tiles.byColumns[0], K);
  fill_fragment(sum, 1);
  mma_sync(sum, a, b, sum);
  store_matrix_sync(out[0], sum, M, mem_col_major);
  __syncwarp();
  for (int at = threadIdx.x; at < M * N; at += 32)
    CHECK((int)out[at / M][at % M] == product(at % M, at / M, K));
}

__global__ void mma() {
  __shared__ Tiles<__half, 16, 8, 16> halves;
  __shared__ Tiles<signed char, 16, 8, 32> bytes;
  halves.fill();
  bytes.fill();
  int lane = threadIdx.x, sums[4] = {1, 1, 1, 1};
  float reals[4] = {1, 1, 1, 1};
  asm volatile("{ .reg .b32 a<4>, b<2>;"
               "ldmatrix.sync.aligned.m8n8.x4.b16 {a0, a1, a2, a3}, [%4];"
               "ldmatrix.sync.aligned.m8n8.x2.trans.b16 {b0, b1}, [%5];"
               "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
               " {%0, %1, %2, %3}, {a0, a1, a2, a3}, {b0, b1},"
               " {%0, %1, %2, %3}; }"
               : "+f"(reals[0]), "+f"(reals[1]), "+f"(reals[2]), "+f"(reals[3])
               : "l"(&halves.a[lane % 16][lane / 16 * 8]),
                 "l"(halves.byRows[lane % 16])
               : "memory");
  asm volatile("{ .reg .b32 a<4>, b<2>;"
               "ldmatrix.sync.aligned.m8n8.x4.b16 {a0, a1, a2, a3}, [%4];"
               "ldmatrix.sync.aligned.m8n8.x2.b16 {b0, b1}, [%5];"
               "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32"
               " {%0, %1, %2, %3}, {a0, a1, a2, a3}, {b0, b1},"
               " {%0, %1, %2, %3}; }"
               : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
               : "l"(&bytes.a[lane % 16][lane / 16 * 16]),
                 "l"(&bytes.byColumns[lane % 8][lane / 8 % 2 * 16])
               : "memory");
  for (int item = 0; item < 4; ++item) {
    int row = lane / 4 + item / 2 * 8, column = lane % 4 * 2 + item % 2;
    CHECK(reals[item] == product(row, column, 16));
    CHECK(sums[item] == product(row, column, 32));
  }

  // A transposed matrix is stored over B.
  unsigned pair = lane * 2 | (lane * 2 + 1) << 16;
  asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;"
               "stmatrix.sync.aligned.m8n8.x1.b16 [%1], {%0};"
               : "+r"(pair)
               : "l"(halves.byRows[lane % 8])
               : "memory");
  __syncwarp();
  CHECK(__half_as_ushort(halves.byRows[lane / 8][lane % 8]) ==
        lane % 8 * 8 + lane / 8);
}

int main() {
  unsigned *expected = managed<unsigned>(Inputs * Results);
  for (int index = 0; index < Inputs; ++index)
    convert(index, expected);
  RUN(converts<<<Inputs / 128, 128>>>(expected,
                                      managed<unsigned>(Inputs * Results)));
  RUN(wmma<__half, __half, 16, 16, 16><<<1, 32>>>());
  RUN(wmma<__nv_bfloat16, float, 8, 32, 16><<<1, 32>>>());
  RUN(wmma<signed char, int, 32, 8, 16><<<1, 32>>>());
  RUN(wmma<double, double, 8, 8, 4><<<1, 32>>>());
  RUN(mma<<<1, 32>>>());
  return failures;
}
