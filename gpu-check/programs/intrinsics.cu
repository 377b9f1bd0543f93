// Functions that the driver supplies, because Clang or the SDK lacks them.

#include "check.h"

__global__ void powers(int *out) {
  *out = powf(*out + 2.0f, *out + 10.0f) + 0.5f;
}

#ifndef __HIP__
__device__ float4 vector;
__device__ signed char byte;

__global__ void hints(int *out) {
  __stcs(&vector, make_float4(1, 2, 3, 4));
  __stwt(&byte, (signed char)-5);
  float4 back = __ldcg(&vector);
  *out = back.x + 10 * back.w + __ldcv(&byte);
}

__global__ void atomics(int *out) {
  __nv_atomic_add(out, 3, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_sub(out, 1, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK);
  int seen =
      __nv_atomic_load_n(out, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  while (!__nv_atomic_compare_exchange_n(
      out, &seen, seen + 10, false, __NV_ATOMIC_SEQ_CST, __NV_ATOMIC_RELAXED,
      __NV_THREAD_SCOPE_DEVICE)) {
  }
}
#endif

int main() {
  EXPECT(resultOf(powers), 1024);
#ifndef __HIP__
  EXPECT(resultOf(hints), 36);
  EXPECT(resultOf(atomics, 64), 64 * 12);
#endif
}
