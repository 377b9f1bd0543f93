#include "test/executor/machine/Device.h"

namespace offload::executor {

std::optional<int> Device::attribute(int Which) const {
  // The numbers are those of cudaDeviceAttr in driver_types.h.
  const std::pair<int, uint64_t> Known[] = {
      {/*MaxThreadsPerBlock*/ 1, device::ThreadsPerBlock},
      {/*MaxBlockDimX*/ 2, device::LargestBlock.X},
      {/*MaxBlockDimY*/ 3, device::LargestBlock.Y},
      {/*MaxBlockDimZ*/ 4, device::LargestBlock.Z},
      {/*MaxGridDimX*/ 5, device::LargestGrid.X},
      {/*MaxGridDimY*/ 6, device::LargestGrid.Y},
      {/*MaxGridDimZ*/ 7, device::LargestGrid.Z},
      {/*MaxSharedMemoryPerBlock*/ 8, device::SharedPerBlock},
      {/*TotalConstantMemory*/ 9, 64 << 10},
      {/*WarpSize*/ 10, 32},
      {/*MaxPitch*/ 11, 0x7FFFFFFF},
      {/*MaxRegistersPerBlock*/ 12, 64 << 10},
      {/*ClockRate, in kHz*/ 13, 100'000},
      {/*TextureAlignment*/ 14, 256},
      {/*GpuOverlap*/ 15, 1},
      {/*MultiProcessorCount*/ 16, device::Multiprocessors},
      {/*KernelExecTimeout*/ 17, 0},
      {/*Integrated*/ 18, 0},
      {/*CanMapHostMemory*/ 19, 1},
      {/*ComputeMode*/ 20, 0},
      {/*ConcurrentKernels*/ 31, 1},
      {/*EccEnabled*/ 32, 0},
      {/*PciBusId*/ 33, 0},
      {/*PciDeviceId*/ 34, 0},
      {/*MemoryClockRate, in kHz*/ 36, 100'000},
      {/*GlobalMemoryBusWidth*/ 37, 64},
      {/*L2CacheSize*/ 38, 1 << 20},
      {/*MaxThreadsPerMultiProcessor*/ 39, device::ThreadsPerMultiprocessor},
      {/*AsyncEngineCount*/ 40, 1},
      {/*UnifiedAddressing*/ 41, 1},
      {/*PciDomainId*/ 50, 0},
      {/*TexturePitchAlignment*/ 51, 32},
      {/*ComputeCapabilityMajor*/ 75, Capability / 10},
      {/*ComputeCapabilityMinor*/ 76, Capability % 10},
      {/*StreamPrioritiesSupported*/ 78, 1},
      {/*MaxSharedMemoryPerMultiprocessor*/ 81, sharedPerMultiprocessor()},
      {/*MaxRegistersPerMultiprocessor*/ 82, 64 << 10},
      {/*ManagedMemory*/ 83, 1},
      {/*PageableMemoryAccess*/ 88, 0},
      {/*ConcurrentManagedAccess*/ 89, 1},
      {/*CanUseHostPointerForRegisteredMem*/ 91, 1},
      {/*CooperativeLaunch*/ 95, 1},
      {/*MaxSharedMemoryPerBlockOptin*/ 97, sharedPerBlockOptIn()},
      {/*HostRegisterSupported*/ 99, 1},
      {/*MaxBlocksPerMultiprocessor*/ 106, device::BlocksPerMultiprocessor},
      {/*ReservedSharedMemoryPerBlock*/ 111, layout::ReservedSharedSize},
      {/*MemoryPoolsSupported*/ 115, 1},
      {/*ClusterLaunch*/ 120, Capability >= 90}};
  for (auto [Number, Value] : Known)
    if (Number == Which)
      return Value;
  return std::nullopt;
}

} // namespace offload::executor
