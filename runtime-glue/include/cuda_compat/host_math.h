// min and max for host code.

#pragma clang system_header

namespace __offload {
/// A number whose promoted type is _Tp.
template <class _Tp> struct __promoted {
  template <
      class _Up,
      class = typename __only_if<!__is_class(_Up) && !__is_union(_Up)>::__type,
      class = typename __only_if<__is_same(decltype(+_Up()), _Tp)>::__type>
  __promoted(_Up __number) : __value(__number) {}
  _Tp __value;
};

template <class _Tp> _Tp __least(_Tp __a, _Tp __b) {
  return __b < __a || __a != __a ? __b : __a;
}
template <class _Tp> _Tp __greatest(_Tp __a, _Tp __b) {
  return __a < __b || __a != __a ? __b : __a;
}
} // namespace __offload

#define __OFFLOAD_PAIR(_Result, _Left, _Right)                                 \
  template <int = 0>                                                           \
  _Result min(__offload::__promoted<_Left> __a,                                \
              __offload::__promoted<_Right> __b) {                             \
    return __offload::__least<_Result>(__a.__value, __b.__value);              \
  }                                                                            \
  template <int = 0>                                                           \
  _Result max(__offload::__promoted<_Left> __a,                                \
              __offload::__promoted<_Right> __b) {                             \
    return __offload::__greatest<_Result>(__a.__value, __b.__value);           \
  }
#define __OFFLOAD_PAIRS(_Narrow, _Wide)                                        \
  __OFFLOAD_PAIR(_Narrow, _Narrow, _Narrow)                                    \
  __OFFLOAD_PAIR(_Wide, _Wide, _Wide)                                          \
  __OFFLOAD_PAIR(_Wide, _Narrow, _Wide)                                        \
  __OFFLOAD_PAIR(_Wide, _Wide, _Narrow)

__OFFLOAD_PAIRS(int, unsigned)
__OFFLOAD_PAIRS(long, unsigned long)
__OFFLOAD_PAIRS(long long, unsigned long long)
__OFFLOAD_PAIRS(float, double)

#undef __OFFLOAD_PAIRS
#undef __OFFLOAD_PAIR
