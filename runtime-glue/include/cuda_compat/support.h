// What the other headers of this folder build on.

#pragma clang system_header

#define __OFFLOAD_DEVICE __device__ __attribute__((always_inline)) inline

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
