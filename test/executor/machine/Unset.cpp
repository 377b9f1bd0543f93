#include "test/executor/machine/Unset.h"
#include "test/executor/Settings.h"
#include "test/executor/machine/Memory.h"

using namespace llvm;

namespace offload::executor {

static constexpr uint64_t GarbageWord = GarbageByte * (~0ULL / 0xFF);

uint64_t unsetBits(const Frame &In, const Value &Operand, unsigned Lane) {
  auto [Unset, Written] = In.States[Operand.Slot];
  if (!hasLane(Unset, Lane))
    return 0;
  return maskTrailingOnes<uint64_t>(Operand.Bits) &
         (hasLane(Written, Lane) ? In.UnsetBits[Operand.Slot][Lane] : ~0ULL);
}

void markUnset(Frame &In, const Value &Operand, unsigned Lane, uint64_t Bits) {
  auto &[Unset, Written] = In.States[Operand.Slot];
  LaneMask Own = 1U << Lane;
  Unset = Bits ? Unset | Own : Unset & ~Own;
  if (!Bits)
    return;
  if (!In.UnsetBits)
    In.UnsetBits = std::make_unique_for_overwrite<Lanes[]>(In.States.size());
  Written |= Own;
  In.UnsetBits[Operand.Slot][Lane] = Bits;
}

/// Gives the unset bits of \p Operand the values that they have in \p Pattern.
static void assume(const Frame &In, const Value &Operand, LaneMask Active,
                   uint64_t Pattern) {
  forLanes(In.States[Operand.Slot].Unset & Active, [&](unsigned Lane) {
    uint64_t Bits = unsetBits(In, Operand, Lane);
    uint64_t &Held = In.Registers[Operand.Slot][Lane];
    Held = (Held & ~Bits) | (Pattern & Bits);
  });
}

/// A register that was never written holds whatever its memory last did, which
/// might be the right value by chance.
static void fillWithGarbage(const Frame &In, const Value &Operand,
                            LaneMask Active) {
  auto [Unset, Written] = In.States[Operand.Slot];
  forLanes(Active & Unset & ~Written, [&](unsigned Lane) {
    In.Registers[Operand.Slot][Lane] = GarbageWord;
  });
}

void checkDeciding(const Warp &Running, const Value &Operand, LaneMask Active) {
  const Frame &In = Running.frame();
  if (settings().AllowUnset)
    return fillWithGarbage(In, Operand, Active);
  forLanes(Active, [&](unsigned Lane) {
    if (unsetBits(In, Operand, Lane))
      Running.fail(Lane, In.Running->SlotNames[Operand.Slot] +
                             " decides a branch or an address, but depends on "
                             "a register that was never set");
  });
}

/// Runs \p Next with its unset bits all 0, all 1, and 1 in a single operand,
/// and notes the bits of its results that vary. It leaves the registers
/// unchanged.
static void probe(Warp &Running, const Step &Next, LaneMask Active,
                  MutableArrayRef<Lanes> Varying) {
  SmallVector<std::pair<Lanes *, Lanes>, 8> Before;
  for (const Value &Each : concat<const Value>(Next.In, Next.Out))
    if (!Each.Constant)
      Before.emplace_back(&Running.write(Each), Running.read(Each));
  SmallVector<Lanes, 4> First;
  auto Try = [&](uint32_t Ones) {
    for (auto [Index, Each] : enumerate(Next.In))
      assume(Running.frame(), Each, Active, Ones >> Index & 1 ? ~0ULL : 0);
    Next.Run(Running, Next, Active);
    for (auto [Index, Each] : enumerate(Next.Out)) {
      const Lanes &Result = Running.read(Each);
      if (!Ones)
        First.push_back(Result);
      for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
        Varying[Index][Lane] |= Result[Lane] ^ First[Index][Lane];
    }
    for (const auto &[Place, Old] : Before)
      *Place = Old;
  };
  Try(0);
  Try(~0U);
  for (auto [Index, Each] : enumerate(Next.In))
    if (Running.frame().States[Each.Slot].Unset & Active)
      Try(1U << Index);
}

void runWithUnsetInputs(Warp &Running, const Step &Next, LaneMask Active) {
  Frame &In = Running.frame();
  for (const Value &Each : Next.In) {
    fillWithGarbage(In, Each, Active);
    if (Each.Decides)
      checkDeciding(Running, Each, Active);
  }

  SmallVector<Lanes, 4> Results(Next.Out.size());
  if (Next.Unset == Spread::Bitwise) {
    probe(Running, Next, Active, Results);
  } else if (Next.Unset == Spread::All || Next.Unset == Spread::Upward) {
    forLanes(Active, [&](unsigned Lane) {
      uint64_t Bits = 0;
      for (const Value &Each : Next.In)
        Bits |= unsetBits(In, Each, Lane);
      for (Lanes &Each : Results)
        Each[Lane] = Next.Unset == Spread::Upward ? Bits | -Bits
                     : Bits                       ? ~0ULL
                                                  : 0;
    });
  }

  for (auto [Each, Bits] : zip(Next.Out, Results))
    forLanes(Active,
             [&](unsigned Lane) { markUnset(In, Each, Lane, Bits[Lane]); });
  Next.Run(Running, Next, Active);
}

} // namespace offload::executor
