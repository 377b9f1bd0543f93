// The threads of a warp, and the order in which they run.
//
// Lanes that are at the same step of the same call form a path, and run
// together. The path in the deepest call and at the earliest step runs first.
// With the order of decode/BlockOrder.h, paths then join as soon as they can. A
// path that loops for long gives way, so that every thread makes progress.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_WARP_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_WARP_H

#include "test/executor/machine/Code.h"
#include "test/executor/machine/Collectives.h"
#include "test/executor/machine/Device.h"

namespace offload::executor {

struct Block;

/// Which lanes of a register have unset bits, and which of those were written,
/// with a value that came from an unset register.
struct SlotState {
  LaneMask Unset, Written;
};

/// One call of a function, shared by the lanes that made it together.
struct Frame {
  const Code *Running;
  std::unique_ptr<Lanes[]> Registers;
  std::vector<SlotState> States;
  /// The unset bits of the Written lanes. It is allocated on first use.
  std::unique_ptr<Lanes[]> UnsetBits;

  Frame *Caller = nullptr;
  uint32_t ReturnStep = 0;
  /// Where the caller wants the result, as an offset in its frame.
  uint64_t ResultOffset = 0;
  unsigned Depth = 0;
  /// The lanes that have not returned.
  LaneMask Members = 0;
  /// Offsets in a thread's local memory. Only alloca makes the tops differ.
  uint32_t Base = 0;
  std::array<uint32_t, WarpSize> Tops;
};

/// A cp.async that has read its source, and has not been waited for.
struct PendingCopy {
  uint64_t Address;
  unsigned Size;
  /// How many groups have been committed since it began.
  unsigned Age;
  std::array<uint8_t, 16> Bytes;
};

class Warp {
public:
  Warp(Block &Owner, unsigned Index, LaneMask Threads);

  enum class Outcome : uint8_t { Idle, Blocked, OutOfTime };
  /// Runs until no lane can, or until the warp has had its share of time.
  Outcome run();

  const Lanes &read(const Value &Operand) const {
    return Operand.Constant ? *Operand.Constant : Registers[Operand.Slot];
  }
  Lanes &write(const Value &Operand) { return Registers[Operand.Slot]; }
  /// The lanes in which a predicate is true.
  LaneMask truth(const Value &Predicate) const;
  Frame &frame() const { return *Current.In; }
  uint8_t *local(unsigned Lane, uint64_t Offset) {
    return Local.data() + Lane * LocalStride + Offset;
  }
  uint64_t localStride() const { return LocalStride; }
  /// Makes each thread's stack at least \p Size bytes.
  void growStack(uint64_t Size, unsigned Lane);

  /// These act on some of the lanes that are running.
  void jump(LaneMask Which, uint32_t Target);
  void loop(uint32_t Target);
  Frame &call(LaneMask Which, const Code &Callee);
  void leaveFrame(LaneMask Which);
  void exit(LaneMask Which);
  void suspend(LaneMask Which);

  void resume(LaneMask Which);
  /// Ends the kernel. The program goes on, and gets \p Why from the runtime.
  void abort(Status Why);
  /// Notes a step of a kind with which threads wait for one another.
  void poll() { Patience -= PollCost; }
  void giveWay() { Patience = 0; }

  /// These end the program, and say where the warp is.
  [[noreturn]] void fail(unsigned Lane, const Twine &Why) const;
  [[noreturn]] void refuse(unsigned Lane, const Twine &What) const;
  /// For a warp in which every lane waits.
  [[noreturn]] void failWaiting(const Twine &Why);
  const Step &step() const { return Steps[Current.Next - 1]; }
  std::string describe(unsigned Lane) const;

  Block &Owner;
  const unsigned Index;
  /// The lanes that have not exited.
  LaneMask Live;
  /// The carry flag of add.cc and its relatives.
  LaneMask Carry = 0;
  Collectives Meeting;
  std::vector<std::vector<PendingCopy>> Copies;

private:
  struct Path {
    Frame *In;
    uint32_t Next;
    LaneMask Members;
    bool Waits;
  };

  /// In iterations of a loop.
  static constexpr int64_t TimeSlice = 1 << 14, PollCost = 1 << 8;

  Frame &enter(LaneMask Which, const Code &Callee, Frame *Caller);
  void drop(Frame &Left, LaneMask Which);
  void detach(LaneMask Which);
  void park(const Path &Parked);
  bool pickPath();
  void runPath();
  LaneMask guarded(const Step &Next, LaneMask Members) const;
  void endTimeSlice();

  Path Current{};
  const Step *Steps = nullptr;
  Lanes *Registers = nullptr;
  /// The current path ends before this step, where another may join it.
  uint32_t Stop = 0;
  llvm::SmallVector<Path, 4> Parked;

  int64_t Patience = TimeSlice;
  bool OutOfTime = false;
  /// The lanes that have run in this time slice, and those that give way.
  LaneMask Ran = 0, Deferred = 0;

  std::vector<uint8_t> Local;
  uint64_t LocalStride = 0;
};

} // namespace offload::executor

#endif
