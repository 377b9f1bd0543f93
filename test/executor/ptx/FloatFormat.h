// Binary floating-point formats of any width, and exact rounding into them.
// APFloat has these formats too, but is too slow to run for every thread.

#ifndef OFFLOAD_TEST_EXECUTOR_PTX_FLOATFORMAT_H
#define OFFLOAD_TEST_EXECUTOR_PTX_FLOATFORMAT_H

#include <cstdint>

namespace offload::executor {

enum class Rounding : uint8_t { Nearest, Zero, Down, Up, NearestAway };

struct FloatFormat {
  /// What the encodings above the largest finite number stand for.
  enum SpecialsKind : uint8_t { InfinityAndNaN, OnlyNaN, NoSpecials };

  uint8_t ExponentBits, FractionBits;
  SpecialsKind Specials = InfinityAndNaN;

  uint64_t signBit() const { return 1ULL << (ExponentBits + FractionBits); }
  /// The canonical one. A format without NaN has its largest number here.
  uint64_t nan() const { return signBit() - 1; }
  uint64_t largest() const;
  /// Makes a subnormal number a zero of the same sign.
  uint64_t flush(uint64_t Bits) const;

  /// Ignores the bits above the format's.
  double decode(uint64_t Bits) const;
  /// With \p Finite, what would be infinite is the largest number instead.
  uint64_t encode(double Number, Rounding Mode = Rounding::Nearest,
                  bool Finite = false) const;
  /// Rounds Significand * 2^Exponent.
  uint64_t encode(bool Negative, uint64_t Significand, int Exponent,
                  Rounding Mode, bool Finite = false) const;

private:
  int bias() const { return (1 << (ExponentBits - 1)) - 1; }
};

inline constexpr FloatFormat Binary64{11, 52}, Binary32{8, 23}, Binary16{5, 10},
    BFloat16{8, 7}, TensorFloat32{8, 10}, E5M2{5, 2},
    E4M3{4, 3, FloatFormat::OnlyNaN}, E3M2{3, 2, FloatFormat::NoSpecials},
    E2M3{2, 3, FloatFormat::NoSpecials}, E2M1{2, 1, FloatFormat::NoSpecials};

/// A tf32 lies in the upper bits of its register.
inline constexpr unsigned TensorFloatPadding = 13;

} // namespace offload::executor

#endif
