#include "test/executor/ptx/FloatFormat.h"
#include <algorithm>
#include <bit>
#include <cmath>

namespace offload::executor {

uint64_t FloatFormat::largest() const {
  return Specials == InfinityAndNaN ? nan() - (1ULL << FractionBits)
         : Specials == OnlyNaN      ? nan() - 1
                                    : nan();
}

uint64_t FloatFormat::flush(uint64_t Bits) const {
  return (Bits & nan()) >> FractionBits ? Bits : Bits & signBit();
}

double FloatFormat::decode(uint64_t Bits) const {
  if (this == &Binary64)
    return std::bit_cast<double>(Bits);
  if (this == &Binary32)
    return std::bit_cast<float>(static_cast<uint32_t>(Bits));
  uint64_t Magnitude = Bits & nan();
  double Sign = Bits & signBit() ? -1 : 1;
  if (Magnitude > largest())
    return Specials == InfinityAndNaN && Magnitude == largest() + 1
               ? Sign * HUGE_VAL
               : Binary32.decode(Binary32.nan());
  int64_t Field = std::max<int64_t>(Magnitude >> FractionBits, 1);
  int64_t Significand = Magnitude - ((Field - 1) << FractionBits);
  auto Scale =
      std::bit_cast<double>((Field - bias() - FractionBits + Binary64.bias())
                            << Binary64.FractionBits);
  return Sign * static_cast<double>(Significand) * Scale;
}

uint64_t FloatFormat::encode(double Number, Rounding Mode, bool Finite) const {
  auto Bits = std::bit_cast<uint64_t>(Number);
  if (this == &Binary64)
    return Bits;
  if (std::isnan(Number))
    return nan();
  bool Negative = std::signbit(Number);
  if (std::isinf(Number))
    return (Negative ? signBit() : 0) | (largest() + !Finite);
  uint64_t Magnitude = Bits & Binary64.nan();
  int64_t Field = std::max<int64_t>(Magnitude >> Binary64.FractionBits, 1);
  return encode(Negative, Magnitude - ((Field - 1) << Binary64.FractionBits),
                Field - Binary64.bias() - Binary64.FractionBits, Mode, Finite);
}

uint64_t FloatFormat::encode(bool Negative, uint64_t Significand, int Exponent,
                             Rounding Mode, bool Finite) const {
  uint64_t Sign = Negative ? signBit() : 0;
  if (!Significand)
    return Sign;
  int Lowest = 1 - bias();
  int Binade = std::max(Exponent + 63 - std::countl_zero(Significand), Lowest);
  int Dropped = Binade - FractionBits - Exponent;

  // Rest is what is dropped, as a fraction of 2^64.
  uint64_t Kept = 0, Rest = 0;
  if (Dropped <= 0) {
    Kept = Significand << -Dropped;
  } else if (Dropped < 64) {
    Kept = Significand >> Dropped;
    Rest = Significand << (64 - Dropped);
  } else {
    Rest = Dropped == 64 ? Significand : 1;
  }

  constexpr uint64_t Half = 1ULL << 63;
  bool Truncates = Mode == Rounding::Zero ||
                   Mode == (Negative ? Rounding::Up : Rounding::Down);
  if (Mode == Rounding::Nearest)
    Kept += Rest > Half || (Rest == Half && (Kept & 1));
  else if (Mode == Rounding::NearestAway)
    Kept += Rest >= Half;
  else
    Kept += Rest && !Truncates;

  // The leading bit, and any carry out of it, add to the exponent's field.
  uint64_t Magnitude = (uint64_t(Binade - Lowest) << FractionBits) + Kept;
  return Sign | std::min(Magnitude, largest() + !(Finite || Truncates));
}

} // namespace offload::executor
