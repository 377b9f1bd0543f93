// The sixteen barriers of a block, and its share of its cluster's barrier.

#ifndef OFFLOAD_TEST_EXECUTOR_MACHINE_BARRIERS_H
#define OFFLOAD_TEST_EXECUTOR_MACHINE_BARRIERS_H

#include "test/executor/machine/Code.h"

namespace offload::executor {

struct Block;

struct BarrierUse {
  enum KindType : uint8_t { Sync, Arrive, Count, And, Or };

  KindType Kind;
  /// All threads must then come to the same instruction.
  bool Aligned;
  uint32_t Number;
  /// Zero stands for the whole block.
  uint32_t Threads;
  const Origin *From;
};

class Barriers {
public:
  /// \p Votes has the predicates of a reduction, whose result is left in each
  /// warp's Collectives.
  void arrive(Warp &At, LaneMask Arriving, const BarrierUse &Use,
              LaneMask Votes);
  void arriveInCluster(Warp &At, LaneMask Arriving);
  void waitInCluster(Warp &At, LaneMask Which);
  void noteExit(Warp &At);

private:
  struct WarpState {
    /// Lanes that wait for the rest of their warp.
    LaneMask Gathered = 0;
    LaneMask Votes = 0;
    BarrierUse Use;
    LaneMask ArrivedInCluster = 0, WaitingInCluster = 0;
  };
  struct Barrier {
    /// A bit for each warp.
    uint32_t Arrived = 0, Waiting = 0;
    unsigned Voters = 0, TrueVotes = 0;
    BarrierUse Use;
  };

  void admitWarp(Warp &At);
  void releaseIfComplete(Block &Owner, Barrier &Bar);
  static void releaseClusterIfComplete(Block &Member);

  std::array<WarpState, 32> Warps;
  std::array<Barrier, 16> Named;
  /// Whether it is worth looking at the cluster's barrier after an exit.
  bool ClusterIsGathering = false;
};

} // namespace offload::executor

#endif
