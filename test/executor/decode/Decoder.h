// What the decoder of an instruction works with: the modifiers and operands of
// one statement, and ways to add steps. A modifier or an operand that it does
// not take makes the statement a refusal, so nothing is ignored by accident.

#ifndef OFFLOAD_TEST_EXECUTOR_DECODE_DECODER_H
#define OFFLOAD_TEST_EXECUTOR_DECODE_DECODER_H

#include "test/executor/decode/Fusion.h"
#include "test/executor/load/Image.h"
#include "test/executor/machine/Warp.h"
#include "llvm/ADT/SmallVector.h"

namespace offload::executor {

using Values = llvm::SmallVector<Value, 4>;

/// An operand in brackets.
struct Address {
  Value Base;
  int64_t Offset;
  Space In;

  /// \p Held is the value of Base in some lane.
  uint64_t at(uint64_t Held) const {
    return (Held + Offset) & (~0ULL >> (64 - Base.Bits));
  }
  uint64_t at(const Warp &Running, unsigned Lane) const {
    return at(Running.read(Base)[Lane]);
  }
};

class Decoder {
public:
  Decoder(Code &Into, Body &Parsed,
          std::vector<std::optional<Product>> Products);
  void begin(const Statement &Next);
  void finish();

  /// Makes the statement a refusal, since the executor lacks \p What. The
  /// caller may go on, as its steps will be dropped.
  void reject(const Twine &What);
  /// Returns \p Holds, and rejects the statement's form if it is false.
  bool require(bool Holds);

  const Statement &statement() const { return *Current; }
  StringRef opcode() const { return Current->Opcode; }
  bool hasFloatType() const;
  bool take(StringRef Modifier);
  /// Takes the first modifier that is one of \p Names, and returns its index.
  std::optional<unsigned> takeOneOf(ArrayRef<StringRef> Names);
  /// The same, where there must be one.
  unsigned expectOneOf(ArrayRef<StringRef> Names);
  /// Takes all that are among \p Names.
  void ignore(ArrayRef<StringRef> Names);
  /// Takes the hints for caches and the qualifiers of the memory model, which
  /// mean nothing where every access is seen at once.
  void ignoreOrderAndCaching();
  std::optional<Type> takeType();
  Type type();
  Space space();
  /// .rn and its relatives or, with \p Integral, .rni and its.
  std::optional<Rounding> takeRounding(bool Integral = false);

  size_t operandCount() const { return Current->Operands.size(); }
  const Operand &operand(unsigned Index);
  Value source(const Operand &From, Type As);
  Value source(unsigned Index, Type As) { return source(operand(Index), As); }
  Value result(const Operand &To, Type As);
  Value result(unsigned Index, Type As) { return result(operand(Index), As); }
  /// The operands "a|b". The second is "_" if it is left out.
  std::pair<Value, Value> resultPair(unsigned Index, Type First, Type Second);
  /// The items in braces, or a lone operand. One of 128 bits gives two values.
  Values sources(unsigned Index, Type As);
  Values results(unsigned Index, Type As);
  /// Without the checks of source() on a sign or a suffix.
  Value registerValue(const Operand &Named, Type As);
  int64_t integer(unsigned Index);
  Address address(unsigned Index, Space In);
  /// Where the step of the label will be written.
  const uint32_t *label(const Operand &Named);

  /// Hidden registers for the factors, if \p Named holds a fused product.
  std::optional<std::pair<Value, Value>> factors(const Operand &Named);
  const Product *productIn(const Operand &Named) const;

  Value constant(uint64_t Bits);
  /// A register that lasts until the end of the statement.
  Value temporary(unsigned Bits = 64);

  Code &code() { return Into; }
  const Body &body() const { return Parsed; }
  /// The place of an argument or a result of a call in the frame.
  PlacedVariable callVariable(const Operand &Named);
  /// Keeps \p Items for as long as the steps.
  template <class T> ArrayRef<T> keep(ArrayRef<T> Items) {
    return Items.copy(Into.Storage);
  }

  /// Adds a step that calls \p Run(Warp &, const Step &, LaneMask).
  template <class Action>
  void emit(ArrayRef<Value> Out, ArrayRef<Value> In, Action Run,
            Spread Unset = Spread::Stops) {
    static_assert(std::is_trivially_destructible_v<Action>);
    add(
        [](Warp &Running, const Step &Own, LaneMask Active) {
          (*static_cast<const Action *>(Own.State))(Running, Own, Active);
        },
        new (Into.Storage.Allocate<Action>()) Action(Run), Out, In, Unset);
  }

  /// Adds a step that sets \p Out to \p Compute(In...) in each lane.
  template <class Formula, class... Inputs>
  Value compute(Spread Unset, Value Out, Formula Compute, Inputs... In) {
    emit(
        Out, {In...},
        [Compute](Warp &Running, const Step &Own, LaneMask Active) {
          forEachLane(Compute, Running, Own, Active,
                      std::index_sequence_for<Inputs...>());
        },
        Unset);
    return Out;
  }

  Value copy(Value To, Value From);
  /// A temporary with the bits of \p From that begin at \p Shift.
  Value field(Value From, unsigned Shift, unsigned Bits);
  /// Puts \p Parts of \p Bits each into \p To, with the first at the bottom.
  void pack(Value To, ArrayRef<Value> Parts, unsigned Bits);
  /// Has \p Scalar decode an operation for each element of \p Of.
  void forElements(Type Of, Value Out, ArrayRef<Value> In,
                   llvm::function_ref<void(Value, ArrayRef<Value>)> Scalar);

private:
  template <class Formula, size_t... Index>
  static void forEachLane(Formula Compute, Warp &Running, const Step &Own,
                          LaneMask Active, std::index_sequence<Index...>) {
    uint64_t *Out = Running.write(Own.Out.front()).data();
    const uint64_t *In[] = {Running.read(Own.In[Index]).data()...};
    if (Active == AllLanes) {
#pragma GCC unroll 4
      for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
        Out[Lane] = Compute(In[Index][Lane]...);
    } else {
      for (; Active; Active &= Active - 1)
        Out[firstLane(Active)] = Compute(In[Index][firstLane(Active)]...);
    }
  }

  void add(decltype(Step::Run) Run, const void *State, ArrayRef<Value> Out,
           ArrayRef<Value> In, Spread Unset);
  uint32_t addSlot(StringRef Name);
  void layOutFrame();
  Values items(unsigned Index, Type As, bool AreResults);
  /// The address of a variable or a function, and the space that it is in.
  std::pair<Value, Space> addressOf(const Operand &Named);
  Value sharedAddress(const Declaration &Variable, int64_t Offset);
  /// A step that fails, since nothing defines \p Name.
  Value undefined(StringRef Name);

  Code &Into;
  Body &Parsed;
  std::vector<std::optional<Product>> Products;
  std::vector<uint32_t> RegisterSlots, FactorSlots, TemporarySlots;
  std::vector<uint64_t> FrameOffsets;
  std::map<uint64_t, const Lanes *> Constants;

  const Statement *Current = nullptr;
  const Origin *From = nullptr;
  llvm::SmallVector<StringRef, 8> Modifiers;
  uint32_t OperandsTaken = 0, Guard = 0;
  size_t FirstStep = 0, TemporariesTaken = 0;
  std::string Problem;
};

} // namespace offload::executor

#endif
