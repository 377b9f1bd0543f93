#include "test/executor/machine/Launch.h"
#include "test/executor/decode/Decode.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace offload::executor {

std::vector<const Declaration *> staticShared(Function &Kernel) {
  SetVector<Function *> Reached;
  SetVector<const Declaration *, std::vector<const Declaration *>> Found;
  Reached.insert(&Kernel);
  for (size_t Index = 0; Index < Reached.size(); ++Index) {
    const Code &Each = codeOf(*Reached[Index]);
    Found.insert_range(Each.Shared);
    Reached.insert_range(Each.Callees);
  }
  return Found.takeVector();
}

uint64_t staticSharedBytes(Function &Kernel) {
  uint64_t Bytes = 0;
  for (const Declaration *Each : staticShared(Kernel))
    Bytes = alignTo(Bytes, Each->Align) + Each->Size;
  return Bytes;
}

uint64_t maxDynamicShared(Function &Kernel) {
  return Kernel.MaxDynamicShared.value_or(
      device::SharedPerBlock -
      std::min(staticSharedBytes(Kernel), device::SharedPerBlock));
}

uint64_t maxThreads(const Function &Kernel) {
  const FunctionSyntax &Syntax = *Kernel.Syntax;
  std::optional<Dim3> Bound =
      Syntax.MaxThreads ? Syntax.MaxThreads : Syntax.RequiredThreads;
  return std::min<uint64_t>(Bound ? Bound->volume() : ~0ULL,
                            device::ThreadsPerBlock);
}

unsigned occupancy(const Device &Gpu, Function &Kernel, uint64_t Threads,
                   uint64_t DynamicShared) {
  if (!Threads || Threads > maxThreads(Kernel))
    return 0;
  uint64_t Shared =
      staticSharedBytes(Kernel) + DynamicShared + layout::ReservedSharedSize;
  return std::min<uint64_t>(
      {device::BlocksPerMultiprocessor,
       device::ThreadsPerMultiprocessor / alignTo(Threads, WarpSize),
       Gpu.sharedPerMultiprocessor() / Shared});
}

Status validate(const Device &Gpu, const Launch &Wanted) {
  Function &Kernel = *Wanted.Kernel;
  Dim3 Cluster = Wanted.cluster().value_or(Dim3());
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (Wanted.GridShape[Axis] - 1 >= device::LargestGrid[Axis] ||
        Wanted.BlockShape[Axis] - 1 >= device::LargestBlock[Axis])
      return Status::InvalidConfiguration;
    if (!Cluster[Axis] || Wanted.GridShape[Axis] % Cluster[Axis])
      return Status::InvalidClusterSize;
  }
  uint64_t Threads = Wanted.BlockShape.volume();
  if (Threads > device::ThreadsPerBlock)
    return Status::InvalidConfiguration;
  if (Cluster.volume() > device::BlocksPerCluster)
    return Status::InvalidClusterSize;
  if (Threads > maxThreads(Kernel) ||
      Wanted.BlockShape !=
          Kernel.Syntax->RequiredThreads.value_or(Wanted.BlockShape) ||
      Wanted.DynamicShared > maxDynamicShared(Kernel))
    return Status::InvalidValue;
  if (Wanted.Cooperative &&
      Wanted.GridShape.volume() >
          uint64_t(device::Multiprocessors) *
              occupancy(Gpu, Kernel, Threads, Wanted.DynamicShared))
    return Status::CooperativeLaunchTooLarge;
  return Status::Success;
}

} // namespace offload::executor
