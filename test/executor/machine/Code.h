// A function as it is run: steps that each act on all the lanes of a warp. One
// PTX instruction becomes one step, or a few simple ones.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_CODE_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_CODE_H

#include "test/executor/ptx/Syntax.h"
#include "llvm/Support/Allocator.h"
#include <array>
#include <bit>

namespace offload::executor {

class Warp;
struct Function;

inline constexpr unsigned WarpSize = 32;
using LaneMask = uint32_t;
inline constexpr LaneMask AllLanes = ~0U;

/// One register of a warp. The bits above its width mean nothing, so each step
/// takes only those of its type.
using Lanes = std::array<uint64_t, WarpSize>;

inline unsigned firstLane(LaneMask Mask) { return std::countr_zero(Mask); }
inline bool hasLane(LaneMask Mask, unsigned Lane) { return Mask >> Lane & 1; }

template <class Action> void forLanes(LaneMask Mask, Action Act) {
  for (; Mask; Mask &= Mask - 1)
    Act(firstLane(Mask));
}

/// The operand of a step.
struct Value {
  /// The slot of every constant, which is never unset, and that of "_".
  static constexpr uint32_t ConstantSlot = 0, SinkSlot = 1;

  const Lanes *Constant = nullptr;
  uint32_t Slot = SinkSlot;
  uint8_t Bits = 64;
  /// It is an error if this is unset, since it decides an address or the flow.
  bool Decides = false;

  Value deciding() const { return {Constant, Slot, Bits, true}; }
};

/// Which bits of a step's results are unset, if some of its inputs' are.
enum class Spread : uint8_t {
  /// None. Memory does not keep track of this.
  Stops,
  All,
  /// Those from the lowest unset bit upward, as in a sum.
  Upward,
  /// Those that change if the unset bits do. It suits steps that move bits.
  Bitwise
};

struct Step {
  void (*Run)(Warp &, const Step &, LaneMask Active);
  /// What Run needs besides the operands.
  const void *State;
  ArrayRef<Value> In, Out;
  /// The slot of the predicate that guards it, or 0.
  uint32_t Guard = 0;
  bool GuardNegated = false;
  /// Whether it is the first step of an instruction.
  bool Counts = false;
  Spread Unset = Spread::Stops;
  const Origin *From;
};

/// A variable at an offset in a frame or among a kernel's parameters.
struct PlacedVariable {
  StringRef Name;
  uint64_t Offset, Size;
  bool IsParameter;
};

struct Code {
  Function *Owner;
  std::vector<Step> Steps;
  /// For each label, its index in Steps.
  std::vector<uint32_t> Labels;
  std::vector<StringRef> SlotNames;

  /// A device function's begin with its parameters and then its results.
  std::vector<PlacedVariable> FrameVariables;
  uint64_t FrameSize = 0, FrameAlign = 16;

  /// The shared variables and the functions that it names.
  std::vector<const Declaration *> Shared;
  std::vector<Function *> Callees;

  /// These hold what the steps point to.
  std::vector<Body::VariableInfo> Variables;
  llvm::BumpPtrAllocator Storage;
};

} // namespace offload::executor

#endif
