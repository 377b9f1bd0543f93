// Forced into compiles in nvcc's dialect, in place of Clang's runtime wrapper.
// It includes the toolkit's headers as nvcc does, so the overloads, the types
// and the names that a source sees are NVIDIA's own. What nvcc has built in is
// declared here, and most of it is defined in the libraries of builtins/.

#ifndef __OFFLOAD_CLANG_NVCC_H__
#define __OFFLOAD_CLANG_NVCC_H__

#pragma clang system_header

// nvcc's host compiler is whichever the toolkit supports, and ours is not.
#define __NV_NO_HOST_COMPILER_CHECK 1
// glibc's checked functions are the host's alone.
#ifdef __CUDA_ARCH__
#undef _FORTIFY_SOURCE
#endif

#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_config.h>
#include <crt/host_defines.h>

// Clang has this as a keyword, which also works inside an attribute.
#undef __noinline__
#undef __host__
#undef __device__
#undef __shared__
#undef __managed__
#define __host__ __attribute__((offload_host))
#define __device__ __attribute__((offload_device))
#define __shared__ __attribute__((offload_shared))
// The driver knows such a variable by its section.
#define __managed__                                                            \
  __attribute__((offload_device, section("__offload_managed")))

// Clang would warn of the commas in its lists.
#ifdef __block_size__
#undef __block_size__
#define __block_size__(...)                                                    \
  _Pragma("clang diagnostic push") _Pragma(                                    \
      "clang diagnostic ignored \"-Wunused-value\"")                           \
      __attribute__((block_size(__VA_ARGS__))) _Pragma("clang diagnostic pop")
#endif

// This header declares the functions of <cmath> again, without their constexpr,
// to make them the device's. The driver knows that they are.
#pragma push_macro("__cudart_builtin__")
#undef __cudart_builtin__
#define __cudart_builtin__ __attribute__((enable_if(false, "")))
#include <crt/math_functions.h>
#pragma pop_macro("__cudart_builtin__")

#include "nvcc/builtins.h"
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

#include <cuda_runtime.h>

#ifdef __OFFLOAD_CORRECTED
#include "nvcc/corrections.h"
#endif

#if __cplusplus >= 201103L
#include "cuda_compat/support.h"

#include "cuda_compat/atomics.h"
#undef __OFFLOAD_DEVICE
#endif

// nvcc adds these definitions of rsqrt, min and their like to the host's code.
#ifndef __CUDA_ARCH__
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#define __CUDA_INTERNAL_COMPILATION__
#pragma push_macro("__CUDACC__")
#undef __CUDACC__
#undef __MATH_FUNCTIONS_HPP__
#include <crt/math_functions.hpp>
#pragma pop_macro("__CUDACC__")
#undef __func__
#undef __CUDA_INTERNAL_COMPILATION__
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#endif

#endif
