// A warning about the build's surroundings, and not about a job. What jobs
// print is kept with their results, so this goes past them to the user.

#ifndef OFFLOAD_SUPPORT_PROCESS_ALARM_H
#define OFFLOAD_SUPPORT_PROCESS_ALARM_H

#include "support/LLVM.h"
#include "support/process/Descriptor.h"
#include <atomic>

namespace offload {

/// Make it before the jobs start. They then share it.
class Alarm {
public:
  Alarm();
  Alarm(const Alarm &) = delete;
  ~Alarm();

  bool isRaised() const { return *Raised; }
  /// Only the first call prints.
  void raise(const Twine &Warning) const;

private:
  Descriptor UsersStream;
  std::atomic<bool> *Raised;
};

} // namespace offload

#endif
