// A kernel while it runs. Clusters run one after another, on the calling
// thread. If one does not end within a time slice, more are started beside it,
// up to the number that the device holds, so that blocks can wait for one
// another.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_GRID_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_GRID_H

#include "test/executor/machine/Barriers.h"
#include "test/executor/machine/Launch.h"
#include "test/executor/machine/Warp.h"
#include "llvm/ADT/DenseMap.h"

namespace offload::executor {

class Grid;
struct Cluster;

struct Block {
  Block(Grid &Launched, Cluster &Group, Dim3 Index, unsigned Rank);

  Grid &Launched;
  Cluster &Group;
  const Dim3 Index;
  /// In its cluster.
  const unsigned Rank;
  unsigned LiveThreads;
  std::deque<Warp> Warps;
  Barriers Bars;
  /// The bytes of each of Grid::shared(), once it has been used.
  std::vector<std::vector<uint8_t>> Shared;
};

/// A kernel without clusters has one block in each.
struct Cluster {
  Dim3 Index;
  std::deque<Block> Blocks;
};

class Grid {
public:
  Grid(Device &Gpu, Launch Config);
  /// Runs the kernel, and then those that it has launched.
  void run();

  const Code &entry() const { return Entry; }
  Dim3 clusterShape() const { return Config.cluster().value_or(Dim3()); }
  Dim3 clusters() const;

  /// The reserved memory, the dynamic memory, and then each variable.
  ArrayRef<PlacedVariable> shared() const { return Shared; }
  uint64_t sharedAddress(const Declaration &Variable);

  Frame &takeFrame(const Code &For);
  void returnFrame(Frame &Done);

  Device &Gpu;
  Launch Config;
  const uint64_t Number;
  /// The address of the barrier of a cooperative launch, or else 0.
  uint64_t Workspace = 0;

  /// What kernels have asked of the device runtime.
  struct Nested {
    /// For each parameter buffer, the launch that it is for, if that is known.
    std::map<uint64_t, Launch> Prepared;
    std::vector<Launch> Launches, TailLaunches;
    /// By the index of the thread in the grid.
    std::map<uint64_t, Status> LastErrors;
  } Children;

private:
  void startCluster(Cluster &Into, uint64_t Index);
  /// Returns whether all its threads have exited.
  bool runCluster(Cluster &Running);
  void runClusters();

  const Code &Entry;
  std::vector<PlacedVariable> Shared;
  llvm::DenseMap<const Declaration *, uint64_t> SharedAddresses;
  uint64_t NextShared = layout::StaticShared;
  std::deque<Frame> Frames;
  llvm::DenseMap<const Code *, std::vector<Frame *>> FreeFrames;
};

} // namespace offload::executor

#endif
