// The math functions and intrinsics. Nearly all are libdevice's under another
// name.

#include "Builtins.h"

#define PASS_1(A) (A X), (X)
#define PASS_2(A, B) (A X, B Y), (X, Y)
#define PASS_3(A, B, C) (A X, B Y, C Z), (X, Y, Z)
#define PASS_4(A, B, C, D) (A X, B Y, C Z, D W), (X, Y, Z, W)
#define PICK(A, B, C, D, Chosen, ...) Chosen
#define PASS(...) PICK(__VA_ARGS__, PASS_4, PASS_3, PASS_2, PASS_1)(__VA_ARGS__)
#define DEFINE_2(Result, Name, Theirs, Parameters, Arguments)                  \
  extern "C" Result __nv_##Theirs Parameters;                                  \
  BUILTIN Result Name Parameters { return __nv_##Theirs Arguments; }
#define DEFINE(...) DEFINE_2(__VA_ARGS__)

/// Defines Name as libdevice's __nv_Theirs.
#define AS(Result, Name, Theirs, ...)                                          \
  DEFINE(Result, Name, Theirs, PASS(__VA_ARGS__))
#define PLAIN(Result, Name, ...) AS(Result, Name, Name, __VA_ARGS__)
#define INTRINSIC(Result, Name, ...) AS(Result, __##Name, Name, __VA_ARGS__)
#define ROUNDED(Result, Name, ...)                                             \
  INTRINSIC(Result, Name##_rn, __VA_ARGS__)                                    \
  INTRINSIC(Result, Name##_rz, __VA_ARGS__)                                    \
  INTRINSIC(Result, Name##_ru, __VA_ARGS__)                                    \
  INTRINSIC(Result, Name##_rd, __VA_ARGS__)

#ifdef OFFLOAD_FAST_MATH

// With -use_fast_math, a library of just these comes first.
#define FAST(Result, Name, ...) AS(Result, Name, fast_##Name, __VA_ARGS__)

#else

#define FAST(Result, Name, ...) AS(Result, __##Name, fast_##Name, __VA_ARGS__)

/// Defines the function for double and for float, with T as that type.
#define REAL(Result, Name, ...)                                                \
  namespace for_double {                                                       \
  using T = double;                                                            \
  PLAIN(Result, Name, __VA_ARGS__)                                             \
  }                                                                            \
  namespace for_float {                                                        \
  using T = float;                                                             \
  PLAIN(Result, Name##f, __VA_ARGS__)                                          \
  }
#define UNARY(A, B, C, D)                                                      \
  REAL(T, A, T) REAL(T, B, T) REAL(T, C, T) REAL(T, D, T)
#define BINARY(A, B) REAL(T, A, T, T) REAL(T, B, T, T)

// clang-format off
UNARY(sin, cos, tan, cbrt) UNARY(asin, acos, atan, rcbrt)
UNARY(sinh, cosh, tanh, sqrt) UNARY(asinh, acosh, atanh, rsqrt)
UNARY(exp, exp2, exp10, expm1) UNARY(log, log2, log10, log1p)
UNARY(erf, erfc, erfinv, erfcinv) UNARY(erfcx, normcdf, normcdfinv, logb)
UNARY(sinpi, cospi, lgamma, tgamma) UNARY(j0, j1, y0, y1)
UNARY(floor, ceil, trunc, round) UNARY(rint, nearbyint, cyl_bessel_i0, cyl_bessel_i1)
BINARY(atan2, pow) BINARY(hypot, rhypot) BINARY(fmod, remainder)
BINARY(fmin, fmax) BINARY(fdim, copysign)
REAL(T, fabs, T) REAL(T, nextafter, T, T) REAL(T, fma, T, T, T)
REAL(T, norm3d, T, T, T) REAL(T, rnorm3d, T, T, T)
REAL(T, norm4d, T, T, T, T) REAL(T, rnorm4d, T, T, T, T)
REAL(T, norm, int, const T *) REAL(T, rnorm, int, const T *)
REAL(T, jn, int, T) REAL(T, yn, int, T)
REAL(T, ldexp, T, int) REAL(T, scalbn, T, int) REAL(int, ilogb, T)
REAL(T, frexp, T, int *) REAL(T, modf, T, T *) REAL(T, remquo, T, T, int *)
REAL(void, sincos, T, T *, T *) REAL(void, sincospi, T, T *, T *)
REAL(i64, llrint, T) REAL(i64, llround, T) REAL(T, nan, const char *)

PLAIN(int, abs, int) PLAIN(i64, llabs, i64)
PLAIN(int, min, int, int) PLAIN(int, max, int, int)
PLAIN(u32, umin, u32, u32) PLAIN(u32, umax, u32, u32)
PLAIN(i64, llmin, i64, i64) PLAIN(i64, llmax, i64, i64)
PLAIN(u64, ullmin, u64, u64) PLAIN(u64, ullmax, u64, u64)
PLAIN(double, powi, double, int) PLAIN(float, powif, float, int)

INTRINSIC(int, finitef, float) AS(int, __finite, isfinited, double)
INTRINSIC(int, isinff, float) AS(int, __isinf, isinfd, double)
INTRINSIC(int, isnanf, float) AS(int, __isnan, isnand, double)
INTRINSIC(int, signbitf, float) AS(int, __signbit, signbitd, double)
INTRINSIC(float, saturatef, float)

INTRINSIC(int, clz, int) INTRINSIC(int, clzll, i64)
INTRINSIC(int, ffs, int) INTRINSIC(int, ffsll, i64)
INTRINSIC(int, popc, u32) INTRINSIC(int, popcll, u64)
INTRINSIC(u32, brev, u32) INTRINSIC(u64, brevll, u64)
INTRINSIC(u32, byte_perm, u32, u32, u32)
INTRINSIC(int, hadd, int, int) INTRINSIC(u32, uhadd, u32, u32)
INTRINSIC(int, rhadd, int, int) INTRINSIC(u32, urhadd, u32, u32)
INTRINSIC(int, mul24, int, int) INTRINSIC(u32, umul24, u32, u32)
INTRINSIC(int, mulhi, int, int) INTRINSIC(u32, umulhi, u32, u32)
INTRINSIC(i64, mul64hi, i64, i64) INTRINSIC(u64, umul64hi, u64, u64)
INTRINSIC(u32, sad, int, int, u32) INTRINSIC(u32, usad, u32, u32, u32)

ROUNDED(float, fadd, float, float) ROUNDED(double, dadd, double, double)
ROUNDED(float, fsub, float, float) ROUNDED(double, dsub, double, double)
ROUNDED(float, fmul, float, float) ROUNDED(double, dmul, double, double)
ROUNDED(float, fdiv, float, float) ROUNDED(double, ddiv, double, double)
ROUNDED(float, frcp, float) ROUNDED(double, drcp, double)
ROUNDED(float, fsqrt, float) ROUNDED(double, dsqrt, double)
ROUNDED(float, fmaf, float, float, float) ROUNDED(float, fmaf_ieee, float, float, float)
ROUNDED(double, fma, double, double, double) INTRINSIC(float, frsqrt_rn, float)

ROUNDED(int, float2int, float) ROUNDED(int, double2int, double)
ROUNDED(u32, float2uint, float) ROUNDED(u32, double2uint, double)
ROUNDED(i64, float2ll, float) ROUNDED(i64, double2ll, double)
ROUNDED(u64, float2ull, float) ROUNDED(u64, double2ull, double)
ROUNDED(float, int2float, int) INTRINSIC(double, int2double_rn, int)
ROUNDED(float, uint2float, u32) INTRINSIC(double, uint2double_rn, u32)
ROUNDED(float, ll2float, i64) ROUNDED(double, ll2double, i64)
ROUNDED(float, ull2float, u64) ROUNDED(double, ull2double, u64)
ROUNDED(float, double2float, double)
INTRINSIC(int, float_as_int, float) INTRINSIC(float, int_as_float, int)
INTRINSIC(u32, float_as_uint, float) INTRINSIC(float, uint_as_float, u32)
INTRINSIC(i64, double_as_longlong, double) INTRINSIC(double, longlong_as_double, i64)
INTRINSIC(int, double2hiint, double) INTRINSIC(int, double2loint, double)
INTRINSIC(double, hiloint2double, int, int)
    // clang-format on

    BUILTIN long lrint(double X) {
  return for_double::llrint(X);
}
BUILTIN long lrintf(float X) { return for_float::llrintf(X); }
BUILTIN long lround(double X) { return for_double::llround(X); }
BUILTIN long lroundf(float X) { return for_float::llroundf(X); }
BUILTIN long labs(long X) { return llabs(X); }
BUILTIN double fdivide(double X, double Y) { return X / Y; }
BUILTIN float fdividef(float X, float Y) { return X / Y; }

#endif

// clang-format off
FAST(float, sinf, float) FAST(float, cosf, float) FAST(float, tanf, float)
FAST(float, expf, float) FAST(float, exp10f, float) FAST(float, tanhf, float)
FAST(float, logf, float) FAST(float, log2f, float) FAST(float, log10f, float)
FAST(float, powf, float, float) FAST(float, fdividef, float, float)
FAST(void, sincosf, float, float *, float *)
    // clang-format on
