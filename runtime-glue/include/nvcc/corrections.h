// What the driver's corrections of a source name. A call that does not suit its
// operand fails at the call, which withdraws the correction.

#pragma clang system_header

#define __OFFLOAD_INLINE                                                       \
  __host__ __device__ __attribute__((always_inline, nodebug)) inline

namespace __offload {

template <bool, class = void> struct If {};
template <class _T> struct If<true, _T> {
  typedef _T Type;
};

template <class _T, bool = __is_void(_T)> struct Sized {
  typedef _T Type;
};
template <class _T> struct Sized<_T, true> {
  typedef char Type;
};

// In another instantiation, the operand may need no correction. A scalar goes
// by value, since it may be a bit-field or packed.
#define __OFFLOAD_OTHERWISE(_Function, _IsUntouched)                           \
  template <class _T>                                                          \
  __OFFLOAD_INLINE constexpr                                                   \
      typename If<__is_scalar(_T) && _IsUntouched, _T>::Type                   \
      _Function(_T __operand) {                                                \
    return __operand;                                                          \
  }                                                                            \
  template <class _T>                                                          \
  __OFFLOAD_INLINE constexpr                                                   \
      typename If<!__is_scalar(__decay(_T)), _T &&>::Type                      \
      _Function(_T &&__operand) {                                              \
    return static_cast<_T &&>(__operand);                                      \
  }

// A pointer to void or to a function, which moves by bytes.
template <class _T> struct Bytewise {
  enum { IsNeeded = __is_pointer(_T) && !__is_object(__remove_pointer(_T)) };
  _T __pointer;

  __OFFLOAD_INLINE constexpr _T operator+(long __n) const {
    return (_T)((char *)__pointer + __n);
  }
  __OFFLOAD_INLINE constexpr _T operator-(long __n) const {
    return *this + -__n;
  }
};
template <class _T>
__OFFLOAD_INLINE constexpr
    typename If<Bytewise<_T>::IsNeeded, Bytewise<_T>>::Type
    bytewise(_T __pointer) {
  return {__pointer};
}
__OFFLOAD_OTHERWISE(bytewise, !Bytewise<_T>::IsNeeded)

// The same for an assignment. The pointer may be packed.
template <class _T> struct Moved {
  typedef _T _Packed __attribute__((aligned(1)));
  void *__address;

  __OFFLOAD_INLINE __remove_cv(_T) operator+=(long __n) const {
    return *(_Packed *)__address = bytewise(*(_Packed *)__address) + __n;
  }
  __OFFLOAD_INLINE __remove_cv(_T) operator-=(long __n) const {
    return *this += -__n;
  }
};
template <class _T>
__OFFLOAD_INLINE
    typename If<__is_pointer(_T) && !__is_const(_T), Moved<_T>>::Type
    moved(_T &__pointer) {
  return {(void *)&__pointer};
}

template <class _T> __OFFLOAD_INLINE unsigned long number(_T *__pointer) {
  return (unsigned long)__pointer;
}
__OFFLOAD_OTHERWISE(number, !__is_pointer(_T))

// A pointer that can be cast to any integer, and to nothing else.
struct Truncated {
  unsigned long __address;

  template <class _T>
  __OFFLOAD_INLINE explicit Truncated(_T *__pointer)
      : __address((unsigned long)__pointer) {}
  template <class _T, class = typename If<__is_integral(_T)>::Type>
  __OFFLOAD_INLINE explicit operator _T() const {
    return (_T)__address;
  }
};
template <class _T> __OFFLOAD_INLINE Truncated truncated(_T *__pointer) {
  return Truncated(__pointer);
}
template <class _T>
__OFFLOAD_INLINE constexpr typename If<__is_arithmetic(_T), _T>::Type
truncated(_T __value) {
  return __value;
}

// A variadic argument is copied. If that takes a constructor, GCC then passes
// the copy's address, and nvcc its bytes.
struct Copy {
  template <class _T>
  __OFFLOAD_INLINE __decay(_T) operator=(_T &&__argument) const {
    return static_cast<_T &&>(__argument);
  }
};
struct Variadic {
  template <class _T> struct alignas(_T) _Bytes {
    char __all[sizeof(_T)];
  };
  template <class _T>
  __OFFLOAD_INLINE
      typename If<__is_trivially_constructible(_T, _T &&), _T>::Type
      operator=(_T &&__copy) const {
    return static_cast<_T &&>(__copy);
  }
  template <class _T,
            class = typename If<!__is_trivially_constructible(_T, _T &&)>::Type>
#ifdef __CUDA_ARCH__
  __OFFLOAD_INLINE _Bytes<_T> operator=(_T &&__copy) const {
    return *(_Bytes<_T> *)__builtin_addressof(__copy);
  }
#else
  __OFFLOAD_INLINE void *operator=(_T &&__copy) const {
    return __builtin_addressof(__copy);
  }
#endif
};

// Clang's takes no class as an argument.
__device__ int __print(const char *, void *) __asm__("vprintf");
template <class _T>
__OFFLOAD_INLINE void __pack(char *__buffer, unsigned &__size, _T __value) {
  if constexpr (__is_same(_T, float)) {
    __pack(__buffer, __size, (double)__value);
  } else if constexpr (sizeof(_T) < sizeof(int) && __is_scalar(_T)) {
    __pack(__buffer, __size, (int)__value);
  } else {
    __size += -__size % alignof(_T);
    __builtin_memcpy(__buffer + __size, &__value, sizeof(_T));
    __size += sizeof(_T);
  }
}
template <class... _T>
__OFFLOAD_INLINE int printf(const char *__format, _T... __values) {
  alignas(16) char __buffer[(8 + ... + (sizeof(_T) + alignof(_T) + 8))];
  unsigned __size = 0;
  (__pack(__buffer, __size, __values), ...);
  return __print(__format, __buffer);
}

// An object that a constant expression can name, but not read.
#ifdef __CUDA_ARCH__
template <class _T> extern __device__ _T __unknown;
#else
template <class _T> extern _T __unknown;
#endif
template <class _T>
__host__ __device__ constexpr __remove_reference_t(_T) &object() {
  return __unknown<__remove_reference_t(_T)>;
}

// Those of an array of variable length.
template <class _T> struct Elements {
  _T *__first;
  unsigned long __bytes;

  decltype(nullptr) operator=(decltype(nullptr)) const {
    _T __zero = {};
    for (unsigned long __i = 0; __i < __bytes / sizeof(_T); ++__i)
      __builtin_memcpy(__first + __i, &__zero, sizeof(_T));
    return nullptr;
  }
  // A string's characters may differ in their sign.
  template <class _Given, unsigned long _Count>
  typename If<sizeof(_Given) == sizeof(_T), decltype(nullptr)>::Type
  operator=(const _Given (&__values)[_Count]) const {
    *this = nullptr;
    __builtin_memcpy(__first, __values,
                     sizeof __values < __bytes ? sizeof __values : __bytes);
    return nullptr;
  }
};
template <class _T>
typename If<__is_trivial(_T), const Elements<_T>>::Type
elements(_T *__first, unsigned long __bytes) {
  return {__first, __bytes};
}

} // namespace __offload

#undef __OFFLOAD_OTHERWISE
#undef __OFFLOAD_INLINE
