#include "test/executor/decode/Decoder.h"

using namespace llvm;

namespace offload::executor {

Decoder::Decoder(Code &Into, Body &Parsed,
                 std::vector<std::optional<Product>> Products)
    : Into(Into), Parsed(Parsed), Products(std::move(Products)),
      FactorSlots(Parsed.Registers.size()) {
  Into.SlotNames = {"a constant", "_"};
  for (auto [Name, Bits] : Parsed.Registers) {
    RegisterSlots.push_back(addSlot(Name));
    if (Bits > 64)
      addSlot(Name);
  }
  Into.Variables = std::move(Parsed.Variables);
  Into.Labels.resize(Parsed.Statements.size());
  layOutFrame();
}

uint32_t Decoder::addSlot(StringRef Name) {
  Into.SlotNames.push_back(Name);
  return Into.SlotNames.size() - 1;
}

void Decoder::layOutFrame() {
  auto Place = [&](StringRef Name, uint64_t Size, uint64_t Align,
                   bool IsParameter) {
    constexpr uint64_t Gap = 16;
    Into.FrameAlign = std::max(Into.FrameAlign, Align);
    uint64_t Offset = alignTo(Into.FrameSize, Into.FrameAlign);
    Into.FrameSize = Offset + Size + Gap;
    Into.FrameVariables.push_back({Name, Offset, Size, IsParameter});
    return Offset;
  };
  FrameOffsets.resize(Into.Variables.size());
  uint64_t CallBytes = 0, CallAlign = 0;
  for (auto [Each, Offset] : zip(Into.Variables, FrameOffsets)) {
    bool IsParameter = Each.Home == Space::Param;
    if (Each.CallOffset) {
      CallBytes = std::max(CallBytes, *Each.CallOffset + Each.Size);
      CallAlign = std::max(CallAlign, Each.Align);
    } else if (Each.Home == Space::Local ||
               (IsParameter && !Into.Owner->Syntax->IsKernel)) {
      Offset = Place(Each.Name, Each.Size, Each.Align, IsParameter);
    }
  }
  // Every call takes some stack, so that endless recursion ends.
  if (!CallAlign && Into.Owner->Syntax->IsKernel)
    return;
  uint64_t Calls = Place("the arguments of a call", CallBytes, CallAlign, true);
  for (auto [Each, Offset] : zip(Into.Variables, FrameOffsets))
    if (Each.CallOffset)
      Offset = Calls + *Each.CallOffset;
}

void Decoder::begin(const Statement &Next) {
  Current = &Next;
  From = new (Into.Storage.Allocate<Origin>()) Origin(Next.From);
  Modifiers.assign(Next.Modifiers);
  OperandsTaken = Guard = TemporariesTaken = 0;
  Problem.clear();
  FirstStep = Into.Steps.size();
  Into.Labels[&Next - Parsed.Statements.data()] = FirstStep;
  if (!Next.Guard)
    return;
  Value Predicate = registerValue(*Next.Guard, Pred);
  // Later steps must not see a result that overwrites the guard.
  auto IsGuard = [&](const Operand &Each) {
    return Each.Form == Operand::Register && Each.Index == Next.Guard->Index;
  };
  if (!Next.Operands.empty() && (IsGuard(Next.Operands.front()) ||
                                 any_of(Next.Operands.front().Items, IsGuard)))
    Predicate = copy({nullptr, addSlot(Next.Guard->Name), 1}, Predicate);
  Guard = Problem.empty() ? Predicate.Slot : 0;
}

void Decoder::finish() {
  if (!Modifiers.empty())
    reject("the modifier ." + Modifiers.front() + " of " + opcode());
  require(OperandsTaken == maskTrailingOnes<uint64_t>(operandCount() % 64));
  if (!Problem.empty()) {
    Into.Steps.resize(FirstStep);
    if (Current->Guard && Guard)
      Guard = RegisterSlots[Current->Guard->Index];
    emit({}, {},
         [What = StringRef(Problem).copy(Into.Storage)](
             Warp &Running, const Step &, LaneMask Active) {
           Running.refuse(firstLane(Active), "it lacks " + What);
         });
  }
  if (FirstStep < Into.Steps.size())
    Into.Steps[FirstStep].Counts = !Current->Added;
}

void Decoder::reject(const Twine &What) {
  if (Problem.empty())
    Problem = What.str();
}

bool Decoder::require(bool Holds) {
  if (!Holds)
    reject("this form of " + opcode());
  return Holds;
}

void Decoder::add(decltype(Step::Run) Run, const void *State,
                  ArrayRef<Value> Out, ArrayRef<Value> In, Spread Unset) {
  Into.Steps.push_back({Run, State, keep(In), keep(Out), Guard,
                        Guard && Current->Guard->Negated, /*Counts=*/false,
                        Unset, From});
}

bool Decoder::hasFloatType() const {
  return any_of(Modifiers, [](StringRef Each) {
    return parseType(Each).value_or(Type()).isFloat();
  });
}

bool Decoder::take(StringRef Modifier) {
  return takeOneOf(Modifier).has_value();
}

std::optional<unsigned> Decoder::takeOneOf(ArrayRef<StringRef> Names) {
  for (StringRef &Each : Modifiers)
    if (const StringRef *Found = find(Names, Each); Found != Names.end()) {
      Modifiers.erase(&Each);
      return Found - Names.begin();
    }
  return std::nullopt;
}

unsigned Decoder::expectOneOf(ArrayRef<StringRef> Names) {
  std::optional<unsigned> Index = takeOneOf(Names);
  require(Index.has_value());
  return Index.value_or(0);
}

void Decoder::ignore(ArrayRef<StringRef> Names) {
  erase_if(Modifiers,
           [&](StringRef Each) { return is_contained(Names, Each); });
}

void Decoder::ignoreOrderAndCaching() {
  // The policy is the last operand.
  if (take("L2::cache_hint"))
    operand(operandCount() - 1);
  ignore({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel",
          "mmio", "cta", "cluster", "gpu", "sys", "ca", "cg", "cs", "lu", "cv",
          "wb", "wt", "nc"});
  erase_if(Modifiers, [](StringRef Each) {
    return Each.starts_with("L1::") || Each.starts_with("L2::");
  });
}

std::optional<Type> Decoder::takeType() {
  for (StringRef &Each : Modifiers)
    if (std::optional<Type> Found = parseType(Each)) {
      Modifiers.erase(&Each);
      return Found;
    }
  return std::nullopt;
}

Type Decoder::type() {
  std::optional<Type> Found = takeType();
  require(Found.has_value());
  return Found.value_or(F32);
}

Space Decoder::space() {
  for (StringRef &Each : Modifiers)
    if (std::optional<Space> Found = parseSpace(Each)) {
      Modifiers.erase(&Each);
      return *Found;
    }
  return Space::Generic;
}

std::optional<Rounding> Decoder::takeRounding(bool Integral) {
  std::optional<unsigned> Index = Integral
                                      ? takeOneOf({"rni", "rzi", "rmi", "rpi"})
                                      : takeOneOf({"rn", "rz", "rm", "rp"});
  return Index ? std::optional(static_cast<Rounding>(*Index)) : std::nullopt;
}

Value Decoder::constant(uint64_t Bits) {
  const Lanes *&Held = Constants[Bits];
  if (!Held) {
    auto *Filled = new (Into.Storage.Allocate<Lanes>()) Lanes;
    Filled->fill(Bits);
    Held = Filled;
  }
  return {Held, Value::ConstantSlot};
}

Value Decoder::temporary(unsigned Bits) {
  if (TemporariesTaken == TemporarySlots.size())
    TemporarySlots.push_back(addSlot("an operand"));
  return {nullptr, TemporarySlots[TemporariesTaken++],
          static_cast<uint8_t>(Bits)};
}

Value Decoder::copy(Value To, Value From) {
  return compute(Spread::Bitwise, To, [](uint64_t A) { return A; }, From);
}

Value Decoder::field(Value From, unsigned Shift, unsigned Bits) {
  return compute(
      Spread::Bitwise, temporary(Bits),
      [Shift](uint64_t A) { return A >> Shift; }, From);
}

void Decoder::pack(Value To, ArrayRef<Value> Parts, unsigned Bits) {
  Value Low = Parts.front();
  for (unsigned Index = 1; Index < Parts.size(); ++Index) {
    unsigned Shift = Index * Bits;
    Low = compute(
        Spread::Bitwise, Index + 1 == Parts.size() ? To : temporary(),
        [Shift, Mask = maskTrailingOnes<uint64_t>(Shift)](
            uint64_t A, uint64_t B) { return (A & Mask) | B << Shift; },
        Low, Parts[Index]);
  }
  if (Parts.size() == 1)
    copy(To, Low);
}

void Decoder::forElements(Type Of, Value Out, ArrayRef<Value> In,
                          function_ref<void(Value, ArrayRef<Value>)> Scalar) {
  if (Of.Count == 1)
    return Scalar(Out, In);
  Values Results;
  for (unsigned Index = 0; Index < Of.Count; ++Index) {
    Values Elements;
    for (Value Each : In)
      Elements.push_back(field(Each, Index * Of.Bits, Of.Bits));
    Results.push_back(temporary(Of.Bits));
    Scalar(Results.back(), Elements);
  }
  pack(Out, Results, Of.Bits);
}

} // namespace offload::executor
