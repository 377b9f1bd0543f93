// The GPU that the executor presents: its limits, and what lasts from one
// launch to the next.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_DEVICE_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_DEVICE_H

#include "test/executor/machine/Memory.h"

namespace offload::executor {

/// The errors of cudaError_t that the executor gives.
enum class Status : int { // NOLINT(performance-enum-size): the ABI's size.
  Success = 0,
  InvalidValue = 1,
  MemoryAllocation = 2,
  InvalidConfiguration = 9,
  InvalidPitchValue = 12,
  InvalidSymbol = 13,
  InvalidMemcpyDirection = 21,
  MissingConfiguration = 52,
  InvalidDeviceFunction = 98,
  InvalidDevice = 101,
  InvalidResourceHandle = 400,
  Assert = 710,
  HostMemoryAlreadyRegistered = 712,
  HostMemoryNotRegistered = 713,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
  InvalidClusterSize = 912
};

namespace device {

/// Programs size their grids by it, so a small number keeps them quick.
inline constexpr unsigned Multiprocessors = 4;
inline constexpr unsigned ThreadsPerBlock = 1024,
                          ThreadsPerMultiprocessor = 2048,
                          BlocksPerMultiprocessor = 16, BlocksPerCluster = 8;
inline constexpr Dim3 LargestBlock{1024, 1024, 64},
    LargestGrid{0x7FFFFFFF, 65535, 65535};
inline constexpr uint64_t SharedPerBlock = 48 << 10, LocalPerThread = 512 << 10;

} // namespace device

struct Device {
  Memory Global;
  /// As in 90.
  unsigned Capability = 0;
  /// A failed assertion or a trap. Every later call returns it.
  Status Fault = Status::Success;
  /// In thread-instructions. The device's clock is the sum of these two.
  uint64_t Instructions = 0, ClockReadings = 0;
  uint64_t Grids = 0;

  /// The limit that a kernel may ask for, which is an A100's or an H100's.
  uint64_t sharedPerBlockOptIn() const {
    return (Capability >= 90 ? 227 : 163) << 10;
  }
  uint64_t sharedPerMultiprocessor() const {
    return sharedPerBlockOptIn() + layout::ReservedSharedSize;
  }
  /// The value of a cudaDeviceAttr, if the executor knows that one.
  std::optional<int> attribute(int Which) const;
};

} // namespace offload::executor

#endif
