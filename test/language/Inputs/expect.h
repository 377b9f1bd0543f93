// For programs that check what their kernels compute.

#include <cstdio>
#include <cstdlib>

static int Failures;

/// Zeroed memory that both sides can use.
template <class T> T *shared(int Count = 1) {
  void *Memory;
  if (cudaMallocManaged(&Memory, Count * sizeof(T)) ||
      cudaMemset(Memory, 0, Count * sizeof(T)))
    std::exit(2);
  return static_cast<T *>(Memory);
}

#define EXPECT(...)                                                            \
  if (cudaDeviceSynchronize() || !(__VA_ARGS__))                               \
  Failures += std::printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__) > 0
