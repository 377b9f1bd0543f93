// The functions that device code calls and no PTX defines: printf, assert,
// malloc, and those of the device runtime.

#ifndef OFFLOAD_TEST_EXECUTOR_RUNTIME_SYSTEMCALLS_H
#define OFFLOAD_TEST_EXECUTOR_RUNTIME_SYSTEMCALLS_H

#include "test/executor/machine/Warp.h"

namespace offload::executor {

/// Where a call's arguments and result are in the caller's frame.
struct CallSite {
  ArrayRef<PlacedVariable> Results, Arguments;
};

/// One thread's call.
struct SystemCall {
  Warp &By;
  unsigned Lane;
  const CallSite &Site;

  template <class T = uint64_t> T argument(size_t Index) const {
    T Passed{};
    if (Index >= Site.Arguments.size() ||
        Site.Arguments[Index].Size != sizeof(T))
      By.fail(Lane, "the call has the wrong arguments");
    std::memcpy(&Passed,
                By.local(Lane, By.frame().Base + Site.Arguments[Index].Offset),
                sizeof(T));
    return Passed;
  }

  /// These take generic addresses, and check them.
  const uint8_t *readable(uint64_t Address, uint64_t Size,
                          uint64_t Align = 1) const;
  uint8_t *writable(uint64_t Address, uint64_t Size, uint64_t Align = 1) const;
  std::string string(uint64_t Address, size_t Longest = ~size_t(0)) const;
};

using SystemFunction = uint64_t (*)(const SystemCall &);

uint64_t callPrintf(const SystemCall &Call);
/// \p Name has no prefix, as in "GetDevice".
SystemFunction findInDeviceRuntime(StringRef Name);

void callSystem(Warp &By, LaneMask Which, StringRef Name, const CallSite &Site);

} // namespace offload::executor

#endif
