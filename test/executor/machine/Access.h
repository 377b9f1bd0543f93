// Turns a thread's addresses into the executor's, and checks each access: its
// state space, its bounds and its alignment.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_ACCESS_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_ACCESS_H

#include "test/executor/machine/Warp.h"

namespace offload::executor {

/// Serves one step. It remembers the last variable or allocation, which the
/// next lane nearly always uses too.
class Access {
public:
  enum KindType : uint8_t { Read, Write, Atomic };

  Access(Warp &By, Space Stated, KindType Kind, uint64_t Size, uint64_t Align)
      : By(By), Stated(Stated), Kind(Kind), Size(Size), Align(Align) {}

  /// For an instruction whose generic addresses must be in \p Only.
  Access &within(Space Only) {
    Required = Only;
    return *this;
  }

  uint8_t *at(uint64_t Address, unsigned Lane) {
    if (Address - Start >= Starts || (Address & (Align - 1)))
      locate(Address, Lane);
    return Bytes + (Address - Start) + Lane * LaneStride;
  }

  /// The space in which the last address was.
  Space space() const { return Found; }

private:
  /// A variable or an allocation. It is the nearest if none has the address.
  struct Region {
    StringRef Name;
    uint64_t Start = 0, Size = 0;
    uint8_t *Bytes = nullptr;
    uint64_t LaneStride = 0;
    bool ReadOnly = false;
  };

  void locate(uint64_t Address, unsigned Lane);
  Region inGlobal(uint64_t Address, Space Home) const;
  Region inShared(uint64_t Address, unsigned Lane) const;
  Region inLocal(uint64_t Address, unsigned Lane) const;
  Region inParameters(uint64_t Address) const;
  [[noreturn]] void fail(uint64_t Address, unsigned Lane,
                         const Twine &Why) const;

  Warp &By;
  Space Stated, Required = Space::Generic, Found = Space::Generic;
  KindType Kind;
  uint64_t Size, Align;
  /// An access can begin at any of Starts addresses from Start on.
  uint64_t Start = 0, Starts = 0;
  uint8_t *Bytes = nullptr;
  uint64_t LaneStride = 0;
};

} // namespace offload::executor

#endif
