// Integer arithmetic, with and without the carry flag.

#include "test/executor/instructions/Instructions.h"

using namespace llvm;

namespace offload::executor {
namespace {

enum ProductPart : uint8_t { LowHalf, HighHalf, BothHalves };

} // namespace

static Type integerType(Decoder &D, bool MayBePacked = false) {
  Type Of = D.type();
  bool Fits = (Of.Kind == Type::Signed || Of.Kind == Type::Unsigned) &&
              Of.Bits >= 16 && Of.Bits <= 64 && (MayBePacked || Of.Count == 1);
  return D.require(Fits) ? Of : U32;
}

static __int128 exactly(Type Of, uint64_t Raw) {
  uint64_t Bits = Of.extend(Raw);
  return Of.isSigned() ? __int128(static_cast<int64_t>(Bits)) : __int128(Bits);
}

static void add(Decoder &D, Value Out, Value A, Value B) {
  D.compute(
      Spread::Upward, Out, [](uint64_t A, uint64_t B) { return A + B; }, A, B);
}

static void addSaturating(Decoder &D, Value Out, Value A, Value B, int Sign) {
  D.compute(
      Spread::All, Out,
      [Sign](int32_t A, int32_t B) {
        return std::clamp<int64_t>(A + int64_t(Sign) * B, INT32_MIN, INT32_MAX);
      },
      A, B);
}

/// The hardware subtracts by adding the complement, so a borrow clears the
/// flag. That shows only in a chain that mixes sub.cc with addc.
static void addWithCarry(Decoder &D, Type Of, Value Out, Value A, Value B) {
  bool Subtracts = D.opcode().starts_with("sub");
  bool Reads = D.opcode().ends_with("c"), Writes = D.take("cc");
  D.emit(
      Out, {A, B},
      [=](Warp &Running, const Step &Own, LaneMask Active) {
        forLanes(Active, [&](unsigned Lane) {
          uint64_t Second = Running.read(Own.In[1])[Lane];
          unsigned __int128 Sum = Running.read(Own.In[0])[Lane] & Of.mask();
          Sum += (Subtracts ? ~Second : Second) & Of.mask();
          Sum += Reads ? hasLane(Running.Carry, Lane) : Subtracts;
          Running.write(Own.Out[0])[Lane] = Sum;
          if (Writes)
            Running.Carry = (Running.Carry & ~(1U << Lane)) |
                            static_cast<LaneMask>(Sum >> Of.Bits) << Lane;
        });
      },
      Spread::All);
}

static bool usesCarry(const Decoder &D) {
  return D.opcode().ends_with("c") ||
         is_contained(D.statement().Modifiers, "cc");
}

static void decodeIntegerSum(Decoder &D) {
  Type Of = integerType(D, /*MayBePacked=*/true);
  Value Out = D.result(0, Of), A = D.source(1, Of), B = D.source(2, Of);
  bool Subtracts = D.opcode() == "sub";
  if (usesCarry(D))
    return addWithCarry(D, Of, Out, A, B);
  if (Of == S32 && D.take("sat"))
    return addSaturating(D, Out, A, B, Subtracts ? -1 : 1);
  D.forElements(Of, Out, {A, B}, [&](Value Out, ArrayRef<Value> In) {
    if (!Subtracts)
      return add(D, Out, In[0], In[1]);
    D.compute(
        Spread::Upward, Out, [](uint64_t A, uint64_t B) { return A - B; },
        In[0], In[1]);
  });
}

static void multiply(Decoder &D, Type Of, ProductPart Part, Value Out, Value A,
                     Value B) {
  if (D.opcode().ends_with("24")) {
    D.compute(
        Spread::All, Out,
        [Short = Type{Of.Kind, 24},
         Shift = Part == HighHalf ? 16 : 0](uint64_t A, uint64_t B) {
          return Short.extend(A) * Short.extend(B) >> Shift;
        },
        A, B);
  } else if (Part == LowHalf) {
    D.compute(
        Spread::Upward, Out, [](uint64_t A, uint64_t B) { return A * B; }, A,
        B);
  } else if (Of.Bits < 64) {
    D.compute(
        Spread::All, Out,
        [Of, Shift = Part == HighHalf ? Of.Bits : 0](uint64_t A, uint64_t B) {
          return Of.extend(A) * Of.extend(B) >> Shift;
        },
        A, B);
  } else {
    D.compute(
        Spread::All, Out,
        [Of](uint64_t A, uint64_t B) {
          return static_cast<unsigned __int128>(exactly(Of, A)) *
                     exactly(Of, B) >>
                 64;
        },
        A, B);
  }
}

static void decodeProduct(Decoder &D) {
  Type Of = integerType(D);
  auto Part = static_cast<ProductPart>(D.expectOneOf({"lo", "hi", "wide"}));
  Type Result = Part == BothHalves ? Of.widened() : Of;
  Value Out = D.result(0, Result), A = D.source(1, Of), B = D.source(2, Of);
  if (D.opcode().starts_with("mul"))
    return multiply(D, Of, Part, Out, A, B);
  Value Partial = D.temporary(Out.Bits), C = D.source(3, Result);
  multiply(D, Of, Part, Partial, A, B);
  if (usesCarry(D))
    addWithCarry(D, Of, Out, Partial, C);
  else if (Of == S32 && Part == HighHalf && D.take("sat"))
    addSaturating(D, Out, Partial, C, 1);
  else
    add(D, Out, Partial, C);
}

/// PTX leaves a division by zero unspecified. ptxas's code gives all ones.
static void decodeQuotient(Decoder &D) {
  Type Of = integerType(D);
  D.compute(
      Spread::All, D.result(0, Of),
      [Of, Remainder = D.opcode() == "rem"](uint64_t A,
                                            uint64_t B) -> uint64_t {
        A = Of.extend(A);
        B = Of.extend(B);
        if (!B)
          return ~0ULL;
        if (!Of.isSigned())
          return Remainder ? A % B : A / B;
        int64_t Dividend = A, Divisor = B;
        if (Divisor == -1)
          return Remainder ? 0 : -A;
        return Remainder ? Dividend % Divisor : Dividend / Divisor;
      },
      D.source(1, Of), D.source(2, Of));
}

static void decodeIntegerSign(Decoder &D) {
  Type Of = integerType(D);
  bool Negates = D.opcode() == "neg";
  D.compute(
      Negates ? Spread::Upward : Spread::All, D.result(0, Of),
      [=](uint64_t A) { return Negates || (A >> (Of.Bits - 1) & 1) ? -A : A; },
      D.source(1, Of));
}

static void decodeIntegerExtreme(Decoder &D) {
  Type Of = integerType(D, /*MayBePacked=*/true);
  bool Relu = Of.isSigned() && D.take("relu");
  auto Choose = [&](Value Out, Value A, Value B, bool Larger) {
    return D.compute(
        Spread::All, Out,
        [=](uint64_t A, uint64_t B) {
          return (Of.rank(A) < Of.rank(B)) == Larger ? B : A;
        },
        A, B);
  };
  D.forElements(Of, D.result(0, Of), {D.source(1, Of), D.source(2, Of)},
                [&](Value Out, ArrayRef<Value> In) {
                  Choose(Out, In[0], In[1], D.opcode() == "max");
                  if (Relu)
                    Choose(Out, Out, D.constant(0), /*Larger=*/true);
                });
}

static void decodeSad(Decoder &D) {
  Type Of = integerType(D);
  D.compute(
      Spread::All, D.result(0, Of),
      [Of](uint64_t A, uint64_t B, uint64_t C) {
        return C + (Of.rank(A) < Of.rank(B) ? B - A : A - B);
      },
      D.source(1, Of), D.source(2, Of), D.source(3, Of));
}

static void decodeDot(Decoder &D) {
  unsigned Count = D.opcode() == "dp4a" ? 4 : 2;
  unsigned Skipped = Count == 2 ? 16 * D.expectOneOf({"lo", "hi"}) : 0;
  Type First{integerType(D).Kind, static_cast<uint8_t>(32 / Count)};
  Type Second{integerType(D).Kind, 8};
  D.compute(
      Spread::All, D.result(0, U32),
      [=](uint64_t A, uint64_t B, uint64_t Sum) {
        B >>= Skipped;
        for (unsigned Left = Count; Left; --Left, A >>= First.Bits, B >>= 8)
          Sum += First.extend(A) * Second.extend(B);
        return Sum;
      },
      D.source(1, U32), D.source(2, U32), D.source(3, U32));
}

ArrayRef<Opcode> integerOpcodes() {
  static constexpr Opcode All[] = {
      {"add", decodeIntegerSum},     {"addc", decodeIntegerSum},
      {"sub", decodeIntegerSum},     {"subc", decodeIntegerSum},
      {"mul", decodeProduct},        {"mad", decodeProduct},
      {"madc", decodeProduct},       {"mul24", decodeProduct},
      {"mad24", decodeProduct},      {"div", decodeQuotient},
      {"rem", decodeQuotient},       {"abs", decodeIntegerSign},
      {"neg", decodeIntegerSign},    {"min", decodeIntegerExtreme},
      {"max", decodeIntegerExtreme}, {"sad", decodeSad},
      {"dp4a", decodeDot},           {"dp2a", decodeDot}};
  return All;
}

} // namespace offload::executor
