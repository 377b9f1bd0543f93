// Floating-point arithmetic in every width. The host's own does the rounding.

#include "test/executor/instructions/Reals.h"

using namespace llvm;

namespace offload::executor {
namespace {

/// What most of the instructions have.
struct Form {
  explicit Form(Decoder &D) : Of(D.type()), Flushes(D.take("ftz")) {
    if (!D.require(Of.isFloat() && Of.Bits >= 16 &&
                   Of.Format != &TensorFloat32))
      Of = F32;
    Out = D.result(0, Of);
  }
  AnyReal real() const { return {Of.Format, Flushes}; }

  Type Of;
  bool Flushes;
  Value Out;
};

} // namespace

static Value negate(Decoder &D, Type Of, Value Out, Value In) {
  uint64_t Signs = Of.Format->signBit();
  if (Of.Count == 2)
    Signs |= Signs << Of.Bits;
  return D.compute(Spread::Bitwise, Out, std::bit_xor<uint64_t>(), In,
                   D.constant(Signs));
}

void keepFactors(Decoder &D) {
  ArrayRef<Operand> All = D.statement().Operands;
  const Product *Held = All.empty() ? nullptr : D.productIn(All[0]);
  if (!Held)
    return;
  auto [First, Second] = *D.factors(All[0]);
  auto [A, B] = D.opcode() == "mul"
                    ? std::pair(D.source(1, Held->Of), D.source(2, Held->Of))
                    : *D.factors(All[1]);
  if (D.opcode() == "neg")
    negate(D, Held->Of, First, A);
  else
    D.copy(First, A);
  D.copy(Second, B);
}

static void setRounding(Decoder &D, Rounding Mode) {
  D.emit({}, {}, [Mode](Warp &, const Step &, LaneMask) { roundOnHost(Mode); });
}

/// Decodes \p Formula(Real, operands...), with the statement's rounding mode
/// and clamping.
template <class Formula, class... Inputs>
static void calculate(Decoder &D, const Form &F, Formula, Inputs... In) {
  Rounding Mode = D.takeRounding().value_or(Rounding::Nearest);
  D.require(Mode == Rounding::Nearest || F.Of.Bits > 16);
  std::optional<unsigned> Clamp = D.takeOneOf({"sat", "relu"});
  if (Mode != Rounding::Nearest)
    setRounding(D, Mode);
  D.forElements(F.Of, F.Out, {In...}, [&](Value Out, ArrayRef<Value> Elements) {
    withReal(F.Of, F.Flushes, [&](auto Real) {
      std::array<Value, sizeof...(In)> Each;
      copy(Elements, Each.begin());
      std::apply(
          [&](auto... Operands) {
            D.compute(
                Spread::All, Out,
                [Real](auto... Bits) {
                  return Real.write(Formula()(Real, Real.read(Bits)...));
                },
                Operands...);
          },
          Each);
    });
    if (Clamp)
      D.compute(
          Spread::All, Out,
          [Real = F.real(), Limit = *Clamp ? rectify : saturate](uint64_t A) {
            return Real.write(Limit(Real.read(A)));
          },
          Out);
  });
  if (Mode != Rounding::Nearest)
    setRounding(D, Rounding::Nearest);
}

static void multiplyAdd(Decoder &D, const Form &F, Value A, Value B, Value C) {
  calculate(
      D, F, [](auto Real, auto A, auto B, auto C) { return Real.fma(A, B, C); },
      A, B, C);
}

/// In an instruction such as add.f32.f16, \p Narrow is the second type.
static Value widenedSource(Decoder &D, const Form &F, unsigned Index,
                           std::optional<Type> Narrow) {
  if (!Narrow || !D.require(F.Of == F32 && Narrow->isFloat()))
    return D.source(Index, F.Of);
  return D.compute(
      Spread::All, D.temporary(32),
      [From = Narrow->Format](uint64_t A) {
        return Binary32.encode(From->decode(A));
      },
      D.source(Index, *Narrow));
}

static void decodeSum(Decoder &D) {
  Form F(D);
  Value A = widenedSource(D, F, 1, D.takeType()), B = D.source(2, F.Of);
  bool Subtracts = D.opcode() == "sub";
  auto Signed = [&](Value Term) {
    return Subtracts ? negate(D, F.Of, D.temporary(F.Of.width()), Term) : Term;
  };
  if (auto Factors = D.factors(D.operand(1)))
    multiplyAdd(D, F, Factors->first, Factors->second, Signed(B));
  else if (auto Factors = D.factors(D.operand(2)))
    multiplyAdd(D, F, Signed(Factors->first), Factors->second, A);
  else if (Subtracts)
    calculate(D, F, [](auto, auto A, auto B) { return A - B; }, A, B);
  else
    calculate(D, F, [](auto, auto A, auto B) { return A + B; }, A, B);
}

static void decodeMul(Decoder &D) {
  Form F(D);
  calculate(
      D, F, [](auto, auto A, auto B) { return A * B; }, D.source(1, F.Of),
      D.source(2, F.Of));
}

static void decodeFma(Decoder &D) {
  Form F(D);
  std::optional<Type> Narrow = D.takeType();
  multiplyAdd(D, F, widenedSource(D, F, 1, Narrow),
              widenedSource(D, F, 2, Narrow), D.source(3, F.Of));
}

static void divide(Decoder &D, const Form &F, Value A, Value B) {
  calculate(D, F, [](auto, auto A, auto B) { return A / B; }, A, B);
}

/// Both approximate forms multiply by the reciprocal, rounded to 24 bits.
static void decodeDiv(Decoder &D) {
  Form F(D);
  Value A = D.source(1, F.Of), B = D.source(2, F.Of);
  std::optional<unsigned> FullRange = D.takeOneOf({"approx", "full"});
  if (!FullRange)
    return divide(D, F, A, B);
  D.require(F.Of == F32);
  D.compute(
      Spread::All, F.Out,
      [Real = F.real(), FullRange = *FullRange](uint64_t A, uint64_t B) {
        double Divisor = Real.read(B);
        if (!FullRange && std::abs(Divisor) > 0x1p126)
          Divisor *= HUGE_VAL;
        double Scale = std::abs(Divisor) < 1 ? 0x1p64 : 0x1p-64;
        return Real.write(Real.read(A) * Scale *
                          static_cast<float>(1 / (Divisor * Scale)));
      },
      A, B);
}

/// The fixed answer of an approximate instruction is the true one, rounded to
/// nearest. Where there is an exact instruction too, it is rounded toward zero,
/// so that a compiler that confuses the two is found out.
static void approximate(Decoder &D, const Form &F, double (*True)(double),
                        Rounding Mode) {
  D.require(D.take("approx"));
  Value A = D.source(1, F.Of);
  if (F.Of == F64 && F.Flushes) {
    // These work on the upper half of a double alone.
    D.compute(
        Spread::All, F.Out,
        [Real = F.real(), True](uint64_t A) {
          constexpr uint64_t Upper = ~0ULL << 32;
          double Result = True(Real.read(A & Upper));
          return (std::isnan(Result) ? Binary64.nan() : Real.write(Result)) &
                 Upper;
        },
        A);
    return;
  }
  D.forElements(F.Of, F.Out, A, [&](Value Out, ArrayRef<Value> In) {
    D.compute(
        Spread::All, Out,
        [Real = F.real(), True, Mode](uint64_t A) {
          double Result = True(Real.read(A));
          bool Overflows = std::abs(Result) >= 0x1p128;
          return Real.flush(Real.Format->encode(
              Result, Overflows ? Rounding::Nearest : Mode));
        },
        In[0]);
  });
}

static bool isApproximate(const Decoder &D) {
  return is_contained(D.statement().Modifiers, "approx");
}

static void decodeRcp(Decoder &D) {
  Form F(D);
  if (isApproximate(D))
    approximate(D, F, [](double A) { return 1 / A; }, Rounding::Zero);
  else
    divide(D, F, D.constant(F.Of.Format->encode(1)), D.source(1, F.Of));
}

static void decodeSqrt(Decoder &D) {
  Form F(D);
  if (isApproximate(D))
    approximate(D, F, std::sqrt, Rounding::Zero);
  else
    calculate(
        D, F, [](auto, auto A) { return std::sqrt(A); }, D.source(1, F.Of));
}

static double rsqrt(double A) {
  return 1 / std::sqrt(static_cast<long double>(A));
}

template <double (*True)(double)> static void decodeApproximate(Decoder &D) {
  approximate(D, Form(D), True, Rounding::Nearest);
}

static void decodeSign(Decoder &D) {
  Form F(D);
  uint64_t Sign = F.Of.Format->signBit();
  D.forElements(
      F.Of, F.Out, D.source(1, F.Of), [&](Value Out, ArrayRef<Value> In) {
        D.compute(
            Spread::All, Out,
            [Real = F.real(), Sign, Negates = D.opcode() == "neg"](uint64_t A) {
              return Real.flush(Negates ? A ^ Sign : A & ~Sign);
            },
            In[0]);
      });
}

static void decodeCopysign(Decoder &D) {
  Form F(D);
  D.compute(
      Spread::Bitwise, F.Out,
      [Sign = F.Of.Format->signBit()](uint64_t A, uint64_t B) {
        return (A & Sign) | (B & ~Sign);
      },
      D.source(1, F.Of), D.source(2, F.Of));
}

static void decodeExtreme(Decoder &D) {
  Form F(D);
  auto Choose = [Real = F.real(), Larger = D.opcode() == "max",
                 KeepsNaN = D.take("NaN"), Absolute = D.take("abs"),
                 XorSign = D.take("xorsign")](uint64_t First, uint64_t Second) {
    double A = Real.read(First), B = Real.read(Second);
    if (KeepsNaN && std::isunordered(A, B))
      return Real.Format->nan();
    double Result = Absolute ? extreme(std::abs(A), std::abs(B), Larger)
                             : extreme(A, B, Larger);
    return Real.write(XorSign && std::signbit(A) != std::signbit(B) ? -Result
                                                                    : Result);
  };
  Values All = {D.source(1, F.Of), D.source(2, F.Of)};
  if (D.operandCount() > 3)
    All.push_back(D.source(3, F.Of));
  D.forElements(F.Of, F.Out, All, [&](Value Out, ArrayRef<Value> In) {
    Value First = In.size() == 2 ? In[0]
                                 : D.compute(Spread::All, D.temporary(Out.Bits),
                                             Choose, In[0], In[1]);
    D.compute(Spread::All, Out, Choose, First, In.back());
  });
}

ArrayRef<Opcode> floatOpcodes() {
  static constexpr Opcode All[] = {{"add", decodeSum},
                                   {"sub", decodeSum},
                                   {"mul", decodeMul},
                                   {"fma", decodeFma},
                                   {"mad", decodeFma},
                                   {"div", decodeDiv},
                                   {"rcp", decodeRcp},
                                   {"sqrt", decodeSqrt},
                                   {"rsqrt", decodeApproximate<rsqrt>},
                                   {"sin", decodeApproximate<std::sin>},
                                   {"cos", decodeApproximate<std::cos>},
                                   {"lg2", decodeApproximate<std::log2>},
                                   {"ex2", decodeApproximate<std::exp2>},
                                   {"tanh", decodeApproximate<std::tanh>},
                                   {"abs", decodeSign},
                                   {"neg", decodeSign},
                                   {"copysign", decodeCopysign},
                                   {"min", decodeExtreme},
                                   {"max", decodeExtreme}};
  return All;
}

} // namespace offload::executor
