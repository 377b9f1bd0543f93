// nvcc's __nv_atomic_ functions. Each is a relaxed operation, between the
// fences that its order asks for. A thread's scope is widened to its block's,
// and a cluster's to the device's.

#pragma clang system_header

// The toolkit declares these for nvcc.
#ifndef __CUDACC_DEVICE_ATOMIC_BUILTINS__
#ifndef __NV_ATOMIC_RELAXED
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
#endif
#if !defined(__NV_THREAD_SCOPE_DEVICE) && !defined(__NV_THREAD_SCOPE_SYSTEM)
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#endif
#endif

namespace __offload {
// The values of those enumerations, which a program may have made macros of.
enum { __relaxed, __consume, __acquire, __release };
enum { __block_scope = 1, __system_scope = 4 };

template <class = void> __OFFLOAD_DEVICE void __fence(int __scope) {
  __scope <= __block_scope   ? __threadfence_block()
  : __scope < __system_scope ? __threadfence()
                             : __threadfence_system();
}

/// Lives as long as the operation.
template <class = void> struct __fences {
  __OFFLOAD_DEVICE __fences(int __order, int __scope)
      : __order(__order), __scope(__scope) {
    if (__order >= __release)
      __fence(__scope);
  }
  __OFFLOAD_DEVICE ~__fences() {
    if (__order != __relaxed && __order != __release)
      __fence(__scope);
  }
  int __order, __scope;
};

/// The types for which the toolkit has atomic functions, by size and sign.
template <int _Size, bool _IsSigned> struct __integer;
template <> struct __integer<1, false> : __only_if<true, unsigned char> {};
template <> struct __integer<2, false> : __only_if<true, unsigned short> {};
template <> struct __integer<4, false> : __only_if<true, unsigned> {};
template <> struct __integer<4, true> : __only_if<true, int> {};
template <> struct __integer<8, false> : __only_if<true, unsigned long long> {};
template <> struct __integer<8, true> : __only_if<true, long long> {};
template <> struct __integer<16, false> : __only_if<true, __uint128_t> {};

// In PTX, a volatile access is a relaxed one whose scope is the system. LLVM
// would split one of 16 bytes.
template <class _Tp> __OFFLOAD_DEVICE _Tp __load(const _Tp *__p) {
  return *(const volatile _Tp *)__p;
}
template <class _Tp> __OFFLOAD_DEVICE void __store(_Tp *__p, _Tp __value) {
  *(volatile _Tp *)__p = __value;
}
template <class = void>
__OFFLOAD_DEVICE __uint128_t __load(const __uint128_t *__p) {
  __uint128_t __value;
  asm volatile("ld.relaxed.sys.b128 %0, [%1];"
               : "=q"(__value)
               : "l"(__p)
               : "memory");
  return __value;
}
template <class = void>
__OFFLOAD_DEVICE void __store(__uint128_t *__p, __uint128_t __value) {
  asm volatile("st.relaxed.sys.b128 [%0], %1;"
               :
               : "l"(__p), "q"(__value)
               : "memory");
}

template <class _Tp> struct __raw : __integer<sizeof(_Tp), false> {};
template <class _Tp>
struct __ordered : __integer<sizeof(_Tp), __is_signed(_Tp)> {
  static_assert(__is_integral(_Tp),
                "an atomic minimum or maximum takes integers");
};
template <class _Tp> struct __summed : __raw<_Tp> {};
template <> struct __summed<float> : __only_if<true, float> {};
template <> struct __summed<double> : __only_if<true, double> {};
} // namespace __offload

#define __OFFLOAD_NARROW(_Suffix, _Scope)                                      \
  template <class _Tp>                                                         \
  __OFFLOAD_DEVICE                                                             \
      typename __offload::__only_if<__is_same(_Tp, unsigned short),            \
                                    _Tp>::__type                               \
      __offload_cas##_Suffix(_Tp *__p, _Tp __guess, _Tp __value) {             \
    asm volatile("atom" _Scope ".cas.b16 %0, [%1], %2, %0;"                    \
                 : "+h"(__value)                                               \
                 : "l"(__p), "h"(__guess)                                      \
                 : "memory");                                                  \
    return __value;                                                            \
  }                                                                            \
  template <class _Tp>                                                         \
  __OFFLOAD_DEVICE                                                             \
      typename __offload::__only_if<(sizeof(_Tp) > 2), _Tp>::__type            \
      __offload_cas##_Suffix(_Tp *__p, _Tp __guess, _Tp __value) {             \
    return atomicCAS##_Suffix(__p, __guess, __value);                          \
  }
__OFFLOAD_NARROW(, "")
__OFFLOAD_NARROW(_block, ".cta")
__OFFLOAD_NARROW(_system, ".sys")
#undef __OFFLOAD_NARROW

#define __OFFLOAD_SCOPED(_Function, ...)                                       \
  (__scope <= __offload::__block_scope   ? _Function##_block(__VA_ARGS__)      \
   : __scope < __offload::__system_scope ? _Function(__VA_ARGS__)              \
                                         : _Function##_system(__VA_ARGS__))

#define __OFFLOAD_ORDER int __order, int __scope = __offload::__system_scope

#define __OFFLOAD_FETCH(_Name, _Function, _As, _Operand)                       \
  template <class _Tp>                                                         \
  __OFFLOAD_DEVICE _Tp __nv_atomic_##_Name(                                    \
      _Tp *__p, __offload::__same<_Tp> __value, __OFFLOAD_ORDER) {             \
    typedef typename __offload::_As<_Tp>::__type _Up;                          \
    __offload::__fences<> __around(__order, __scope);                          \
    return __offload::__bits<_Tp>(__OFFLOAD_SCOPED(                            \
        _Function, (_Up *)__p, _Operand __offload::__bits<_Up>(__value)));     \
  }

#define __OFFLOAD_UPDATE(_Name, _Function, _As, _Operand)                      \
  __OFFLOAD_FETCH(fetch_##_Name, _Function, _As, _Operand)                     \
  template <class _Tp>                                                         \
  __OFFLOAD_DEVICE void __nv_atomic_##_Name(                                   \
      _Tp *__p, __offload::__same<_Tp> __value, __OFFLOAD_ORDER) {             \
    __nv_atomic_fetch_##_Name(__p, __value, __order, __scope);                 \
  }

__OFFLOAD_UPDATE(add, atomicAdd, __summed, +)
__OFFLOAD_UPDATE(sub, atomicAdd, __summed, -)
__OFFLOAD_UPDATE(and, atomicAnd, __raw, +)
__OFFLOAD_UPDATE(or, atomicOr, __raw, +)
__OFFLOAD_UPDATE(xor, atomicXor, __raw, +)
__OFFLOAD_UPDATE(min, atomicMin, __ordered, +)
__OFFLOAD_UPDATE(max, atomicMax, __ordered, +)
__OFFLOAD_FETCH(exchange_n, atomicExch, __raw, +)

template <class _Tp>
__OFFLOAD_DEVICE void __nv_atomic_exchange(_Tp *__p, const _Tp *__value,
                                           _Tp *__old, __OFFLOAD_ORDER) {
  *__old = __nv_atomic_exchange_n(__p, *__value, __order, __scope);
}

template <class _Tp>
__OFFLOAD_DEVICE bool
__nv_atomic_compare_exchange_n(_Tp *__p, _Tp *__expected,
                               __offload::__same<_Tp> __value, bool,
                               int __order, int __order_of_failure,
                               int __scope = __offload::__system_scope) {
  typedef typename __offload::__raw<_Tp>::__type _Up;
  __offload::__fences<> __around(__order, __scope),
      __around_failure(__order_of_failure, __scope);
  _Up __guess = __offload::__bits<_Up>(*__expected);
  _Up __old = __OFFLOAD_SCOPED(__offload_cas, (_Up *)__p, __guess,
                               __offload::__bits<_Up>(__value));
  if (__old != __guess)
    *__expected = __offload::__bits<_Tp>(__old);
  return __old == __guess;
}

template <class _Tp>
__OFFLOAD_DEVICE bool
__nv_atomic_compare_exchange(_Tp *__p, _Tp *__expected, const _Tp *__value,
                             bool __weak, int __order, int __order_of_failure,
                             int __scope = __offload::__system_scope) {
  return __nv_atomic_compare_exchange_n(__p, __expected, *__value, __weak,
                                        __order, __order_of_failure, __scope);
}

template <class _Tp>
__OFFLOAD_DEVICE __remove_cv(_Tp) __nv_atomic_load_n(_Tp *__p,
                                                     __OFFLOAD_ORDER) {
  typedef typename __offload::__raw<_Tp>::__type _Up;
  __offload::__fences<> __around(__order, __scope);
  return __offload::__bits<__remove_cv(_Tp)>(
      __offload::__load((const _Up *)__p));
}

template <class _Tp>
__OFFLOAD_DEVICE void __nv_atomic_load(_Tp *__p, __remove_cv(_Tp) *__value,
                                       __OFFLOAD_ORDER) {
  *__value = __nv_atomic_load_n(__p, __order, __scope);
}

template <class _Tp>
__OFFLOAD_DEVICE void __nv_atomic_store_n(_Tp *__p, __remove_cv(_Tp) __value,
                                          __OFFLOAD_ORDER) {
  typedef typename __offload::__raw<_Tp>::__type _Up;
  __offload::__fences<> __around(__order, __scope);
  __offload::__store((_Up *)__p, __offload::__bits<_Up>(__value));
}

template <class _Tp>
__OFFLOAD_DEVICE void __nv_atomic_store(_Tp *__p, const _Tp *__value,
                                        __OFFLOAD_ORDER) {
  __nv_atomic_store_n(__p, *__value, __order, __scope);
}

template <class = void>
__OFFLOAD_DEVICE void __nv_atomic_thread_fence(__OFFLOAD_ORDER) {
  if (__order != __offload::__relaxed)
    __offload::__fence(__scope);
}

#undef __OFFLOAD_UPDATE
#undef __OFFLOAD_FETCH
#undef __OFFLOAD_ORDER
#undef __OFFLOAD_SCOPED
