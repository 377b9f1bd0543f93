// Lets the drivers on one machine count each other's running jobs.
//
// Each holds a read lock on a range of a file that every process can open. The
// range starts at a place of its own and is one byte long for each job. So no
// file is created, nobody ever waits, and the kernel tidies up after a crash.

#ifndef OFFLOAD_DRIVER_EXEC_SLOTS_MACHINELOAD_H
#define OFFLOAD_DRIVER_EXEC_SLOTS_MACHINELOAD_H

#include "support/process/Descriptor.h"

namespace offload {

class MachineLoad {
public:
  explicit MachineLoad(const char *Path = "/proc/loadavg");

  void publish(unsigned RunningJobs);
  unsigned jobsOfOthers() const;

private:
  Descriptor File;
};

} // namespace offload

#endif
