// Comparisons, and the instructions that select by their results.

#include "test/executor/instructions/Reals.h"

using namespace llvm;

namespace offload::executor {
namespace {

/// A comparison is the set of outcomes for which it is true.
enum Outcome : uint8_t { Less = 1, Equal = 2, Greater = 4, Unordered = 8 };

} // namespace

static unsigned takeComparison(Decoder &D) {
  if (std::optional<unsigned> Index = D.takeOneOf({"lo", "ls", "hi", "hs"}))
    return (*Index < 2 ? Less : Greater) | (*Index % 2 ? Equal : 0);
  return 1 + D.expectOneOf({"lt", "eq", "le", "gt", "ne", "ge", "num", "nan",
                            "ltu", "equ", "leu", "gtu", "neu", "geu"});
}

static void compare(Decoder &D, Type Of, bool Flushes, unsigned Outcomes,
                    Value Out, Value A, Value B) {
  if (!Of.isFloat()) {
    D.compute(
        Spread::All, Out,
        [Of, Outcomes](uint64_t A, uint64_t B) {
          A = Of.rank(A);
          B = Of.rank(B);
          return Outcomes >> ((A >= B) + (A > B));
        },
        A, B);
    return;
  }
  withReal(Of, Flushes, [&](auto Real) {
    D.compute(
        Spread::All, Out,
        [Real, Outcomes](uint64_t First, uint64_t Second) {
          auto A = Real.read(First), B = Real.read(Second);
          return Outcomes >> ((A >= B) + (A > B) + 3 * std::isunordered(A, B));
        },
        A, B);
  });
}

/// Sets each of \p Outs: by one element of a packed type, or else by the
/// comparison and then by its opposite.
static void decodeTests(Decoder &D, Type Of, ArrayRef<Value> Outs) {
  unsigned Outcomes = takeComparison(D);
  bool Flushes = D.take("ftz");
  std::optional<unsigned> Join = D.takeOneOf({"and", "or", "xor"});
  Value A = D.source(1, Of), B = D.source(2, Of);
  // The first result may overwrite it.
  Value C = Join ? D.copy(D.temporary(1), D.source(3, Pred)) : Value();
  for (auto [Index, Out] : enumerate(Outs)) {
    if (Out.Slot == Value::SinkSlot)
      continue;
    if (Of.Count == 1)
      compare(D, Of, Flushes, Index ? ~Outcomes : Outcomes, Out, A, B);
    else
      compare(D, Of, Flushes, Outcomes, Out,
              D.field(A, Index * Of.Bits, Of.Bits),
              D.field(B, Index * Of.Bits, Of.Bits));
    if (Join)
      D.compute(
          Spread::Bitwise, Out,
          [Join = *Join](uint64_t A, uint64_t B) {
            return Join == 0 ? A & B : Join == 1 ? A | B : A ^ B;
          },
          Out, C);
  }
}

static void decodeSetp(Decoder &D) {
  auto [First, Second] = D.resultPair(0, Pred, Pred);
  decodeTests(D, D.type(), {First, Second});
}

static Value select(Decoder &D, Value Out, Value A, Value B, Value Predicate) {
  return D.compute(
      Spread::Bitwise, Out,
      [](uint64_t A, uint64_t B, uint64_t True) {
        return B ^ ((A ^ B) & -(True & 1));
      },
      A, B, Predicate);
}

static void decodeSet(Decoder &D) {
  Type Result = D.type(), Of = D.type();
  Values Tests;
  for (unsigned Index = 0; Index < Of.Count; ++Index)
    Tests.push_back(D.temporary(1));
  decodeTests(D, Of, Tests);
  Value True = D.constant(Result.isFloat() ? Result.Format->encode(1) : ~0ULL);
  unsigned Bits = Result.width() / Of.Count;
  for (Value &Each : Tests)
    Each = select(D, D.temporary(Bits), True, D.constant(0), Each);
  D.pack(D.result(0, Result), Tests, Bits);
}

static void decodeSelp(Decoder &D) {
  Type Of = D.type();
  select(D, D.result(0, Of), D.source(1, Of), D.source(2, Of),
         D.source(3, Pred));
}

static void decodeSlct(Decoder &D) {
  Type Of = D.type(), Chooser = D.type();
  Value Test = D.temporary(1);
  compare(D, Chooser, D.take("ftz"), Equal | Greater, Test,
          D.source(3, Chooser), D.constant(0));
  select(D, D.result(0, Of), D.source(1, Of), D.source(2, Of), Test);
}

static void decodeTestp(Decoder &D) {
  enum : uint8_t { Normal = 1, Subnormal = 2, Infinite = 4, NaN = 8 };
  constexpr unsigned Classes[] = {
      Normal | Subnormal, Infinite, Normal | Subnormal | Infinite, NaN, Normal,
      Subnormal};
  unsigned Wanted = Classes[D.expectOneOf(
      {"finite", "infinite", "number", "notanumber", "normal", "subnormal"})];
  Type Of = D.type();
  D.require(Of.isFloat());
  D.compute(
      Spread::All, D.result(0, Pred),
      [Format = Of.Format, Wanted](uint64_t A) {
        // PTX counts zero as normal.
        A &= Format->nan();
        unsigned Class = A > Format->largest() + 1 ? NaN
                         : A > Format->largest()   ? Infinite
                         : Format->flush(A) != A   ? Subnormal
                                                   : Normal;
        return (Class & Wanted) != 0;
      },
      D.source(1, Of));
}

ArrayRef<Opcode> comparisonOpcodes() {
  static constexpr Opcode All[] = {{"setp", decodeSetp},
                                   {"set", decodeSet},
                                   {"selp", decodeSelp},
                                   {"slct", decodeSlct},
                                   {"testp", decodeTestp}};
  return All;
}

} // namespace offload::executor
