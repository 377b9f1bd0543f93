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

// A pointer to void or to a function, or a reference to one, that moves by
// bytes.
template <class _Operand> struct Bytewise {
  typedef __decay(_Operand) _Pointer;
  enum {
    IsNeeded =
        __is_pointer(_Pointer) && !__is_object(__remove_pointer(_Pointer))
  };
  _Operand &&__pointer;

  __OFFLOAD_INLINE _Pointer operator+(long __n) const {
    return (_Pointer)((char *)__pointer + __n);
  }
  __OFFLOAD_INLINE _Pointer operator-(long __n) const { return *this + -__n; }
  __OFFLOAD_INLINE _Operand &&operator+=(long __n) const {
    __pointer = *this + __n;
    return __pointer;
  }
  __OFFLOAD_INLINE _Operand &&operator-=(long __n) const {
    return *this += -__n;
  }
};
template <class _T>
__OFFLOAD_INLINE typename If<Bytewise<_T>::IsNeeded, Bytewise<_T>>::Type
bytewise(_T &&__operand) {
  Bytewise<_T> __made = {static_cast<_T &&>(__operand)};
  return __made;
}
template <class _T>
__OFFLOAD_INLINE typename If<!Bytewise<_T>::IsNeeded, _T &&>::Type
bytewise(_T &&__operand) {
  return static_cast<_T &&>(__operand);
}

template <class _T> __OFFLOAD_INLINE unsigned long number(_T *__pointer) {
  return (unsigned long)__pointer;
}
template <class _T>
__OFFLOAD_INLINE typename If<__is_arithmetic(_T), _T>::Type number(_T __value) {
  return __value;
}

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

// A variadic argument with a constructor. GCC passes its address, and nvcc its
// bytes.
struct Variadic {
  template <class _T> struct alignas(_T) _Bytes {
    char __all[sizeof(_T)];
  };
#ifdef __CUDA_ARCH__
  template <class _T>
  __OFFLOAD_INLINE typename If<!__is_trivially_copyable(_T), _Bytes<_T>>::Type
  operator=(const _T &__argument) const {
    return *(const _Bytes<_T> *)__builtin_addressof(__argument);
  }
#else
  template <class _T>
  __OFFLOAD_INLINE typename If<!__is_trivially_copyable(_T), const void *>::Type
  operator=(const _T &__argument) const {
    return __builtin_addressof(__argument);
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

// An array of variable length. Of a nested one, only the first element can be
// given.
template <class _T, int _Rank> struct Elements {
  static_assert(__is_trivial(_T), "Clang cannot initialize such an array");
  _T *__first;
  unsigned long __count;

  explicit Elements(void *__array, unsigned long __bytes)
      : __first((_T *)__array), __count(__bytes / sizeof(_T)) {
    for (unsigned long __i = 0; __i < __count; ++__i)
      __first[__i] = _T();
  }
  // For {} and {0}.
  decltype(nullptr) operator=(decltype(nullptr)) const { return nullptr; }
  template <unsigned long _Given>
  typename If<_Rank == 1 || _Given == 1, decltype(nullptr)>::Type
  operator=(const _T (&__values)[_Given]) const {
    for (unsigned long __i = 0; __i < _Given && __i < __count; ++__i)
      __first[__i] = __values[__i];
    return nullptr;
  }
};

} // namespace __offload

#undef __OFFLOAD_INLINE
