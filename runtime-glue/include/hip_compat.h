// Forced into HIP compiles against HIP 5, whose hip_fp16.h calls two functions
// that Clang's runtime wrapper no longer declares.

#ifndef __OFFLOAD_CLANG_HIP_COMPAT_H__
#define __OFFLOAD_CLANG_HIP_COMPAT_H__

#pragma clang system_header

#ifdef __CLANG_HIP_RUNTIME_WRAPPER_INCLUDED__

// The builtin needs 16-bit instructions, which arrived with GFX8.
static __device__ inline _Float16 __llvm_amdgcn_rcp_f16(_Float16 __x) {
#if defined(__AMDGCN__) && !defined(__GFX6__) && !defined(__GFX7__)
  return __builtin_amdgcn_rcph(__x);
#else
  return (_Float16)1 / __x;
#endif
}

static __device__ inline __2f16 __llvm_amdgcn_rcp_2f16(__2f16 __x) {
  return (__2f16){__llvm_amdgcn_rcp_f16(__x.x), __llvm_amdgcn_rcp_f16(__x.y)};
}

#endif
#endif
