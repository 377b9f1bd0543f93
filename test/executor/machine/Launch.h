// A request to run a kernel, from the host or from another kernel.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_LAUNCH_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_LAUNCH_H

#include "test/executor/load/Image.h"
#include "test/executor/machine/Device.h"

namespace offload::executor {

struct Launch {
  Function *Kernel;
  Dim3 GridShape, BlockShape;
  uint64_t DynamicShared = 0;
  std::optional<Dim3> ClusterShape;
  bool Cooperative = false;
  std::vector<uint8_t> Parameters;

  std::optional<Dim3> cluster() const {
    return ClusterShape ? ClusterShape : Kernel->Syntax->ClusterShape;
  }
};

/// The shared variables that \p Kernel reaches without a call through a
/// pointer.
std::vector<const Declaration *> staticShared(Function &Kernel);
uint64_t staticSharedBytes(Function &Kernel);
uint64_t maxDynamicShared(Function &Kernel);
uint64_t maxThreads(const Function &Kernel);

/// How many blocks fit on one multiprocessor.
unsigned occupancy(const Device &Gpu, Function &Kernel, uint64_t Threads,
                   uint64_t DynamicShared);

/// What the runtime says to \p Wanted before it runs.
Status validate(const Device &Gpu, const Launch &Wanted);

} // namespace offload::executor

#endif
