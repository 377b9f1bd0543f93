// bar and barrier, for a warp, a block and a cluster.

#include "test/executor/instructions/Instructions.h"
#include "test/executor/machine/Grid.h"

using namespace llvm;

namespace offload::executor {

static void decodeClusterBarrier(Decoder &D) {
  D.ignore({"aligned", "release", "acquire", "relaxed"});
  D.emit({}, {},
         [Waits = D.expectOneOf({"arrive", "wait"})](
             Warp &Running, const Step &, LaneMask Active) {
           if (Waits)
             Running.Owner.Bars.waitInCluster(Running, Active);
           else
             Running.Owner.Bars.arriveInCluster(Running, Active);
         });
}

static void decodeBarrier(Decoder &D) {
  if (D.take("cluster"))
    return decodeClusterBarrier(D);
  if (D.take("warp")) {
    D.require(D.take("sync"));
    return synchronizeLanes(D, D.source(0, U32));
  }
  D.take("cta");
  bool Reduces = D.take("red");
  bool Aligned = D.take("aligned") || D.opcode() == "bar";
  auto Kind = static_cast<BarrierUse::KindType>(
      D.expectOneOf({"sync", "arrive", "popc", "and", "or"}));
  D.require(Reduces == (Kind >= BarrierUse::Count));

  // A reduction has a result in front, and a predicate at the end.
  unsigned First = Reduces;
  bool HasCount = D.operandCount() > 1 + 2 * First;
  D.emit({},
         {D.source(First, U32).deciding(),
          HasCount ? D.source(First + 1, U32).deciding() : D.constant(0),
          Reduces ? D.source(D.operandCount() - 1, Pred).deciding()
                  : D.constant(0)},
         [=](Warp &Running, const Step &Own, LaneMask Active) {
           unsigned Lane = firstLane(Active);
           Running.Owner.Bars.arrive(
               Running, Active,
               {Kind, Aligned, Lo_32(Running.read(Own.In[0])[Lane]),
                Lo_32(Running.read(Own.In[1])[Lane]), Own.From},
               Reduces ? Running.truth(Own.In[2]) : 0);
         });
  if (Reduces)
    D.emit(D.result(0, D.type()), {},
           [](Warp &Running, const Step &Own, LaneMask Active) {
             forLanes(Active, [&](unsigned Lane) {
               Running.write(Own.Out[0])[Lane] = Running.Meeting.Result[Lane];
             });
           });
}

ArrayRef<Opcode> barrierOpcodes() {
  static constexpr Opcode All[] = {{"bar", decodeBarrier},
                                   {"barrier", decodeBarrier}};
  return All;
}

} // namespace offload::executor
