// atom and red. The lanes of a warp take their turns in order.

#include "test/executor/instructions/Reals.h"
#include "test/executor/machine/Access.h"

using namespace llvm;

namespace offload::executor {
namespace {

enum class Update : uint8_t {
  Add,
  Min,
  Max,
  And,
  Or,
  Xor,
  Inc,
  Dec,
  Exch,
  Cas
};

} // namespace

static uint64_t updateInteger(Update Kind, Type Of, uint64_t Old, uint64_t B) {
  B &= Of.mask();
  switch (Kind) {
  case Update::Add:
    return Old + B;
  case Update::Min:
  case Update::Max:
    return (Of.rank(Old) < Of.rank(B)) == (Kind == Update::Max) ? B : Old;
  case Update::And:
    return Old & B;
  case Update::Or:
    return Old | B;
  case Update::Xor:
    return Old ^ B;
  case Update::Inc:
    return Old >= B ? 0 : Old + 1;
  case Update::Dec:
    return !Old || Old > B ? B : Old - 1;
  default:
    llvm_unreachable("an exchange computes nothing");
  }
}

static uint64_t updateFloat(Update Kind, Type Of, Space In, uint64_t Old,
                            uint64_t Operand) {
  // A sum of floats is flushed in global memory, and not in shared memory.
  AnyReal Real{Of.Format, Of == F32 && In == Space::Global};
  uint64_t New = 0;
  for (unsigned Shift = 0; Shift < Of.width(); Shift += Of.Bits) {
    double A = Real.read(Old >> Shift), B = Real.read(Operand >> Shift);
    New |= Real.write(Kind == Update::Add ? A + B
                                          : extreme(A, B, Kind == Update::Max))
           << Shift;
  }
  return New;
}

static void decodeAtomic(Decoder &D) {
  D.ignoreOrderAndCaching();
  auto Kind = static_cast<Update>(D.expectOneOf(
      {"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}));
  Type Of = D.type();
  D.require(!Of.isFloat() || Kind <= Update::Max);
  D.ignore({"noftz", "v2", "v4", "v8"});

  // There is a register for each element of a vector, and two for 128 bits.
  unsigned First = D.opcode() == "atom";
  Address Where = D.address(First, D.space());
  Values In = D.sources(First + 1, Of);
  size_t Count = In.size(), Each = std::min(Of.bytes(), 8U);
  Values Out = First && D.operand(0).Form != Operand::Sink ? D.results(0, Of)
                                                           : Values(Count);
  // What is to be written comes first, and then what is compared.
  if (Kind == Update::Cas) {
    Values Compared = std::exchange(In, D.sources(First + 2, Of));
    D.require(In.size() == Count);
    In.append(Compared);
  }
  In.push_back(Where.Base);
  if (!D.require(Out.size() == Count && isPowerOf2_64(Count * Each) &&
                 Count <= 8))
    return;

  D.emit(Out, In, [=](Warp &Running, const Step &Own, LaneMask Active) {
    Running.poll();
    Access Checked(Running, Where.In, Access::Atomic, Count * Each,
                   Count * Each);
    forLanes(Active, [&](unsigned Lane) {
      uint8_t *Bytes = Checked.at(Where.at(Running, Lane), Lane);
      std::array<uint64_t, 8> Old{};
      bool Writes = true;
      for (size_t Index = 0; Index < Count; ++Index) {
        std::memcpy(&Old[Index], Bytes + Index * Each, Each);
        if (Kind == Update::Cas)
          Writes &= !std::memcmp(
              &Old[Index], &Running.read(Own.In[Count + Index])[Lane], Each);
      }
      for (size_t Index = 0; Writes && Index < Count; ++Index) {
        uint64_t New = Running.read(Own.In[Index])[Lane];
        if (Kind < Update::Exch)
          New = Of.isFloat()
                    ? updateFloat(Kind, Of, Checked.space(), Old[Index], New)
                    : updateInteger(Kind, Of, Old[Index], New);
        std::memcpy(Bytes + Index * Each, &New, Each);
      }
      for (size_t Index = 0; Index < Count; ++Index)
        Running.write(Own.Out[Index])[Lane] = Old[Index];
    });
  });
}

ArrayRef<Opcode> atomicOpcodes() {
  static constexpr Opcode All[] = {{"atom", decodeAtomic},
                                   {"red", decodeAtomic},
                                   {"membar", decodeHint},
                                   {"fence", decodeHint}};
  return All;
}

} // namespace offload::executor
