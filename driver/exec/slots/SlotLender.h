// Lends the slots that no job needs to the running jobs that can use more than
// one. ExtraSlots is the job's end of it.

#ifndef OFFLOAD_DRIVER_EXEC_SLOTS_SLOTLENDER_H
#define OFFLOAD_DRIVER_EXEC_SLOTS_SLOTLENDER_H

#include "driver/exec/Child.h"
#include "driver/exec/report/Timeline.h"
#include "driver/exec/slots/JobSlots.h"

namespace offload {

class SlotLender {
public:
  SlotLender(JobSlots &Slots, Timeline &Times) : Slots(Slots), Times(Times) {}

  /// Says whether \p What was a request about extra slots.
  bool handle(JobID ID, const Child &Process, Request What);
  /// Returns whether a job still wants one.
  bool lend(const std::map<JobID, Child> &Children);
  /// For a job that pauses or has ended.
  void takeAllBack(JobID ID);

private:
  void takeOneBack(JobID ID);

  JobSlots &Slots;
  Timeline &Times;
  std::deque<JobID> Wanting;
  std::map<JobID, unsigned> Lent;
};

} // namespace offload

#endif
