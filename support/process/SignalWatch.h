// Holds back the signals that end a process while jobs run, so that the
// executor can tidy up first, and tells it when a child ends.

#ifndef OFFLOAD_SUPPORT_PROCESS_SIGNALWATCH_H
#define OFFLOAD_SUPPORT_PROCESS_SIGNALWATCH_H

#include "support/process/Descriptor.h"
#include <csignal>

namespace offload {

class SignalWatch {
public:
  SignalWatch();
  /// Delivers the signal that was held back, if any.
  ~SignalWatch();

  /// Readable when a signal has come.
  int descriptor() const { return Signals.get(); }
  /// Reads the signals that have come, and says whether one tells us to stop.
  bool interrupted();

  const sigset_t &originalMask() const { return Original; }

private:
  sigset_t Original{};
  Descriptor Signals;
  int Held = 0;
};

} // namespace offload

#endif
