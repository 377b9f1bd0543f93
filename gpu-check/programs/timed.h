// What the timed kernels share.

#pragma once

#include "check.h"
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

template <class T> class DeviceArray {
public:
  explicit DeviceArray(size_t count) : count(count) {
    EXPECT(cudaMalloc(&start, count * sizeof(T)), cudaSuccess);
  }
  explicit DeviceArray(const std::vector<T> &values)
      : DeviceArray(values.size()) {
    EXPECT(cudaMemcpy(start, values.data(), count * sizeof(T),
                      cudaMemcpyHostToDevice),
           cudaSuccess);
  }
  DeviceArray(const DeviceArray &) = delete;
  ~DeviceArray() { cudaFree(start); }

  operator T *() const { return start; }
  void clear() { EXPECT(cudaMemset(start, 0, count * sizeof(T)), cudaSuccess); }
  std::vector<T> read() const {
    std::vector<T> values(count);
    EXPECT(cudaMemcpy(values.data(), start, count * sizeof(T),
                      cudaMemcpyDeviceToHost),
           cudaSuccess);
    return values;
  }

private:
  T *start;
  size_t count;
};

// No two numbers give the same result, and only 0 gives 0.
__host__ __device__ inline uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 16) * 2654435761u;
  x = (x ^ x >> 13) * 2246822519u;
  return x ^ x >> 15;
}

// Eighths from -1 to 1. They are exact as halves, and so are their sums as
// floats, in any order.
template <class T> std::vector<T> eighths(size_t count, uint32_t seed) {
  std::vector<T> values(count);
  for (size_t at = 0; at < count; at++)
    values[at] = T(float(scramble(at + (seed << 28)) % 17) / 8 - 1);
  return values;
}

// Prints the milliseconds of the fastest of several runs.
template <class Work> void report(const char *name, int runs, Work work) {
  cudaEvent_t start, end;
  EXPECT(cudaEventCreate(&start), cudaSuccess);
  EXPECT(cudaEventCreate(&end), cudaSuccess);
  float best = INFINITY;
  for (int run = 0; run < runs; run++) {
    EXPECT(cudaEventRecord(start), cudaSuccess);
    work();
    EXPECT(cudaEventRecord(end), cudaSuccess);
    finish();
    float taken = 0;
    EXPECT(cudaEventElapsedTime(&taken, start, end), cudaSuccess);
    best = std::min(best, taken);
  }
  std::printf("%s %.4f\n", name, best);
}
