#include "test/executor/decode/SpecialRegisters.h"
#include "test/executor/machine/Grid.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace offload::executor {

using ShapeReader = Dim3 (*)(const Block &);
using Scalar = uint64_t (*)(const Warp &, unsigned Lane);

static ShapeReader findShape(StringRef Name) {
  return StringSwitch<ShapeReader>(Name)
      .Case("%ntid", [](auto &B) { return B.Launched.Config.BlockShape; })
      .Case("%ctaid", [](auto &B) { return B.Index; })
      .Case("%nctaid", [](auto &B) { return B.Launched.Config.GridShape; })
      .Case("%clusterid", [](auto &B) { return B.Group.Index; })
      .Case("%nclusterid", [](auto &B) { return B.Launched.clusters(); })
      .Case("%cluster_ctaid",
            [](auto &B) { return B.Launched.clusterShape().point(B.Rank); })
      .Case("%cluster_nctaid",
            [](auto &B) { return B.Launched.clusterShape(); })
      .Default(nullptr);
}

static Scalar findScalar(StringRef Name) {
#define READS(Expression)                                                      \
  []([[maybe_unused]] const Warp &W,                                           \
     [[maybe_unused]] unsigned Lane) -> uint64_t { return Expression; }
  return StringSwitch<Scalar>(Name)
      .Case("%laneid", READS(Lane))
      .Case("%warpid", READS(W.Index))
      .Case("%nwarpid", READS(device::ThreadsPerMultiprocessor / WarpSize))
      .Case("%smid", READS(W.Owner.Index.X % device::Multiprocessors))
      .Case("%nsmid", READS(device::Multiprocessors))
      .Case("%gridid", READS(W.Owner.Launched.Number))
      .Case("%lanemask_eq", READS(1U << Lane))
      .Case("%lanemask_lt", READS((1U << Lane) - 1))
      .Case("%lanemask_le", READS((2U << Lane) - 1))
      .Case("%lanemask_gt", READS(~1U << Lane))
      .Case("%lanemask_ge", READS(~0U << Lane))
      .Case("%cluster_ctarank", READS(W.Owner.Rank))
      .Case("%cluster_nctarank", READS(W.Owner.Group.Blocks.size()))
      .Case("%is_explicit_cluster",
            READS(W.Owner.Launched.Config.cluster().has_value()))
      .Case("%dynamic_smem_size", READS(W.Owner.Launched.Config.DynamicShared))
      .Case("%total_smem_size",
            READS(alignTo(staticSharedBytes(*W.Owner.Launched.Config.Kernel) +
                              W.Owner.Launched.Config.DynamicShared,
                          128)))
      // No profiler has set these counters going.
      .Cases({"%pm0", "%pm1", "%pm2", "%pm3"}, READS(0))
      // Cooperative groups find their scratch memory and their grid's barrier
      // through these three.
      .Case(
          "%reserved_smem_offset_1",
          READS(W.Owner.Rank * layout::SharedPerBlock + layout::ReservedShared))
      .Case("%envreg1", READS(W.Owner.Launched.Workspace >> 32))
      .Case("%envreg2", READS(W.Owner.Launched.Workspace))
      .Default(nullptr);
#undef READS
}

static void readThreadIndex(Decoder &D, Value Result, unsigned Axis) {
  D.emit(Result, {}, [Axis](Warp &Running, const Step &Own, LaneMask) {
    Dim3 Size = Running.Owner.Launched.Config.BlockShape;
    Dim3 At = Size.point(uint64_t(Running.Index) * WarpSize);
    for (uint64_t &Each : Running.write(Own.Out[0])) {
      Each = At[Axis];
      if (++At.X < Size.X)
        continue;
      At.X = 0;
      if (++At.Y < Size.Y)
        continue;
      At.Y = 0;
      ++At.Z;
    }
  });
}

static void readClock(Decoder &D, Value Result, unsigned Scale,
                      unsigned Shift) {
  D.emit(Result, {}, [=](Warp &Running, const Step &Own, LaneMask) {
    // The count of instructions lags behind, so each reading adds a tick.
    Device &Gpu = Running.Owner.Launched.Gpu;
    Running.write(Own.Out[0])
        .fill((Gpu.Instructions + (Gpu.ClockReadings += WarpSize)) * Scale >>
              Shift);
  });
}

Value readSpecialRegister(Decoder &D, const Operand &Named) {
  constexpr unsigned NanosecondsPerTick = 10;
  Value Result = D.temporary();
  StringRef Name = Named.Name;
  size_t Axis = Named.Suffix.size() == 1 ? StringRef("xyz").find(Named.Suffix)
                                         : StringRef::npos;
  D.require(!Named.Negated && !Named.Number);
  if (Name == "%tid" && Axis < 3) {
    readThreadIndex(D, Result, Axis);
  } else if (ShapeReader Read = findShape(Name); Read && Axis < 3) {
    D.emit(Result, {}, [=](Warp &Running, const Step &Own, LaneMask) {
      Running.write(Own.Out[0]).fill(Read(Running.Owner)[Axis]);
    });
  } else if (Scalar Read = findScalar(Name)) {
    D.emit(Result, {}, [=](Warp &Running, const Step &Own, LaneMask Active) {
      Lanes &Out = Running.write(Own.Out[0]);
      forLanes(Active, [&](unsigned Lane) { Out[Lane] = Read(Running, Lane); });
    });
  } else if (is_contained({"%clock", "%clock64", "%clock_hi", "%globaltimer",
                           "%globaltimer_lo", "%globaltimer_hi"},
                          Name)) {
    readClock(D, Result, Name.contains("timer") ? NanosecondsPerTick : 1,
              Name.ends_with("_hi") ? 32 : 0);
  } else {
    D.reject("the register " + Name);
  }
  return Result;
}

} // namespace offload::executor
