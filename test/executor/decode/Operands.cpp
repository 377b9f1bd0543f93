// The part of Decoder that turns operands into values.

#include "test/executor/decode/Decoder.h"
#include "test/executor/decode/SpecialRegisters.h"
#include "test/executor/machine/Grid.h"
#include "test/executor/ptx/Lexer.h"

using namespace llvm;

namespace offload::executor {

const Operand &Decoder::operand(unsigned Index) {
  static const Operand *const Missing = new Operand;
  if (!require(Index < operandCount() && Index < 32))
    return *Missing;
  OperandsTaken |= 1U << Index;
  return Current->Operands[Index];
}

Value Decoder::registerValue(const Operand &Named, Type As) {
  if (!require(Named.Form == Operand::Register &&
               Parsed.Registers[Named.Index].Bits >= As.width()))
    return {};
  return {nullptr, RegisterSlots[Named.Index],
          static_cast<uint8_t>(std::min(As.width(), 64U))};
}

Value Decoder::source(const Operand &From, Type As) {
  require(As.width() <= 64);
  if (From.Form == Operand::Integer || From.Form == Operand::Single ||
      From.Form == Operand::Double) {
    // Whether such a number stands for its value or its bits is not stated.
    require(From.Form != Operand::Integer || !As.isFloat() || !From.Number);
    return constant(constantBits(From, As));
  }
  if (From.Form == Operand::List && From.Items.size() == 1)
    return source(From.Items.front(), As);
  if (From.Form == Operand::Global && From.Name.starts_with("%"))
    return readSpecialRegister(*this, From);
  if (From.Form == Operand::Global || From.Form == Operand::Variable)
    return addressOf(From).first;
  require(From.Suffix.empty() && (!From.Negated || As == Pred));
  Value Held = registerValue(From, As);
  if (!From.Negated && !From.Number)
    return Held;
  // One bit is negated by adding 1.
  return compute(
      Spread::Upward, temporary(Held.Bits),
      [Addend = From.Number + From.Negated](uint64_t A) { return A + Addend; },
      Held);
}

Value Decoder::result(const Operand &To, Type As) {
  if (To.Form == Operand::Sink)
    return {};
  if (To.Form == Operand::List && To.Items.size() == 1)
    return result(To.Items.front(), As);
  require(As.width() <= 64 && To.Suffix.empty() && !To.Negated && !To.Number);
  return registerValue(To, As);
}

std::pair<Value, Value> Decoder::resultPair(unsigned Index, Type First,
                                            Type Second) {
  const Operand &Both = operand(Index);
  if (Both.Form != Operand::Pair)
    return {result(Both, First), {}};
  return {result(Both.Items[0], First), result(Both.Items[1], Second)};
}

Values Decoder::items(unsigned Index, Type As, bool AreResults) {
  const Operand &All = operand(Index);
  Values Found;
  for (const Operand &Each :
       All.Form == Operand::List ? ArrayRef(All.Items) : All) {
    if (As.width() <= 64) {
      Found.push_back(AreResults ? result(Each, As) : source(Each, As));
      continue;
    }
    bool IsSink = AreResults && Each.Form == Operand::Sink;
    Found.append(2, IsSink ? Value() : registerValue(Each, As));
    Found.back().Slot += !IsSink;
  }
  if (!require(!Found.empty()))
    Found.emplace_back();
  return Found;
}

Values Decoder::sources(unsigned Index, Type As) {
  return items(Index, As, /*AreResults=*/false);
}

Values Decoder::results(unsigned Index, Type As) {
  return items(Index, As, /*AreResults=*/true);
}

int64_t Decoder::integer(unsigned Index) {
  const Operand &Literal = operand(Index);
  require(Literal.Form == Operand::Integer);
  return Literal.Number;
}

const uint32_t *Decoder::label(const Operand &Named) {
  return &Into.Labels[require(Named.Form == Operand::Label) ? Named.Index : 0];
}

Value Decoder::sharedAddress(const Declaration &Variable, int64_t Offset) {
  if (Variable.Link != Linkage::Extern && !is_contained(Into.Shared, &Variable))
    Into.Shared.push_back(&Variable);
  Value Result = temporary();
  emit(Result, {},
       [&Variable, Offset](Warp &Running, const Step &Own, LaneMask) {
         Running.write(Own.Out[0])
             .fill(Running.Owner.Rank * layout::SharedPerBlock +
                   Running.Owner.Launched.sharedAddress(Variable) + Offset);
       });
  return Result;
}

Value Decoder::undefined(StringRef Name) {
  emit({}, {}, [Name](Warp &Running, const Step &, LaneMask Active) {
    Running.fail(firstLane(Active), "the image does not define " + Name);
  });
  return constant(0);
}

std::pair<Value, Space> Decoder::addressOf(const Operand &Named) {
  require(Named.Suffix.empty() && !Named.Negated);
  if (Named.Form == Operand::Global) {
    auto [Callable, Data] = Into.Owner->Home->Names.lookup(Named.Name);
    if (Callable)
      return {constant(Callable->Address + Named.Number), Space::Generic};
    if (!Data)
      return {undefined(Named.Name), Space::Generic};
    Space Home = Data->Syntax->Home;
    return {Home == Space::Shared ? sharedAddress(*Data->Syntax, Named.Number)
            : Data->Storage       ? constant(Data->address() + Named.Number)
                                  : undefined(Named.Name),
            Home};
  }

  const Declaration &Variable = Into.Variables[Named.Index];
  if (Variable.Home == Space::Shared)
    return {sharedAddress(Variable, Named.Number), Space::Shared};
  if (ArrayRef Kernels = Into.Owner->Parameters; Named.Index < Kernels.size())
    return {
        constant(layout::Param + Kernels[Named.Index].Offset + Named.Number),
        Space::Param};
  if (Variable.Home != Space::Local && Variable.Home != Space::Param)
    reject("." + spaceName(Variable.Home) + " variables inside a function");
  Value Result = temporary();
  emit(Result, {},
       [Start = layout::Local + FrameOffsets[Named.Index] +
                Named.Number](Warp &Running, const Step &Own, LaneMask) {
         Running.write(Own.Out[0]).fill(Start + Running.frame().Base);
       });
  return {Result, Space::Local};
}

Address Decoder::address(unsigned Index, Space In) {
  const Operand &Brackets = operand(Index);
  if (!require(Brackets.Form == Operand::Address && Brackets.Items.size() == 1))
    return {{}, 0, In};
  const Operand &Base = Brackets.Items.front();
  if (Base.Form == Operand::Global || Base.Form == Operand::Variable) {
    auto [Start, Home] = addressOf(Base);
    uint64_t Window = In == Space::Generic ? layout::window(Home) : 0;
    return {Start, static_cast<int64_t>(Brackets.Number + Window), In};
  }
  bool IsShort =
      Base.Form == Operand::Register && Parsed.Registers[Base.Index].Bits < 64;
  return {source(Base, IsShort ? U32 : U64).deciding(), Brackets.Number, In};
}

PlacedVariable Decoder::callVariable(const Operand &Named) {
  if (!require(Named.Form == Operand::Variable &&
               Named.Index >= Into.Owner->Parameters.size() &&
               Into.Variables[Named.Index].Home == Space::Param))
    return {};
  return {Named.Name, FrameOffsets[Named.Index],
          Into.Variables[Named.Index].Size, /*IsParameter=*/true};
}

const Product *Decoder::productIn(const Operand &Named) const {
  return Named.Form == Operand::Register && Products[Named.Index]
             ? &*Products[Named.Index]
             : nullptr;
}

std::optional<std::pair<Value, Value>> Decoder::factors(const Operand &Named) {
  const Product *Held = productIn(Named);
  if (!Held)
    return std::nullopt;
  uint32_t &Slot = FactorSlots[Named.Index];
  if (!Slot) {
    Slot = addSlot(Named.Name);
    addSlot(Named.Name);
  }
  auto Bits = static_cast<uint8_t>(Held->Of.width());
  return std::pair(Value{nullptr, Slot, Bits}, Value{nullptr, Slot + 1, Bits});
}

} // namespace offload::executor
