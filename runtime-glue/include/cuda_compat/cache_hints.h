// Loads and stores with a hint for the cache, such as __ldca and __stcs.

#pragma clang system_header

namespace __offload {
/// _Tp, if one instruction can move it.
template <class _Tp>
using __movable =
    typename __only_if<sizeof(_Tp) == alignof(_Tp) && sizeof(_Tp) <= 16,
                       _Tp>::__type;

/// A value, and the registers in which it travels.
template <class _Tp> union __registers {
  __OFFLOAD_DEVICE __registers() : __wide{} {}
  _Tp __value;
  unsigned short __half;
  unsigned __word;
  unsigned long long __wide[2];
};
} // namespace __offload

#define __OFFLOAD_LOAD(_Hint)                                                  \
  template <class _Tp, class... _None>                                         \
  __OFFLOAD_DEVICE __offload::__movable<_Tp> __ld##_Hint(const _Tp *__p,       \
                                                         _None...) {           \
    __offload::__registers<_Tp> __r;                                           \
    size_t __at = __cvta_generic_to_global(__p);                               \
    if (sizeof(_Tp) == 1)                                                      \
      asm volatile("ld.global." #_Hint ".u8 %0, [%1];"                         \
                   : "=h"(__r.__half)                                          \
                   : "l"(__at)                                                 \
                   : "memory");                                                \
    else if (sizeof(_Tp) == 2)                                                 \
      asm volatile("ld.global." #_Hint ".u16 %0, [%1];"                        \
                   : "=h"(__r.__half)                                          \
                   : "l"(__at)                                                 \
                   : "memory");                                                \
    else if (sizeof(_Tp) == 4)                                                 \
      asm volatile("ld.global." #_Hint ".u32 %0, [%1];"                        \
                   : "=r"(__r.__word)                                          \
                   : "l"(__at)                                                 \
                   : "memory");                                                \
    else if (sizeof(_Tp) == 8)                                                 \
      asm volatile("ld.global." #_Hint ".u64 %0, [%1];"                        \
                   : "=l"(__r.__wide[0])                                       \
                   : "l"(__at)                                                 \
                   : "memory");                                                \
    else                                                                       \
      asm volatile("ld.global." #_Hint ".v2.u64 {%0, %1}, [%2];"               \
                   : "=l"(__r.__wide[0]), "=l"(__r.__wide[1])                  \
                   : "l"(__at)                                                 \
                   : "memory");                                                \
    return __r.__value;                                                        \
  }

#define __OFFLOAD_STORE(_Hint)                                                 \
  template <class _Tp, class... _None>                                         \
  __OFFLOAD_DEVICE void __st##_Hint(                                           \
      _Tp *__p, __offload::__movable<_Tp> __value, _None...) {                 \
    __offload::__registers<_Tp> __r;                                           \
    __builtin_memcpy(&__r, &__value, sizeof(_Tp));                             \
    size_t __at = __cvta_generic_to_global(__p);                               \
    if (sizeof(_Tp) == 1)                                                      \
      asm volatile("st.global." #_Hint ".u8 [%0], %1;" ::"l"(__at),            \
                   "h"(__r.__half)                                             \
                   : "memory");                                                \
    else if (sizeof(_Tp) == 2)                                                 \
      asm volatile("st.global." #_Hint ".u16 [%0], %1;" ::"l"(__at),           \
                   "h"(__r.__half)                                             \
                   : "memory");                                                \
    else if (sizeof(_Tp) == 4)                                                 \
      asm volatile("st.global." #_Hint ".u32 [%0], %1;" ::"l"(__at),           \
                   "r"(__r.__word)                                             \
                   : "memory");                                                \
    else if (sizeof(_Tp) == 8)                                                 \
      asm volatile("st.global." #_Hint ".u64 [%0], %1;" ::"l"(__at),           \
                   "l"(__r.__wide[0])                                          \
                   : "memory");                                                \
    else                                                                       \
      asm volatile("st.global." #_Hint ".v2.u64 [%0], {%1, %2};" ::"l"(__at),  \
                   "l"(__r.__wide[0]), "l"(__r.__wide[1])                      \
                   : "memory");                                                \
  }

__OFFLOAD_LOAD(ca)
__OFFLOAD_LOAD(cg)
__OFFLOAD_LOAD(cs)
__OFFLOAD_LOAD(cv)
__OFFLOAD_LOAD(lu)
__OFFLOAD_STORE(cg)
__OFFLOAD_STORE(cs)
__OFFLOAD_STORE(wb)
__OFFLOAD_STORE(wt)

#undef __OFFLOAD_LOAD
#undef __OFFLOAD_STORE
