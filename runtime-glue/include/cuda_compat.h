// Forced into CUDA compiles, after Clang's runtime wrapper. It has what nvcc
// offers and that wrapper lacks. Each function is a template, or takes its
// arguments by a conversion, so that one of the program's own is preferred.

#ifndef __OFFLOAD_CLANG_CUDA_COMPAT_H__
#define __OFFLOAD_CLANG_CUDA_COMPAT_H__

#pragma clang system_header

// Clang forces its wrapper into the C and C++ sources of the same command too.
#if defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__) && defined(__CUDA__)

// The driver knows such a variable by its section.
#undef __managed__
#define __managed__ __attribute__((device, section("__offload_managed")))

#if __cplusplus >= 201103L

#define __OFFLOAD_DEVICE __attribute__((device, always_inline)) inline

namespace __offload {
template <bool, class _Tp = void> struct __only_if {};
template <class _Tp> struct __only_if<true, _Tp> {
  typedef _Tp __type;
};
template <class _Tp> using __same = typename __only_if<true, _Tp>::__type;

template <class _To, class _From>
__OFFLOAD_DEVICE _To __bits(const _From &__from) {
  return __builtin_bit_cast(_To, __from);
}
} // namespace __offload

#include "cuda_compat/atomics.h"
#include "cuda_compat/cache_hints.h"
#include "cuda_compat/host_math.h"
#include "cuda_compat/intrinsics.h"

#undef __OFFLOAD_DEVICE

// Given nvcc's macro, cuda_runtime.h would include <functional> before the
// wrapper has declared the malloc that a kernel's operator new calls.
#ifdef __OFFLOAD_EXTENDED_LAMBDA
#define __CUDACC_EXTENDED_LAMBDA__ 1
#include <functional>
#endif

#endif
#endif
#endif
