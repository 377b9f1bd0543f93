// Logic, shifts, and the instructions that count, move and find bits.

#include "test/executor/instructions/Instructions.h"

using namespace llvm;

namespace offload::executor {

static Type bitsType(Decoder &D) {
  Type Of = D.type();
  return D.require(!Of.isFloat() && Of.Bits <= 64 && Of.Count == 1) ? Of : U32;
}

static uint64_t lowBits(unsigned Count) {
  return maskTrailingOnes<uint64_t>(std::min(Count, 64U));
}

template <class Operator> static void decodeLogic(Decoder &D) {
  Type Of = bitsType(D);
  D.compute(Spread::Bitwise, D.result(0, Of), Operator(), D.source(1, Of),
            D.source(2, Of));
}

static void decodeNot(Decoder &D) {
  Type Of = bitsType(D);
  D.compute(Spread::Bitwise, D.result(0, Of), std::bit_xor<uint64_t>(),
            D.source(1, Of), D.constant(~0ULL));
}

static void decodeCnot(Decoder &D) {
  Type Of = bitsType(D);
  D.compute(
      Spread::All, D.result(0, Of),
      [Of](uint64_t A) { return !(A & Of.mask()); }, D.source(1, Of));
}

static void decodeLop3(Decoder &D) {
  D.require(D.take("b32"));
  D.compute(
      Spread::Bitwise, D.result(0, U32),
      [Table = D.integer(4)](uint64_t A, uint64_t B, uint64_t C) {
        uint64_t Result = 0;
        for (unsigned Row = 0; Row < 8; ++Row)
          if (Table >> Row & 1)
            Result |=
                (Row & 4 ? A : ~A) & (Row & 2 ? B : ~B) & (Row & 1 ? C : ~C);
        return Result;
      },
      D.source(1, U32), D.source(2, U32), D.source(3, U32));
}

static void decodeShift(Decoder &D) {
  Type Of = bitsType(D);
  auto Emit = [&](auto Shift) {
    D.compute(Spread::Bitwise, D.result(0, Of), Shift, D.source(1, Of),
              D.source(2, U32));
  };
  if (D.opcode() == "shl")
    Emit([](uint64_t A, uint32_t By) { return By < 64 ? A << By : 0; });
  else if (Of.isSigned())
    Emit([Of](uint64_t A, uint32_t By) {
      return static_cast<int64_t>(Of.extend(A)) >> std::min(By, 63U);
    });
  else
    Emit([Mask = Of.mask()](uint64_t A, uint32_t By) {
      return By < 64 ? (A & Mask) >> By : 0;
    });
}

/// A number of bits, under .clamp or .wrap.
static auto takeLimit(Decoder &D) {
  return [Wraps = D.expectOneOf({"clamp", "wrap"})](uint32_t Count) {
    return Wraps ? Count % 32 : std::min(Count, 32U);
  };
}

static void decodeFunnelShift(Decoder &D) {
  D.require(D.take("b32"));
  D.compute(
      Spread::Bitwise, D.result(0, U32),
      [Right = D.expectOneOf({"l", "r"}),
       Limit = takeLimit(D)](uint32_t Low, uint32_t High, uint32_t By) {
        return Make_64(High, Low) >> (Right ? Limit(By) : 32 - Limit(By));
      },
      D.source(1, U32), D.source(2, U32), D.source(3, U32));
}

static void decodeSzext(Decoder &D) {
  D.compute(
      Spread::Bitwise, D.result(0, U32),
      [Kind = bitsType(D).Kind, Limit = takeLimit(D)](uint64_t A,
                                                      uint32_t Count) {
        auto Bits = static_cast<uint8_t>(Limit(Count));
        return Bits ? Type{Kind, Bits}.extend(A) : 0;
      },
      D.source(1, U32), D.source(2, U32));
}

static void decodeBmsk(Decoder &D) {
  D.require(D.take("b32"));
  D.compute(
      Spread::All, D.result(0, U32),
      [Limit = takeLimit(D)](uint32_t Start, uint32_t Count) {
        return lowBits(Limit(Count)) << Limit(Start);
      },
      D.source(1, U32), D.source(2, U32));
}

static void decodeBfe(Decoder &D) {
  Type Of = bitsType(D);
  D.compute(
      Spread::Bitwise, D.result(0, Of),
      [Of](uint64_t A, uint8_t Start, uint8_t Count) -> uint64_t {
        A = Of.extend(A);
        if (Of.isSigned())
          A = static_cast<int64_t>(A) >> std::min<unsigned>(Start, 63);
        else
          A = Start < 64 ? A >> Start : 0;
        return Count ? Type{Of.Kind, std::min<uint8_t>(Count, 64)}.extend(A)
                     : 0;
      },
      D.source(1, Of), D.source(2, U32), D.source(3, U32));
}

static void decodeBfi(Decoder &D) {
  Type Of = bitsType(D);
  D.compute(
      Spread::Bitwise, D.result(0, Of),
      [](uint64_t Field, uint64_t Into, uint8_t Start, uint8_t Count) {
        if (Start >= 64)
          return Into;
        uint64_t Mask = lowBits(Count) << Start;
        return (Into & ~Mask) | (Field << Start & Mask);
      },
      D.source(1, Of), D.source(2, Of), D.source(3, U32), D.source(4, U32));
}

static void decodePrmt(Decoder &D) {
  // For each mode, the selectors that the two low bits of the control stand
  // for.
  static constexpr uint16_t Modes[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  D.require(D.take("b32"));
  D.compute(
      Spread::Bitwise, D.result(0, U32),
      [Mode = D.takeOneOf({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"})](
          uint32_t Low, uint32_t High, uint32_t Control) {
        if (Mode)
          Control = Modes[*Mode][Control % 4];
        uint32_t Result = 0;
        for (unsigned Shift = 0; Shift < 32; Shift += 8, Control >>= 4) {
          uint32_t Byte = Make_64(High, Low) >> (Control % 8 * 8) & 0xFF;
          Result |= (Control & 8 ? (Byte >> 7) * 0xFF : Byte) << Shift;
        }
        return Result;
      },
      D.source(1, U32), D.source(2, U32), D.source(3, U32));
}

static void decodeCount(Decoder &D) {
  Type Of = bitsType(D);
  D.compute(
      Spread::All, D.result(0, U32),
      [Of, Ones = D.opcode() == "popc"](uint64_t A) {
        A &= Of.mask();
        return Ones ? popcount(A) : Of.Bits - bit_width(A);
      },
      D.source(1, Of));
}

static void decodeBfind(Decoder &D) {
  Type Of = bitsType(D);
  D.compute(
      Spread::All, D.result(0, U32),
      [Of, AsShift = D.take("shiftamt")](uint64_t A) {
        A = Of.extend(A);
        int Width = bit_width(Of.isSigned() && A >> 63 ? ~A : A);
        return Width && AsShift ? Of.Bits - Width : Width - 1;
      },
      D.source(1, Of));
}

static void decodeBrev(Decoder &D) {
  Type Of = bitsType(D);
  D.compute(
      Spread::Bitwise, D.result(0, Of),
      [Of](uint64_t A) { return reverseBits(A) >> (64 - Of.Bits); },
      D.source(1, Of));
}

static void decodeFns(Decoder &D) {
  D.require(D.take("b32"));
  D.compute(
      Spread::All, D.result(0, U32),
      [](uint32_t Mask, uint32_t Position, int32_t Offset) {
        if (!Offset)
          return Position < 32 && hasLane(Mask, Position) ? Position : ~0U;
        for (int Way = Offset > 0 ? 1 : -1; Position < 32; Position += Way) {
          Offset -= hasLane(Mask, Position) ? Way : 0;
          if (!Offset)
            return Position;
        }
        return ~0U;
      },
      D.source(1, U32), D.source(2, U32), D.source(3, S32));
}

ArrayRef<Opcode> bitOpcodes() {
  static constexpr Opcode All[] = {{"and", decodeLogic<std::bit_and<uint64_t>>},
                                   {"or", decodeLogic<std::bit_or<uint64_t>>},
                                   {"xor", decodeLogic<std::bit_xor<uint64_t>>},
                                   {"not", decodeNot},
                                   {"cnot", decodeCnot},
                                   {"lop3", decodeLop3},
                                   {"shl", decodeShift},
                                   {"shr", decodeShift},
                                   {"shf", decodeFunnelShift},
                                   {"szext", decodeSzext},
                                   {"bmsk", decodeBmsk},
                                   {"bfe", decodeBfe},
                                   {"bfi", decodeBfi},
                                   {"prmt", decodePrmt},
                                   {"popc", decodeCount},
                                   {"clz", decodeCount},
                                   {"bfind", decodeBfind},
                                   {"brev", decodeBrev},
                                   {"fns", decodeFns}};
  return All;
}

} // namespace offload::executor
