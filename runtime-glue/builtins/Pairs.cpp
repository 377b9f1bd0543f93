// Arithmetic on two floats at once, which came with sm_100.

#include "Builtins.h"

int reflect(const char *) __asm__("__nvvm_reflect");

#define BITS(Pair) "l"(__builtin_bit_cast(u64, Pair))
#define COMPUTE(Operation, Operands, ...)                                      \
  u64 Result;                                                                  \
  if (reflect("__CUDA_FTZ"))                                                   \
    asm(Operation ".ftz.f32x2 " Operands : "=l"(Result) : __VA_ARGS__);        \
  else                                                                         \
    asm(Operation ".f32x2 " Operands : "=l"(Result) : __VA_ARGS__);            \
  return __builtin_bit_cast(float2, Result);

#define ROUNDED(Name, Mode)                                                    \
  BUILTIN float2 __fadd2_##Name##_impl(float2 X, float2 Y){COMPUTE(            \
      "add" Mode, "%0, %1, %2;", BITS(X),                                      \
      BITS(Y))} BUILTIN float2 __fmul2_##Name##_impl(float2 X, float2 Y){      \
      COMPUTE("mul" Mode, "%0, %1, %2;", BITS(X), BITS(Y))} BUILTIN float2     \
      __ffma2_##Name##_impl(float2 X, float2 Y, float2 Z) {                    \
    COMPUTE("fma" Mode, "%0, %1, %2, %3;", BITS(X), BITS(Y), BITS(Z))          \
  }
ROUNDED(rn, ".rn")
ROUNDED(rz, ".rz")
ROUNDED(ru, ".rp")
ROUNDED(rd, ".rm")
