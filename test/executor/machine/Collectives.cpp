#include "test/executor/machine/Collectives.h"
#include "test/executor/Report.h"
#include "test/executor/machine/Warp.h"

namespace offload::executor {

LaneMask Collectives::finishGroups(LaneMask Live) {
  LaneMask Finished = 0;
  for (LaneMask Left = Waiting; Left;) {
    unsigned Leader = firstLane(Left);
    LaneMask Group = 0;
    forLanes(Members[Leader] & Waiting, [&](unsigned Lane) {
      if (Members[Lane] == Members[Leader] &&
          Operations[Lane] == Operations[Leader])
        Group |= 1U << Lane;
    });
    Left &= ~Group;
    if (Group != (Members[Leader] & Live))
      continue;
    if (auto [Finish, Mode] = Operations[Leader]; Finish)
      Finish(*this, Group, Mode);
    Finished |= Group;
  }
  Waiting &= ~Finished;
  return Finished;
}

void Collectives::arrive(Warp &Owner, LaneMask Arriving,
                         const Lanes &MemberMasks, const Operation &Wanted) {
  forLanes(Arriving, [&](unsigned Lane) {
    Members[Lane] = MemberMasks[Lane];
    Operations[Lane] = Wanted;
    UnsetInResult[Lane] = 0;
    if (!hasLane(Members[Lane], Lane))
      Owner.fail(Lane, "the thread is not in its own member mask, " +
                           hex(Members[Lane]));
  });
  Waiting |= Arriving;
  LaneMask Finished = finishGroups(Owner.Live);
  if (Arriving & ~Finished)
    Owner.suspend(Arriving & ~Finished);
  if (Finished & ~Arriving)
    Owner.resume(Finished & ~Arriving);
}

void Collectives::noteExit(Warp &Owner) {
  if (LaneMask Finished = finishGroups(Owner.Live))
    Owner.resume(Finished);
}

} // namespace offload::executor
