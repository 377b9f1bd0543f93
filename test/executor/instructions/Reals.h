// How the bits of a register become a number of the host's, and back. There is
// one class for each way, so that the common ones compile to one instruction.

#ifndef OFFLOAD_TEST_EXECUTOR_INSTRUCTIONS_REALS_H
#define OFFLOAD_TEST_EXECUTOR_INSTRUCTIONS_REALS_H

#include "test/executor/instructions/Instructions.h"
#include <cfenv>
#include <cmath>

namespace offload::executor {

template <bool Flushes> struct SingleReal {
  static uint32_t flush(uint32_t Bits) {
    return !Flushes || (Bits & 0x7F800000) ? Bits : Bits & 0x80000000;
  }
  float read(uint64_t Bits) const { return std::bit_cast<float>(flush(Bits)); }
  /// Every NaN becomes the canonical one, CUDART_NAN_F.
  uint64_t write(float Number) const {
    return std::isnan(Number) ? 0x7FFFFFFF
                              : flush(std::bit_cast<uint32_t>(Number));
  }
  float fma(float A, float B, float C) const { return std::fma(A, B, C); }
};

/// A NaN keeps its payload.
struct DoubleReal {
  double read(uint64_t Bits) const { return std::bit_cast<double>(Bits); }
  uint64_t write(double Number) const {
    return std::bit_cast<uint64_t>(Number);
  }
  double fma(double A, double B, double C) const { return std::fma(A, B, C); }
};

/// Any format, slowly. For those of up to 32 bits, a double has so many more
/// that rounding a sum or a product twice does no harm.
struct AnyReal {
  const FloatFormat *Format;
  bool Flushes = false;

  uint64_t flush(uint64_t Bits) const {
    return Flushes ? Format->flush(Bits) : Bits;
  }
  double read(uint64_t Bits) const { return Format->decode(flush(Bits)); }
  uint64_t write(double Number) const { return flush(Format->encode(Number)); }

  /// An inexact sum is made odd, which keeps the second rounding right.
  double fma(double A, double B, double C) const {
    double Exact = A * B, Sum = Exact + C, Part = Sum - Exact;
    double Error = (Exact - (Sum - Part)) + (C - Part);
    if (!std::isfinite(Sum) || Error == 0 || std::bit_cast<uint64_t>(Sum) & 1)
      return Sum;
    return std::nextafter(Sum, Error * HUGE_VAL);
  }
};

/// Calls \p Act with the best of those classes for an element of \p Of.
template <class Action> void withReal(Type Of, bool Flushes, Action Act) {
  if (Of.Format == &Binary64)
    Act(DoubleReal());
  else if (Of.Format != &Binary32)
    Act(AnyReal{Of.Format, Flushes});
  else if (Flushes)
    Act(SingleReal<true>());
  else
    Act(SingleReal<false>());
}

/// What .sat does. NaN becomes zero.
inline double saturate(double Number) {
  return Number > 0 ? std::min(Number, 1.0) : 0;
}

/// What .relu does. NaN stays.
inline double rectify(double Number) { return Number <= 0 ? 0 : Number; }

/// As min and max choose: -0 is below +0, and a NaN loses.
inline double extreme(double A, double B, bool Larger) {
  if (std::isnan(A) || std::isnan(B))
    return std::isnan(A) ? B : A;
  return (A == B ? std::signbit(A) : A < B) == Larger ? B : A;
}

/// Sets the rounding of the host's arithmetic, which is otherwise to nearest.
inline void roundOnHost(Rounding Mode) {
  constexpr int Modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  std::fesetround(Modes[static_cast<size_t>(Mode)]);
}

} // namespace offload::executor

#endif
