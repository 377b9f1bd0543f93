// Single functions, and the wide atomics of sm_90.

#pragma clang system_header

template <int = 0> __OFFLOAD_DEVICE int __signbit(double __x) {
  return __builtin_signbit(__x);
}

// Clang has these with other types. An overload with a condition is preferred.
#define __OFFLOAD_INSTEAD __attribute__((enable_if(true, ""))) __OFFLOAD_DEVICE
__OFFLOAD_INSTEAD clock_t clock() { return clock64(); }
__OFFLOAD_INSTEAD double pow(float __x, int __n) { return __nv_pow(__x, __n); }
__OFFLOAD_INSTEAD double pow(double __x, int __n) { return __nv_pow(__x, __n); }
// Clang's take an exponent past the range of int for an overflow, even of 0.
__OFFLOAD_INSTEAD double scalbln(double __x, long __n) {
  return scalbn(__x, int(max(min(__n, long(INT_MAX)), -long(INT_MAX))));
}
__OFFLOAD_INSTEAD float scalblnf(float __x, long __n) {
  return scalbnf(__x, int(max(min(__n, long(INT_MAX)), -long(INT_MAX))));
}
__OFFLOAD_INSTEAD float scalbln(float __x, long __n) {
  return scalblnf(__x, __n);
}
namespace std {
using ::clock;
using ::pow;
using ::scalbln;
using ::scalblnf;
} // namespace std
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__OFFLOAD_DEVICE int __reduce_add_sync(unsigned __mask, int __value) {
  return __nvvm_redux_sync_add(__value, __mask);
}
#endif
#undef __OFFLOAD_INSTEAD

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
