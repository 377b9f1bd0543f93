// What nvcc knows without a declaration, or with another one than the
// toolkit's.

#pragma clang system_header

#include <texture_types.h>
#include <vector_functions.h>

extern "C" {
// The toolkit declares them without a memory space.
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
extern const __device__ int warpSize;

__device__ unsigned __match32_any_sync(unsigned, unsigned);
__device__ unsigned __match64_any_sync(unsigned, unsigned long long);
__device__ unsigned __match32_all_sync(unsigned, unsigned, int *);
__device__ unsigned __match64_all_sync(unsigned, unsigned long long, int *);
}

#if __CUDACC_VER_MAJOR__ >= 12
template <class _Tp, bool = __is_class(_Tp)> struct __offload_lane {
  typedef _Tp __type;
};
template <class _Tp> struct __offload_lane<_Tp, true> {
  typedef __decltype(static_cast<_Tp *>(0)->x) __type;
};
template <class _Tp> struct __offload_texel;
template <class _Tp> struct __offload_texel<_Tp *> {
  typedef typename __offload_lane<_Tp>::__type __lane;
  enum {
    __letter = __is_same(__lane, float) ? 'f'
               : __lane(-1) < 0         ? 's'
                                        : 'u',
    __lane_size = sizeof(__lane)
  };
};

// The driver turns a call into the instruction that its first argument names.
template <class... _Args>
__device__ void __offload_texture(const char *, int, int, int, _Args...);
#define __nv_tex_surf_handler(__name, __texel, ...)                            \
  ::__offload_texture(__name,                                                  \
                      ::__offload_texel<__decltype(__texel)>::__letter,        \
                      ::__offload_texel<__decltype(__texel)>::__lane_size,     \
                      sizeof *(__texel), __texel, __VA_ARGS__)
#elif defined(__CUDA_ARCH__) && __cplusplus >= 201103L
// Earlier toolkits also have texture references, which Clang's header knows.
#pragma push_macro("CUDA_VERSION")
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000)
#define __CUDA__
#include <__clang_cuda_texture_intrinsics.h>
#undef __CUDA__
#pragma pop_macro("CUDA_VERSION")
#endif

#if __cplusplus >= 201103L

// The driver gives the type of each extended lambda a member that names it.
#define __OFFLOAD_TRAIT(_Kind)                                                 \
  template <class _Tp, class = _Tp> struct __is_##_Kind {                      \
    static constexpr bool __value = false;                                     \
  };                                                                           \
  template <class _Tp>                                                         \
  struct __is_##_Kind<_Tp, typename _Tp::__offload_##_Kind> {                  \
    static constexpr bool __value = true;                                      \
  };

namespace __offload {
__OFFLOAD_TRAIT(device_lambda)
__OFFLOAD_TRAIT(host_device_lambda)
__OFFLOAD_TRAIT(typed_lambda)
} // namespace __offload
#undef __OFFLOAD_TRAIT

#define __nv_is_extended_device_lambda_closure_type(...)                       \
  (::__offload::__is_device_lambda<__remove_cv(__VA_ARGS__)>::__value)
#define __nv_is_extended_host_device_lambda_closure_type(...)                  \
  (::__offload::__is_host_device_lambda<__remove_cv(__VA_ARGS__)>::__value)
#define __nv_is_extended_device_lambda_with_preserved_return_type(...)         \
  (::__offload::__is_typed_lambda<__remove_cv(__VA_ARGS__)>::__value)

#endif
