// The slots that a job has borrowed, beside its own.

#ifndef OFFLOAD_DRIVER_EXEC_SLOTS_EXTRASLOTS_H
#define OFFLOAD_DRIVER_EXEC_SLOTS_EXTRASLOTS_H

#include "driver/exec/Supervisor.h"

namespace offload {

class ExtraSlots {
public:
  /// Without \p Executor, there are none to be had.
  explicit ExtraSlots(const Supervisor *Executor) : Executor(Executor) {}
  ExtraSlots(const ExtraSlots &) = delete;
  /// Gives all of them back.
  ~ExtraSlots();

  unsigned count() const { return Held; }
  /// Takes one if one is free now.
  bool tryTake();
  /// Asks for one, and returns a descriptor that is readable once accept() can
  /// take it, or -1.
  int request();
  void accept();
  void giveOneBack();

private:
  void cancel();

  const Supervisor *Executor;
  unsigned Held = 0;
  bool HasAsked = false;
};

} // namespace offload

#endif
