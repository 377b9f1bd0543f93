// The video instructions, which work on a word, its halves or its bytes.

#include "test/executor/instructions/Instructions.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload::executor {
namespace {

enum Primary : uint8_t { Add, Sub, AbsDiff, Min, Max, Average, Shl, Shr, Set };

/// Bits of a register, and how they extend.
struct Part {
  Type Of;
  unsigned Shift = 0;

  int64_t read(uint64_t Bits) const { return Of.extend(Bits >> Shift); }
  uint64_t merge(uint64_t Bits, uint64_t Into) const {
    return (Into & ~(Of.mask() << Shift)) | (Bits & Of.mask()) << Shift;
  }
};

struct Operation {
  Primary Kind;
  /// For Set, a bit each for less, equal and greater.
  unsigned Outcomes = 0;
  bool Wraps = false, Saturates = false;
  Type::KindType Result = Type::Unsigned, First, Second;

  __int128 apply(int64_t A, int64_t B) const {
    unsigned Count = Wraps ? B % 32 : std::min<int64_t>(B, 32);
    switch (Kind) {
    case Add:
      return A + B;
    case Sub:
      return A - B;
    case AbsDiff:
      return std::abs(A - B);
    case Min:
      return std::min(A, B);
    case Max:
      return std::max(A, B);
    case Average:
      return (A + B + (A + B >= 0)) >> 1;
    case Shl:
      return __int128(A) << Count;
    case Shr:
      return A >> Count;
    case Set:
      return Outcomes >> ((A >= B) + (A > B)) & 1;
    }
    llvm_unreachable("every kind is handled");
  }
};

} // namespace

static Operation takeOperation(Decoder &D) {
  static constexpr StringLiteral Names[] = {"vadd", "vsub", "vabsdiff",
                                            "vmin", "vmax", "vavrg",
                                            "vshl", "vshr", "vset"};
  Operation Op{
      static_cast<Primary>(find(Names, D.opcode().rtrim("24")) - Names)};
  auto TakeKind = [&] {
    return D.expectOneOf({"u32", "s32"}) ? Type::Signed : Type::Unsigned;
  };
  if (Op.Kind == Set)
    Op.Outcomes = 1 + D.expectOneOf({"lt", "eq", "le", "gt", "ne", "ge"});
  else
    Op.Result = TakeKind();
  Op.First = TakeKind();
  Op.Second = TakeKind();
  Op.Wraps =
      (Op.Kind == Shl || Op.Kind == Shr) && D.expectOneOf({"clamp", "wrap"});
  Op.Saturates = D.take("sat");
  return Op;
}

/// An operand, whose suffix is the caller's concern.
static Value word(Decoder &D, unsigned Index) {
  const Operand &Named = D.operand(Index);
  D.require(!Named.Negated);
  return Named.Form == Operand::Register ? D.registerValue(Named, U32)
                                         : D.source(Named, U32);
}

static Part selectedPart(Decoder &D, unsigned Index, Type::KindType Kind) {
  StringRef Suffix = D.operand(Index).Suffix;
  if (Suffix.empty() ||
      !D.require(is_contained({"b0", "b1", "b2", "b3", "h0", "h1"}, Suffix)))
    return {{Kind, 32}};
  uint8_t Bits = Suffix[0] == 'b' ? 8 : 16;
  return {{Kind, Bits}, Bits * hexDigitValue(Suffix[1])};
}

static void decodeScalar(Decoder &D) {
  Operation Op = takeOperation(D);
  std::optional<unsigned> Secondary = D.takeOneOf({"add", "min", "max"});
  Part Out = selectedPart(D, 0, Op.Result),
       First = selectedPart(D, 1, Op.First),
       Second = selectedPart(D, 2, Op.Second);
  D.compute(
      Spread::All, word(D, 0),
      [=](uint64_t A, uint64_t B, uint64_t C) -> uint64_t {
        __int128 Result = Op.apply(First.read(A), Second.read(B));
        if (Op.Saturates)
          Result = Out.Of.clamp(Result);
        if (!Secondary)
          return Out.merge(Result, C);
        __int128 Third = Out.read(C);
        return *Secondary == 0   ? Result + Third
               : *Secondary == 1 ? std::min(Result, Third)
                                 : std::max(Result, Third);
      },
      word(D, 1), word(D, 2),
      Secondary || Out.Of.Bits < 32 ? D.source(3, U32) : D.constant(0));
}

/// The digits of a suffix such as .b3210, from the last to the first.
static SmallVector<unsigned> digitsOf(Decoder &D, unsigned Index,
                                      unsigned Count, unsigned FirstDefault) {
  StringRef Suffix = D.operand(Index).Suffix;
  SmallVector<unsigned> Digits;
  if (Suffix.empty()) {
    for (unsigned Each = 0; Each < Count; ++Each)
      Digits.push_back(FirstDefault + Each);
    return Digits;
  }
  D.require(Suffix.consume_front(Count == 4 ? "b" : "h"));
  for (char Digit : reverse(Suffix))
    if (D.require(hexDigitValue(Digit) < (Index ? 2 * Count : Count)))
      Digits.push_back(hexDigitValue(Digit));
  if (Index && !D.require(Digits.size() == Count))
    Digits.resize(Count);
  return Digits;
}

static void decodeSimd(Decoder &D) {
  unsigned Count = hexDigitValue(D.opcode().back());
  auto Bits = static_cast<uint8_t>(32 / Count);
  Operation Op = takeOperation(D);
  SmallVector<unsigned> First = digitsOf(D, 1, Count, 0),
                        Second = digitsOf(D, 2, Count, Count);
  SmallVector<std::array<Part, 3>> Elements;
  for (unsigned Each : digitsOf(D, 0, Count, 0))
    Elements.push_back({Part{{Op.Result, Bits}, Each * Bits},
                        Part{{Op.First, Bits}, First[Each] * Bits},
                        Part{{Op.Second, Bits}, Second[Each] * Bits}});
  D.compute(
      Spread::All, word(D, 0),
      [Op, Sums = D.take("add"), Elements = D.keep(ArrayRef(Elements))](
          uint32_t A, uint32_t B, uint64_t C) {
        uint64_t Both = Make_64(B, A);
        for (const auto &[Out, Left, Right] : Elements) {
          __int128 Result = Op.apply(Left.read(Both), Right.read(Both));
          if (Op.Saturates)
            Result = Out.Of.clamp(Result);
          C = Sums ? static_cast<uint64_t>(C + Result) : Out.merge(Result, C);
        }
        return C;
      },
      word(D, 1), word(D, 2), D.source(3, U32));
}

ArrayRef<Opcode> videoOpcodes() {
  static constexpr Opcode All[] = {
      {"vadd", decodeScalar},     {"vsub", decodeScalar},
      {"vabsdiff", decodeScalar}, {"vmin", decodeScalar},
      {"vmax", decodeScalar},     {"vshl", decodeScalar},
      {"vshr", decodeScalar},     {"vset", decodeScalar},
      {"vadd2", decodeSimd},      {"vadd4", decodeSimd},
      {"vsub2", decodeSimd},      {"vsub4", decodeSimd},
      {"vabsdiff2", decodeSimd},  {"vabsdiff4", decodeSimd},
      {"vmin2", decodeSimd},      {"vmin4", decodeSimd},
      {"vmax2", decodeSimd},      {"vmax4", decodeSimd},
      {"vavrg2", decodeSimd},     {"vavrg4", decodeSimd},
      {"vset2", decodeSimd},      {"vset4", decodeSimd}};
  return All;
}

} // namespace offload::executor
