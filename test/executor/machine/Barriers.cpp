#include "test/executor/machine/Barriers.h"
#include "test/executor/Settings.h"
#include "test/executor/machine/Grid.h"

using namespace llvm;

namespace offload::executor {

static std::string otherLine(const Warp &At, const BarrierUse &Use) {
  const Module &Source = *At.frame().Running->Owner->Home->Source;
  const char *Place = Use.From->Text.begin();
  bool InSameModule = Place >= Source.Text.data() &&
                      Place < Source.Text.data() + Source.Text.size();
  return InSameModule ? "line " + std::to_string(Source.lineOf(Place))
                      : "another module";
}

void Barriers::arrive(Warp &At, LaneMask Arriving, const BarrierUse &Use,
                      LaneMask Votes) {
  unsigned Lane = firstLane(Arriving);
  if (Use.Number >= Named.size() || Use.Threads % WarpSize)
    At.fail(Lane, "there is no barrier " + Twine(Use.Number) + " for " +
                      Twine(Use.Threads) + " threads");
  auto Check = [&](const BarrierUse &Other, bool SameInstruction) {
    if (Other.Number != Use.Number || Other.Threads != Use.Threads ||
        (SameInstruction && Other.From != Use.From))
      At.fail(Lane, "not all threads reach this barrier: others wait at " +
                        otherLine(At, Other));
  };
  WarpState &Own = Warps[At.Index];
  if (Own.Gathered)
    Check(Own.Use, Own.Use.Aligned || Use.Aligned);
  // Warps may come from different instructions if they say how many will come.
  if (const Barrier &Bar = Named[Use.Number]; Bar.Arrived)
    Check(Bar.Use, Bar.Use.Aligned && Use.Aligned && !Use.Threads);
  Own.Use = Use;
  Own.Gathered |= Arriving;
  Own.Votes |= Votes & Arriving;
  At.suspend(Arriving);
  admitWarp(At);
}

void Barriers::admitWarp(Warp &At) {
  WarpState &Own = Warps[At.Index];
  if (!Own.Gathered || Own.Gathered != At.Live)
    return;
  Barrier &Bar = Named[Own.Use.Number];
  if (Bar.Arrived >> At.Index & 1)
    At.failWaiting("the warp arrives twice before the barrier completes");
  Bar.Use = Own.Use;
  Bar.Arrived |= 1U << At.Index;
  Bar.Voters += popcount(std::exchange(Own.Gathered, 0));
  Bar.TrueVotes += popcount(std::exchange(Own.Votes, 0));
  if (Own.Use.Kind == BarrierUse::Arrive)
    At.resume(AllLanes);
  else
    Bar.Waiting |= 1U << At.Index;
  releaseIfComplete(At.Owner, Bar);
}

void Barriers::releaseIfComplete(Block &Owner, Barrier &Bar) {
  if (!Bar.Arrived ||
      (Bar.Use.Threads ? popcount(Bar.Arrived) * WarpSize < Bar.Use.Threads
                       : Bar.Voters < Owner.LiveThreads))
    return;
  // PTX releases such a barrier, but a compiler's mistake looks the same.
  uint64_t Missing = Owner.Launched.Config.BlockShape.volume() - Bar.Voters;
  if (!Bar.Use.Threads && Missing && Bar.Waiting && !settings().AllowEarlyExit)
    Owner.Warps[firstLane(Bar.Waiting)].failWaiting(
        "not all threads reach this barrier: " + Twine(Missing) +
        " have exited (OFFLOAD_EXECUTOR=allow-early-exit permits that)");
  uint64_t Result = Bar.Use.Kind == BarrierUse::And
                        ? Bar.TrueVotes == Bar.Voters
                    : Bar.Use.Kind == BarrierUse::Or ? Bar.TrueVotes != 0
                                                     : Bar.TrueVotes;
  forLanes(Bar.Waiting, [&](unsigned Index) {
    Warp &Each = Owner.Warps[Index];
    if (Bar.Use.Kind >= BarrierUse::Count)
      Each.Meeting.Result.fill(Result);
    Each.resume(AllLanes);
  });
  Bar = {};
}

void Barriers::releaseClusterIfComplete(Block &Member) {
  for (Block &Each : Member.Group.Blocks)
    for (const Warp &Threads : Each.Warps)
      if (Threads.Live & ~Each.Bars.Warps[Threads.Index].ArrivedInCluster)
        return;
  for (Block &Each : Member.Group.Blocks) {
    Each.Bars.ClusterIsGathering = false;
    for (Warp &Threads : Each.Warps) {
      WarpState &State = Each.Bars.Warps[Threads.Index];
      State.ArrivedInCluster = 0;
      Threads.resume(std::exchange(State.WaitingInCluster, 0));
    }
  }
}

void Barriers::arriveInCluster(Warp &At, LaneMask Arriving) {
  LaneMask &Arrived = Warps[At.Index].ArrivedInCluster;
  if (Arrived & Arriving)
    At.fail(firstLane(Arrived & Arriving),
            "the thread arrives twice before the barrier completes");
  Arrived |= Arriving;
  for (Block &Each : At.Owner.Group.Blocks)
    Each.Bars.ClusterIsGathering = true;
  releaseClusterIfComplete(At.Owner);
}

void Barriers::waitInCluster(Warp &At, LaneMask Which) {
  WarpState &Own = Warps[At.Index];
  if (LaneMask Early = Which & Own.ArrivedInCluster) {
    Own.WaitingInCluster |= Early;
    At.suspend(Early);
  }
}

void Barriers::noteExit(Warp &At) {
  admitWarp(At);
  for (Barrier &Each : Named)
    releaseIfComplete(At.Owner, Each);
  if (ClusterIsGathering)
    releaseClusterIfComplete(At.Owner);
}

} // namespace offload::executor
