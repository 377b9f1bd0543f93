// This folder defines the device functions that NVIDIA's headers declare and
// nvcc has built in. It is compiled to bitcode for no GPU in particular, and a
// compile links the functions that it calls, as it does libdevice's.

#ifndef OFFLOAD_RUNTIME_GLUE_BUILTINS_BUILTINS_H
#define OFFLOAD_RUNTIME_GLUE_BUILTINS_BUILTINS_H

/// For a function with a C++ name, and for one with a C name.
#define MANGLED __attribute__((always_inline))
#define BUILTIN extern "C" MANGLED

/// Follows a declaration, which then stands for one of LLVM's intrinsics.
#define NVVM(Name) __asm__("llvm.nvvm." Name)

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;
using i64 = long long;
using size_t = __SIZE_TYPE__;

// NOLINTBEGIN(readability-identifier-naming)
struct alignas(8) float2 {
  float x, y;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
// NOLINTEND(readability-identifier-naming)

#endif
