// What the programs share. Each builds as CUDA and as HIP.

#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define GPU(name) cuda##name
#endif
#include <cstdio>
#include <cstdlib>

#define EXPECT(actual, expected) expect(#actual, actual, expected)

inline void expect(const char *what, long long actual, long long expected) {
  if (actual == expected)
    return;
  std::printf("%s is %lld, and should be %lld\n", what, actual, expected);
  std::exit(1);
}

inline void finish() {
  EXPECT(GPU(GetLastError)(), GPU(Success));
  EXPECT(GPU(DeviceSynchronize)(), GPU(Success));
}

// Runs the kernel on a number that starts as 0, and returns that number.
inline int resultOf(void (*kernel)(int *), int threads = 1) {
  int *cell, value = 0;
  EXPECT(GPU(Malloc)((void **)&cell, sizeof value), GPU(Success));
  EXPECT(GPU(Memcpy)(cell, &value, sizeof value, GPU(MemcpyHostToDevice)),
         GPU(Success));
  void *arguments[] = {&cell};
  EXPECT(GPU(LaunchKernel)((const void *)kernel, 1, threads, arguments, 0,
                           nullptr),
         GPU(Success));
  finish();
  EXPECT(GPU(Memcpy)(&value, cell, sizeof value, GPU(MemcpyDeviceToHost)),
         GPU(Success));
  EXPECT(GPU(Free)(cell), GPU(Success));
  return value;
}
