// Where the lanes of a warp meet for shfl.sync, vote.sync and the like. They
// may come from different instructions, and at different times.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_COLLECTIVES_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_COLLECTIVES_H

#include "test/executor/machine/Code.h"

namespace offload::executor {

class Collectives {
public:
  /// Lanes meet only if they agree on both of these, and on the members.
  struct Operation {
    /// Sets the results of the lanes in Group.
    void (*Finish)(Collectives &, LaneMask Group, uint64_t Mode);
    uint64_t Mode;

    friend bool operator==(const Operation &, const Operation &) = default;
  };

  /// The operands of the \p Arriving lanes must be in place. Those whose group
  /// is not complete are suspended.
  void arrive(Warp &Owner, LaneMask Arriving, const Lanes &MemberMasks,
              const Operation &Wanted);
  /// Lanes that have exited are not waited for.
  void noteExit(Warp &Owner);

  /// Each lane's operands, and the unset bits of the first.
  Lanes A, B, C, UnsetInA;
  /// Each lane's results. Barriers leave theirs here too.
  Lanes Result, Flag, UnsetInResult;

private:
  /// Returns the lanes whose groups were complete.
  LaneMask finishGroups(LaneMask Live);

  LaneMask Waiting = 0;
  std::array<LaneMask, WarpSize> Members;
  std::array<Operation, WarpSize> Operations;
};

} // namespace offload::executor

#endif
