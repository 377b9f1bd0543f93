// What the executor's test programs share. A failed CHECK prints its line.

#pragma once

#include <cstdio>
#include <cstdlib>

static __managed__ int failures, checks;

static __host__ __device__ __noinline__ void note(bool holds, int line) {
  checks = 1;
  if (!holds && failures++ < 20)
    printf("the check at line %d fails\n", line);
}

#define CHECK(...) note((__VA_ARGS__), __LINE__)

template <class T> T *managed(size_t count) {
  T *memory = nullptr;
  CHECK(cudaMallocManaged(&memory, count * sizeof(T)) == cudaSuccess);
  CHECK(cudaMemset(memory, 0, count * sizeof(T)) == cudaSuccess);
  return memory;
}

// Follows each launch, and also demands that the kernel has checked something.
#define RUN(...)                                                               \
  do {                                                                         \
    checks = 0;                                                                \
    __VA_ARGS__;                                                               \
    CHECK(cudaGetLastError() == cudaSuccess &&                                 \
          cudaDeviceSynchronize() == cudaSuccess && checks);                   \
  } while (false)
