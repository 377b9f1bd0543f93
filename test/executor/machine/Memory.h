// Global memory, and the layout of the device's addresses. Every state space
// has a range of its own, both inside and outside its generic window, so an
// address that is used in the wrong space, or without its cvta, is never valid.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_MEMORY_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_MEMORY_H

#include "test/executor/ptx/Types.h"
#include <map>

namespace offload::executor {

namespace layout {

/// Each block of a cluster has this much, in the order of their ranks.
inline constexpr uint64_t SharedPerBlock = 1 << 24;
inline constexpr uint64_t ReservedShared = 1 << 10,
                          ReservedSharedSize = 1 << 10, StaticShared = 1 << 16,
                          DynamicShared = 1 << 23;
inline constexpr uint64_t Local = 0x20000000, Param = 0x30000000,
                          Const = 0x40000000, Functions = 0x70000000;
/// The host's code crashes if it uses one of these, as it would with a GPU.
inline constexpr uint64_t Variables = 0x2100'0000'0000,
                          Device = 0x2200'0000'0000;
/// Managed and pinned memory is mapped from here on.
inline constexpr uint64_t Mapped = 0x3000'0000'0000;

inline bool isDeviceOnly(uint64_t Address) { return Address >> 44 == 2; }

/// What cvta adds to an address in \p Home.
inline uint64_t window(Space Home) {
  if (Home == Space::Generic || Home == Space::Global)
    return 0;
  return 0x2000'0000'0000 +
         (uint64_t(Home == Space::Cluster ? Space::Shared : Home) << 32);
}

/// The space whose window holds \p Address.
inline Space spaceOf(uint64_t Address) {
  for (Space Each : {Space::Shared, Space::Local, Space::Const, Space::Param})
    if ((Address - window(Each)) >> 32 == 0)
      return Each;
  return Space::Global;
}

} // namespace layout

/// What memory and registers hold before they are written. It is not zero, and
/// it is the same in every run.
inline constexpr uint8_t GarbageByte = 0xA5;

struct Allocation {
  enum KindType : uint8_t {
    Device,
    /// From malloc in a kernel.
    Heap,
    Variable,
    /// A constant variable, at its generic address.
    Constant,
    /// The host can use the address of these three.
    Managed,
    Pinned,
    Registered
  };

  KindType Kind;
  uint64_t Address, Size;
  uint8_t *Bytes;
  /// Of a variable.
  StringRef Name;
  bool OwnsBytes = true;

  bool holds(uint64_t Start, uint64_t Count) const {
    return Start - Address <= Size && Count <= Size - (Start - Address);
  }
};

class Memory {
public:
  /// Returns null if there is not enough. No device address is used twice, and
  /// there is a gap after each allocation.
  Allocation *allocate(Allocation::KindType Kind, uint64_t Size,
                       uint64_t Align = 1);
  /// Gives a constant variable a global address too, as the runtime API does.
  Allocation &alias(const Allocation &Constant);
  void registerHost(void *Bytes, uint64_t Size);
  void release(const Allocation &Gone);
  /// As free does. Returns whether \p Address was from one of \p Kinds.
  bool release(uint64_t Address, ArrayRef<Allocation::KindType> Kinds);
  void releaseAll();

  /// The allocation that has the byte at \p Address, if any.
  const Allocation *find(uint64_t Address) const;
  /// The last one that starts at or before \p Address, if any.
  const Allocation *before(uint64_t Address) const;
  uint64_t used() const { return Used; }

  static constexpr uint64_t Capacity = 4ULL << 30;

private:
  uint64_t reserve(Allocation::KindType Kind, uint64_t Size, uint64_t Align);
  Allocation &add(const Allocation &New);

  std::map<uint64_t, Allocation> Live;
  uint64_t Used = 0;
  uint64_t NextDevice = layout::Device, NextMapped = layout::Mapped,
           NextVariable = layout::Variables,
           NextConstant = layout::window(Space::Const) + layout::Const;
};

} // namespace offload::executor

#endif
