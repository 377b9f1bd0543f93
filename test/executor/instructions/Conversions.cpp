// cvt, between all the integer and floating-point types.

#include "test/executor/instructions/Reals.h"

using namespace llvm;

namespace offload::executor {

static void convertInteger(Decoder &D, Type To, Type From, Value Out, Value A) {
  if (D.take("sat"))
    D.compute(
        Spread::All, Out,
        [=](uint64_t A) {
          A = From.extend(A);
          return To.clamp(From.isSigned() ? __int128(static_cast<int64_t>(A))
                                          : __int128(A));
        },
        A);
  else
    D.compute(
        Spread::Bitwise, Out,
        [=](uint64_t A) { return To.extend(From.extend(A)); }, A);
}

static void convertToFloat(Decoder &D, Type To, Type From, Value Out, Value A) {
  std::optional<Rounding> Mode = D.takeRounding();
  D.require(Mode.has_value());
  // No integer is subnormal.
  D.take("ftz");
  if (To == F32 && From.Bits <= 32 && Mode == Rounding::Nearest) {
    D.compute(
        Spread::All, Out,
        [From](uint64_t A) {
          return std::bit_cast<uint32_t>(
              static_cast<float>(static_cast<int64_t>(From.extend(A))));
        },
        A);
    return;
  }
  D.compute(
      Spread::All, Out,
      [=](uint64_t A) {
        A = From.extend(A);
        bool Negative = From.isSigned() && A >> 63;
        return To.Format->encode(Negative, Negative ? -A : A, 0, *Mode);
      },
      A);
}

static double roundToIntegral(double Number, Rounding Mode) {
  return Mode == Rounding::Zero   ? std::trunc(Number)
         : Mode == Rounding::Down ? std::floor(Number)
         : Mode == Rounding::Up   ? std::ceil(Number)
                                  : std::nearbyint(Number);
}

static void convertToInteger(Decoder &D, Type To, Type From, Value Out,
                             Value A) {
  std::optional<Rounding> Mode = D.takeRounding(/*Integral=*/true);
  D.require(Mode.has_value());
  // It saturates anyway.
  D.take("sat");
  uint64_t ForNaN =
      From == F64 || To.Bits == 64 ? To.extend(1ULL << (To.Bits - 1)) : 0;
  D.compute(
      Spread::All, Out,
      [=, Real = AnyReal{From.Format, D.take("ftz") && From == F32}](
          uint64_t A) -> uint64_t {
        double Number = roundToIntegral(Real.read(A), *Mode);
        if (std::isnan(Number))
          return ForNaN;
        if (std::abs(Number) < 0x1p62)
          return To.clamp(static_cast<int64_t>(Number));
        return To.clamp(
            static_cast<__int128>(std::clamp(Number, -0x1p64, 0x1p64)));
      },
      A);
}

/// The elements of the source, with the lowest first.
static Values sourceElements(Decoder &D, Type From, unsigned Count) {
  if (Count == 2 && From.Count == 1)
    return {D.source(2, From), D.source(1, From)};
  Value All = D.source(1, From);
  if (!D.require(Count == From.Count) || Count == 1)
    return {All};
  return {D.field(All, 0, From.Bits), D.field(All, From.Bits, From.Bits)};
}

template <class Formula>
static void convertElements(Decoder &D, Type To, Type From, Formula Convert) {
  Value Out = D.result(0, To);
  Values Elements = sourceElements(D, From, To.Count);
  for (Value &Each : Elements)
    Each = D.compute(Spread::All, To.Count == 1 ? Out : D.temporary(To.Bits),
                     Convert, Each);
  if (To.Count > 1)
    D.pack(Out, Elements, To.Bits);
}

static void convertFloat(Decoder &D, Type To, Type From) {
  std::optional<Rounding> Integral = D.takeRounding(/*Integral=*/true);
  Rounding Mode = D.take("rna") ? Rounding::NearestAway
                                : D.takeRounding().value_or(Rounding::Nearest);
  bool Flushes = D.take("ftz"), Finite = D.take("satfinite");
  std::optional<unsigned> Clamp = D.takeOneOf({"sat", "relu"});
  D.require(To.Bits > 8 || Finite);
  AnyReal In{From.Format, Flushes && From == F32};
  AnyReal Out{To.Format, Flushes && To == F32};
  // A NaN keeps its payload between these, as in the toolkit's host code.
  bool KeepsPayload =
      To == F32 && (From == F64 || From.Format == &BFloat16) && !Clamp;
  convertElements(D, To, From, [=](uint64_t A) -> uint64_t {
    double Number = In.read(A);
    if (KeepsPayload && std::isnan(Number))
      return From == F64 ? std::bit_cast<uint32_t>(static_cast<float>(Number))
                         : A << 16;
    if (Integral)
      Number = roundToIntegral(Number, *Integral);
    if (Clamp)
      Number = *Clamp ? rectify(Number) : saturate(Number);
    uint64_t Bits = Out.flush(To.Format->encode(Number, Mode, Finite));
    return To.Format == &TensorFloat32 ? Bits << TensorFloatPadding : Bits;
  });
}

/// ue8m0 is a power of two with no sign, no zero and no infinity.
static void convertScale(Decoder &D) {
  constexpr Type Scales{Type::Unsigned, 8, 2};
  constexpr int Bias = 127, NaN = 255;
  bool ToScales = D.statement().Modifiers.back() != "ue8m0x2";
  Type Other = D.type();
  std::optional<Rounding> Mode = D.takeRounding();
  D.require(Other.isFloat());
  if (!ToScales)
    return convertElements(D, Other, Scales, [Other](uint8_t A) {
      return A == NaN ? Other.Format->nan()
                      : Other.Format->encode(std::ldexp(1, A - Bias));
    });
  D.require(Mode == Rounding::Zero || Mode == Rounding::Up);
  convertElements(
      D, Scales, Other, [=, Highest = NaN - D.take("satfinite")](uint64_t A) {
        double Number = std::abs(Other.Format->decode(A));
        if (std::isnan(Number))
          return NaN;
        Number = std::clamp(Number, 0x1p-127, 0x1p128);
        int Power = std::ilogb(Number);
        Power += Mode == Rounding::Up && Number > std::ldexp(1, Power);
        return std::min(Power + Bias, Highest);
      });
}

static void convertAndPack(Decoder &D) {
  Type To = D.type();
  D.require(D.take("sat") && D.take("s32") && To.Bits <= 16);
  D.compute(
      Spread::All, D.result(0, U32),
      [To](int32_t A, int32_t B, uint64_t C) -> uint64_t {
        return (C << To.Bits | (To.clamp(A) & To.mask())) << To.Bits |
               (To.clamp(B) & To.mask());
      },
      D.source(1, S32), D.source(2, S32),
      D.take("b32") ? D.source(3, U32) : D.constant(0));
}

static void decodeCvt(Decoder &D) {
  if (D.take("pack"))
    return convertAndPack(D);
  if (D.take("ue8m0x2"))
    return convertScale(D);
  Type To = D.type(), From = D.type();
  if (To.isFloat() && From.isFloat())
    return convertFloat(D, To, From);
  if (!D.require(To.Count == 1 && From.Count == 1 && To.Bits <= 64 &&
                 From.Bits <= 64))
    return;
  (To.isFloat() ? convertToFloat
   : From.isFloat()
       ? convertToInteger
       : convertInteger)(D, To, From, D.result(0, To), D.source(1, From));
}

ArrayRef<Opcode> conversionOpcodes() {
  static constexpr Opcode All[] = {{"cvt", decodeCvt}};
  return All;
}

} // namespace offload::executor
