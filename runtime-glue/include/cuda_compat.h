// Forced into CUDA compiles, after Clang's runtime wrapper. It has what nvcc
// offers and that wrapper lacks. Each function is a template, or takes its
// arguments by a conversion, so that one of the program's own is preferred.

#ifndef __OFFLOAD_CLANG_CUDA_COMPAT_H__
#define __OFFLOAD_CLANG_CUDA_COMPAT_H__

#pragma clang system_header

// Clang forces its wrapper into the C and C++ sources of the same command too.
#if defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__) && defined(__CUDA__)

// The driver knows such a variable by its section.
#undef __managed__
#define __managed__ __attribute__((device, section("__offload_managed")))

#if __cplusplus >= 201103L

#include "cuda_compat/support.h"

#include "cuda_compat/cache_hints.h"
#include "cuda_compat/host_math.h"
#include "cuda_compat/intrinsics.h"

#include "cuda_compat/atomics.h"

#undef __OFFLOAD_DEVICE

#endif
#endif
#endif
