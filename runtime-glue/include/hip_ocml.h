// The device library's functions that the headers of HIP 5 and 6 call, and that
// Clang's runtime wrapper declared until Clang 22.

#ifndef __OFFLOAD_CLANG_HIP_OCML_H__
#define __OFFLOAD_CLANG_HIP_OCML_H__

#pragma clang system_header

#if defined(__CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__) && __clang_major__ >= 23

#define __OFFLOAD_OCML extern "C" __device__ __attribute__((const))
#define __OFFLOAD_HALVES(__name)                                               \
  __OFFLOAD_OCML _Float16 __ocml_##__name##_f16(_Float16);                     \
  __OFFLOAD_OCML __2f16 __ocml_##__name##_2f16(__2f16);

__OFFLOAD_HALVES(ceil)
__OFFLOAD_HALVES(exp)
__OFFLOAD_HALVES(exp10)
__OFFLOAD_HALVES(exp2)
__OFFLOAD_HALVES(fabs)
__OFFLOAD_HALVES(floor)
__OFFLOAD_HALVES(log)
__OFFLOAD_HALVES(log10)
__OFFLOAD_HALVES(log2)
__OFFLOAD_HALVES(rint)
__OFFLOAD_HALVES(sqrt)
__OFFLOAD_HALVES(trunc)
__OFFLOAD_OCML __2f16 __ocml_cos_2f16(__2f16);
__OFFLOAD_OCML __2f16 __ocml_rsqrt_2f16(__2f16);
__OFFLOAD_OCML __2f16 __ocml_sin_2f16(__2f16);
__OFFLOAD_OCML _Float16 __ocml_fma_f16(_Float16, _Float16, _Float16);
__OFFLOAD_OCML __2f16 __ocml_fma_2f16(__2f16, __2f16, __2f16);
__OFFLOAD_OCML int __ocml_isinf_f16(_Float16);
__OFFLOAD_OCML int __ocml_isnan_f16(_Float16);
__OFFLOAD_OCML __2i16 __ocml_isinf_2f16(__2f16);
__OFFLOAD_OCML __2i16 __ocml_isnan_2f16(__2f16);
__OFFLOAD_OCML float __ockl_fdot2(__2f16, __2f16, float, bool);
__OFFLOAD_OCML double __ocml_ceil_f64(double);
__OFFLOAD_OCML double __ocml_floor_f64(double);
__OFFLOAD_OCML double __ocml_rint_f64(double);

#undef __OFFLOAD_HALVES
#undef __OFFLOAD_OCML

#endif
#endif
