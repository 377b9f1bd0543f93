// Threads that work together: in warps, blocks, clusters and grids.

#include "check.h"
#include <cassert>

#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline_primitives.h>

constexpr unsigned All = ~0u;

__global__ void indices(int *seen) {
  unsigned block =
      (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  unsigned thread =
      (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  CHECK(lane == thread % 32 && atomicAdd(&seen[block * 105 + thread], 1) == 0);
}

__global__ void warps() {
  int lane = threadIdx.x % 32;
  CHECK(__shfl_sync(All, lane, 3, 8) == lane / 8 * 8 + 3);
  CHECK(__shfl_up_sync(All, lane, 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
  CHECK(__shfl_down_sync(All, lane, 5) == (lane > 26 ? lane : lane + 5));
  CHECK(__shfl_xor_sync(All, lane * 1.5, 1) == (lane ^ 1) * 1.5);
  CHECK(__ballot_sync(All, lane % 4 == 1) == 0x22222222);
  CHECK(__any_sync(All, lane == 9) && !__all_sync(All, lane != 9));
  CHECK(__match_any_sync(All, (long long)(lane / 16) << 40) ==
        0xFFFFu << lane / 16 * 16);
  int same;
  CHECK(__match_all_sync(All, 7, &same) == All && same);
  CHECK(__reduce_add_sync(All, lane) == 496);
  CHECK(__reduce_min_sync(All, lane - 3) == -3);
  CHECK(__reduce_xor_sync(0xFu << lane / 4 * 4, 1u << lane % 4) == 15);

  // The halves meet from different instructions.
  int other;
  if (lane < 16)
    asm volatile("shfl.sync.bfly.b32 %0, %1, 16, 31, -1; // low"
                 : "=r"(other)
                 : "r"(lane));
  else
    asm volatile("shfl.sync.bfly.b32 %0, %1, 16, 31, -1; // high"
                 : "=r"(other)
                 : "r"(-lane));
  CHECK(other == (lane < 16 ? -lane - 16 : lane - 16));

  // Lanes that have exited are not waited for.
  if (lane >= 20)
    return;
  CHECK(__ballot_sync(All, 1) == 0xFFFFF);
}

__global__ void joins(volatile int *zero) {
  int lane = threadIdx.x;
  for (int turn = 0; turn < lane % 5; ++turn) {
    if (lane % 2 + *zero)
      continue;
    *zero = 0;
  }
  CHECK(__activemask() == All);
  if (lane % 2)
    CHECK(__activemask() == 0xAAAAAAAA);
}

// The lane that holds the lock must go on while the others of its warp spin.
__global__ void locks(int *lock, volatile int *count) {
  while (atomicCAS(lock, 0, 1))
    ;
  *count = *count + 1;
  __threadfence();
  atomicExch(lock, 0);
  __syncthreads();
  CHECK(*count >= blockDim.x);
}

// The first block waits for the last.
__global__ void waits(volatile int *flag) {
  if (blockIdx.x == gridDim.x - 1)
    *flag = 1;
  while (!*flag)
    ;
  CHECK(*flag == 1);
}

__global__ void barriers() {
  __shared__ int box;
  CHECK(__syncthreads_count(threadIdx.x % 3 == 0) == 32);
  CHECK(__syncthreads_or(threadIdx.x == 70) && !__syncthreads_and(threadIdx.x));
  // The second warp produces for the first, and the third takes no part.
  for (int turn = 1; turn < 4 && threadIdx.x < 64; ++turn) {
    if (threadIdx.x < 32) {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      CHECK(box == turn);
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    } else {
      box = turn;
      asm volatile("bar.arrive 1, 64; bar.sync 2, 64;" ::: "memory");
    }
  }
}

__global__ void copies(const int *from) {
  __shared__ int cells[2][64];
  __shared__ __mbarrier_t barrier;
  int own = threadIdx.x;
  if (own == 0)
    __mbarrier_init(&barrier, blockDim.x);
  __syncthreads();
  for (int stage = 0; stage < 2; ++stage) {
    cells[stage][own] = -1;
    __pipeline_memcpy_async(&cells[stage][own], &from[own], 4);
    __pipeline_commit();
  }
  __pipeline_wait_prior(1);
  CHECK(cells[0][own] == own && *(volatile int *)&cells[1][own] == -1);
  __pipeline_arrive_on(&barrier);
  __mbarrier_token_t token = __mbarrier_arrive(&barrier);
  while (!__mbarrier_test_wait(&barrier, token))
    ;
  CHECK(cells[1][63 - own] == 63 - own);
}

__global__ void bulk(const int *from) {
  __shared__ __align__(16) int cells[64];
  __shared__ __mbarrier_t barrier;
  unsigned to = __cvta_generic_to_shared(cells),
           signal = __cvta_generic_to_shared(&barrier);
  if (threadIdx.x == 0)
    __mbarrier_init(&barrier, 1);
  __syncthreads();
  if (threadIdx.x == 63)
    asm volatile(
        "mbarrier.arrive.expect_tx.shared.b64 _, [%2], 256;"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [%0], [%1], 256, [%2];" ::"r"(to),
        "l"(from), "r"(signal)
        : "memory");
  asm volatile("{ .reg .pred done; again:"
               "mbarrier.try_wait.parity.shared.b64 done, [%0], 0;"
               "@!done bra again; }" ::"r"(signal)
               : "memory");
  CHECK(cells[threadIdx.x] == threadIdx.x);
}

__global__ void clusters() {
  __shared__ int cell;
  cell = blockIdx.x;
  int *next, rank;
  asm volatile(
      "barrier.cluster.arrive; barrier.cluster.wait;"
      "mov.u32 %1, %%cluster_ctarank; add.u32 %1, %1, 1; rem.u32 %1, %1, 4;"
      "mapa.u64 %0, %2, %1; getctarank.u64 %1, %0;"
      : "=l"(next), "=r"(rank)
      : "l"(&cell)
      : "memory");
  CHECK(*next == blockIdx.x / 4 * 4 + (blockIdx.x + 1) % 4);
  CHECK(rank == (blockIdx.x + 1) % 4);
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

// This uses the counter that the driver gives to cooperative groups, whose
// header would take most of the test's time.
__global__ void grids() {
  unsigned *workspace;
  asm("{ .reg .b32 low, high; mov.u32 low, %%envreg2; mov.u32 high, %%envreg1;"
      "mov.b64 %0, {low, high}; }"
      : "=l"(workspace));
  atomicAdd(&workspace[1], 1);
  while (atomicAdd(&workspace[1], 0) < gridDim.x * blockDim.x)
    ;
  CHECK(workspace[1] == 6 * 64);
}

struct Triple {
  char a;
  double b;
  int c[3];
};
__device__ __noinline__ Triple rotate(Triple in, int turns) {
  return turns
             ? rotate({in.a, in.b * 2, {in.c[1], in.c[2], in.c[0]}}, turns - 1)
             : in;
}
__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*operations[])(int) = {twice, negated};
__constant__ int primes[] = {2, 3, 5};
__device__ const int *lastPrime = &primes[2];

__global__ void calls(const __grid_constant__ Triple given) {
  int own = threadIdx.x, turns = own % 5;
  CHECK(operations[own % 2](own) == (own % 2 ? -own : 2 * own));
  Triple got = rotate(given, turns);
  CHECK(got.a == 'a' && got.b == 1 << turns && got.c[0] == turns % 3);

  __shared__ int shared;
  shared = 5;
  int local = 5, *heap = (int *)malloc(sizeof(int));
  int *stack = (int *)alloca(sizeof(int) * (own + 1));
  *heap = stack[own] = 5;
  const int *volatile places[] = {&shared, &local, heap, lastPrime,
                                  stack + own};
  CHECK(*places[turns] == 5 && __isShared(places[turns]) == (turns == 0));
  free(heap);
}

__global__ void says(const char *text) {
  CHECK(printf("%d %5.2f|%-4s|%llx %c%% %.2s\n", -1, 2.5f, "ab", 1ull << 40,
               'z', "cut") == 6);
  assert(text && "there is text");
}

int main() {
  int *numbers = managed<int>(64), *cells = managed<int>(3);
  for (int index = 0; index < 64; ++index)
    numbers[index] = index;
  RUN(indices<<<dim3(2, 3, 2), dim3(7, 5, 3)>>>(managed<int>(12 * 105)));
  RUN(warps<<<1, 64>>>());
  RUN(joins<<<1, 32>>>(cells));
  RUN(locks<<<3, 64>>>(cells, cells + 1));
  CHECK(cells[1] == 3 * 64);
  RUN(waits<<<4, 32>>>(cells + 2));
  RUN(barriers<<<2, 96>>>());
  RUN(copies<<<1, 64>>>(numbers));
  RUN(bulk<<<1, 64>>>(numbers));
  cudaLaunchAttribute shape = {cudaLaunchAttributeClusterDimension};
  shape.val.clusterDim = {4, 1, 1};
  cudaLaunchConfig_t config = {8, 40, 0, nullptr, &shape, 1};
  RUN(cudaLaunchKernelExC(&config, (void *)clusters, nullptr));
  RUN(cudaLaunchCooperativeKernel((void *)grids, 6, 64, nullptr));
  RUN(calls<<<2, 40>>>({'a', 1, {0, 1, 2}}));
  RUN(says<<<1, 1>>>((char *)cells));

  int failed = failures;
  says<<<1, 1>>>(nullptr);
  return failed || cudaDeviceSynchronize() != cudaErrorAssert;
}
