// Decides whether one more job may run now.

#ifndef OFFLOAD_DRIVER_EXEC_SLOTS_JOBSLOTS_H
#define OFFLOAD_DRIVER_EXEC_SLOTS_JOBSLOTS_H

#include "driver/exec/slots/Jobserver.h"
#include "driver/exec/slots/MachineLoad.h"
#include <chrono>
#include <deque>

namespace offload {

class JobSlots {
public:
  /// Reads MAKEFLAGS, so construct it before opening any file. \p Root is for
  /// Resources.h.
  explicit JobSlots(StringRef Root = "");

  /// The user's own limit replaces the number of cores, and other drivers are
  /// then not waited for. A jobserver still is.
  void setLimit(unsigned Jobs);

  /// The first always succeeds: whoever started us has counted that one.
  bool tryAcquire();
  void release();
  /// A job has taken this many bytes, so the next may too.
  void expectMemory(uint64_t Bytes) { JobMemory = std::max(JobMemory, Bytes); }

  /// What to wait for after a refusal, besides the end of one of our jobs.
  struct Wakeup {
    int Descriptor = -1;
    int Milliseconds = -1;
  };
  Wakeup wakeup() const;

private:
  bool hasMemoryForAnother();
  std::optional<Jobserver> Server;
  MachineLoad Load;
  unsigned Cores, Limit, Running = 0;
  bool SharesCores = true, LacksMemory = false;
  std::string Root;
  /// When the latest jobs started.
  std::deque<std::chrono::steady_clock::time_point> Starts;
  uint64_t JobMemory = 512 << 20;
};

} // namespace offload

#endif
