// Single functions, and the wide atomics of sm_90.

#pragma clang system_header

template <int = 0> __OFFLOAD_DEVICE int __signbit(double __x) {
  return __builtin_signbit(__x);
}

// Clang declares these, and does not define them.
static __attribute__((device)) inline double
nan(const char *) __asm__("__nv_nan");
static __attribute__((device)) inline float
nanf(const char *) __asm__("__nv_nanf");

#if CUDA_VERSION >= 12080
extern "C" __attribute__((device)) float __nv_fast_tanhf(float);
template <int = 0> __OFFLOAD_DEVICE float __tanhf(float __x) {
  return __nv_fast_tanhf(__x);
}
#endif

extern "C"
    __attribute__((device)) void *__cuda_syscall_aligned_malloc(size_t, size_t);
template <int = 0>
__OFFLOAD_DEVICE void *__nv_aligned_device_malloc(size_t __size,
                                                  size_t __alignment) {
  return __cuda_syscall_aligned_malloc(__size, __alignment);
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900

namespace __offload {
template <class _Tp>
using __wide = typename __only_if<sizeof(_Tp) == 16 && alignof(_Tp) >= 16 &&
                                      __is_trivially_copyable(_Tp),
                                  _Tp>::__type;
} // namespace __offload

#define __OFFLOAD_WIDE(_Suffix, _Scope)                                        \
  template <class _Tp, class... _None>                                         \
  __OFFLOAD_DEVICE __offload::__wide<_Tp> atomicExch##_Suffix(                 \
      _Tp *__p, __offload::__same<_Tp> __value, _None...) {                    \
    __int128 __v = __offload::__bits<__int128>(__value);                       \
    asm volatile("atom" _Scope ".exch.b128 %0, [%1], %0;"                      \
                 : "+q"(__v)                                                   \
                 : "l"(__p)                                                    \
                 : "memory");                                                  \
    return __offload::__bits<_Tp>(__v);                                        \
  }                                                                            \
  template <class _Tp, class... _None>                                         \
  __OFFLOAD_DEVICE __offload::__wide<_Tp> atomicCAS##_Suffix(                  \
      _Tp *__p, __offload::__same<_Tp> __guess,                                \
      __offload::__same<_Tp> __value, _None...) {                              \
    __int128 __v = __offload::__bits<__int128>(__value);                       \
    asm volatile("atom" _Scope ".cas.b128 %0, [%1], %2, %0;"                   \
                 : "+q"(__v)                                                   \
                 : "l"(__p), "q"(__offload::__bits<__int128>(__guess))         \
                 : "memory");                                                  \
    return __offload::__bits<_Tp>(__v);                                        \
  }

__OFFLOAD_WIDE(, "")
__OFFLOAD_WIDE(_block, ".cta")
__OFFLOAD_WIDE(_system, ".sys")

#undef __OFFLOAD_WIDE
#endif
