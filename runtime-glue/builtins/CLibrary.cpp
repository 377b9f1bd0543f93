// What the compiler may call on a GPU, and neither vendor's library has. It is
// built into the driver, and serves AMD's GPUs too. See LibraryCalls.cpp.

#include "Builtins.h"

using u8 = unsigned char;
using u128 = unsigned __int128;
using i128 = __int128;

extern "C" {

int memcmp(const u8 *A, const u8 *B, size_t Size) {
  for (; Size; --Size, ++A, ++B)
    if (*A != *B)
      return *A - *B;
  return 0;
}

int bcmp(const u8 *A, const u8 *B, size_t Size) { return memcmp(A, B, Size); }

const u8 *memchr(const u8 *Bytes, int Wanted, size_t Size) {
  for (; Size; --Size, ++Bytes)
    if (*Bytes == u8(Wanted))
      return Bytes;
  return nullptr;
}

size_t strlen(const u8 *Text) { return memchr(Text, 0, ~size_t()) - Text; }

const u8 *strchr(const u8 *Text, int Wanted) {
  return memchr(Text, Wanted, strlen(Text) + 1);
}

int strncmp(const u8 *A, const u8 *B, size_t Size) {
  for (; Size && *A && *A == *B; --Size, ++A, ++B) {
  }
  return Size ? *A - *B : 0;
}

int strcmp(const u8 *A, const u8 *B) { return strncmp(A, B, ~size_t()); }
}

static int toInt(long Exponent) {
  constexpr long Most = __INT_MAX__;
  return int(Exponent > Most ? Most : Exponent < -Most ? -Most : Exponent);
}

BUILTIN double scalbln(double X, long N) {
  return __builtin_ldexp(X, toInt(N));
}
BUILTIN float scalblnf(float X, long N) {
  return __builtin_ldexpf(X, toInt(N));
}

/// C asks for the last three bits of the quotient.
BUILTIN double remquo(double X, double Y, int *Quotient) {
  double Rest = __builtin_remainder(X, Y), Step = __builtin_fabs(Y);
  double Low = __builtin_fmod(__builtin_fabs(X), 8 * Step);
  double Steps = __builtin_rint(Low / Step - (X < 0 ? -Rest : Rest) / Step);
  int Bits = Steps >= 0 ? int(Steps) & 7 : 0;
  *Quotient = (X < 0) == (Y < 0) ? Bits : -Bits;
  return Rest;
}
BUILTIN float remquof(float X, float Y, int *Quotient) {
  return float(remquo(X, Y, Quotient));
}

/// The bits that are shifted out leave a trace, so that it rounds only once.
template <class Real> static Real toReal(u128 Number) {
  u64 High = u64(Number >> 64);
  if (!High)
    return Real(u64(Number));
  int Shift = 64 - __builtin_clzll(High);
  u64 Digits = u64(Number >> Shift) | (Number << (128 - Shift) != 0);
  return Real(Digits) * Real(u64(1) << (Shift - 1)) * 2;
}

template <class Real> static Real toReal(i128 Number) {
  return Number < 0 ? -toReal<Real>(-u128(Number)) : toReal<Real>(u128(Number));
}

BUILTIN float __offload_uitofp_f32(u128 N) { return toReal<float>(N); }
BUILTIN float __offload_sitofp_f32(i128 N) { return toReal<float>(N); }
BUILTIN double __offload_uitofp_f64(u128 N) { return toReal<double>(N); }
BUILTIN double __offload_sitofp_f64(i128 N) { return toReal<double>(N); }

/// These saturate, as the GPU's narrower conversions do.
BUILTIN u128 __offload_fptoui(double X) {
  if (!(X >= 1 && X < 0x1p128))
    return X >= 1 ? ~u128() : 0;
  u64 High = u64(X * 0x1p-64);
  return u128(High) << 64 | u64(X - double(High) * 0x1p64);
}

BUILTIN i128 __offload_fptosi(double X) {
  u128 Size = __offload_fptoui(__builtin_fabs(X)), Most = ~u128() >> 1;
  if (Size > Most)
    return i128(X < 0 ? ~Most : Most);
  return X < 0 ? -i128(Size) : i128(Size);
}
