// mbarrier and the asynchronous copies. A cp.async reaches its destination only
// when it is waited for, so that a missing wait gives a wrong result. A bulk
// copy is done at once.

#include "test/executor/instructions/Instructions.h"
#include "test/executor/machine/Access.h"

using namespace llvm;

namespace offload::executor {
namespace {

/// The eight bytes of an mbarrier, whose layout PTX leaves open. The state that
/// an arrival returns is a copy.
struct Mbarrier {
  /// Neither zeros nor garbage have this.
  static constexpr uint64_t ValidMark = 1;

  uint64_t Expected : 20, Pending : 20;
  int64_t Bytes : 21;
  uint64_t Phase : 1, Mark : 2;
};

} // namespace

static uint8_t *placeOf(Warp &Running, Address Where, unsigned Lane) {
  return Access(Running, Where.In, Access::Write, sizeof(Mbarrier),
                sizeof(Mbarrier))
      .within(Space::Shared)
      .at(Where.at(Running, Lane), Lane);
}

/// Applies \p Change to the mbarrier, and returns its state before that.
static Mbarrier update(Warp &Running, Address Where, unsigned Lane,
                       function_ref<void(Mbarrier &)> Change) {
  uint8_t *Place = placeOf(Running, Where, Lane);
  Mbarrier Old;
  std::memcpy(&Old, Place, sizeof(Old));
  if (Old.Mark != Mbarrier::ValidMark)
    Running.fail(Lane, "the mbarrier is not initialized");
  Mbarrier New = Old;
  Change(New);
  if (!New.Pending && !New.Bytes && (Old.Pending || Old.Bytes)) {
    New.Phase = !New.Phase;
    New.Pending = New.Expected;
  }
  std::memcpy(Place, &New, sizeof(New));
  return Old;
}

/// Adds a step that calls \p Act(Warp, Lane, Number), where \p Number is the
/// lane's value of \p Operand, and gives its result to \p Out.
template <class Action>
static void emitOnMbarrier(Decoder &D, Value Out, Address Where, Value Operand,
                           Action Act) {
  D.emit(Out, {Where.Base, Operand.deciding()},
         [Act](Warp &Running, const Step &Own, LaneMask Active) {
           forLanes(Active, [&](unsigned Lane) {
             uint64_t Result =
                 Act(Running, Lane, Running.read(Own.In[1])[Lane]);
             Running.write(Own.Out[0])[Lane] = Result;
           });
         });
}

static void decodeArrive(Decoder &D, bool Drops) {
  Address Where = D.address(1, D.space());
  bool Expects = D.take("expect_tx");
  D.take("noComplete");
  emitOnMbarrier(D, D.result(0, U64), Where,
                 D.operandCount() > 2 ? D.source(2, U32) : D.constant(1),
                 [=](Warp &Running, unsigned Lane, uint32_t Number) {
                   return std::bit_cast<uint64_t>(
                       update(Running, Where, Lane, [&](Mbarrier &State) {
                         uint32_t Count = Expects ? 1 : Number;
                         if (Count > State.Pending)
                           Running.fail(Lane,
                                        "the mbarrier expects fewer arrivals");
                         State.Bytes += Expects ? Number : 0;
                         State.Expected -= Drops ? Count : 0;
                         State.Pending -= Count;
                       }));
                 });
}

static void decodeWait(Decoder &D) {
  Address Where = D.address(1, D.space());
  bool ByParity = D.take("parity");
  // This one limits the time to wait.
  if (D.operandCount() > 3)
    D.operand(3);
  emitOnMbarrier(D, D.result(0, Pred), Where, D.source(2, ByParity ? U32 : U64),
                 [=](Warp &Running, unsigned Lane, uint64_t Awaited) {
                   bool Done =
                       update(Running, Where, Lane, [](Mbarrier &) {}).Phase !=
                       (ByParity ? Awaited & 1
                                 : std::bit_cast<Mbarrier>(Awaited).Phase);
                   if (!Done)
                     Running.giveWay();
                   return Done;
                 });
}

static void decodeMbarrier(Decoder &D) {
  D.ignoreOrderAndCaching();
  D.require(D.take("b64"));
  if (std::optional<unsigned> Drops = D.takeOneOf({"arrive", "arrive_drop"}))
    return decodeArrive(D, *Drops);
  if (D.takeOneOf({"test_wait", "try_wait"}))
    return decodeWait(D);
  if (D.take("pending_count")) {
    D.compute(
        Spread::All, D.result(0, U32),
        [](uint64_t State) -> uint64_t {
          return std::bit_cast<Mbarrier>(State).Pending;
        },
        D.source(1, U64));
    return;
  }
  enum : uint8_t { Init, Invalidate, Expect, Complete };
  unsigned Kind = D.expectOneOf({"init", "inval", "expect_tx", "complete_tx"});
  Address Where = D.address(0, D.space());
  emitOnMbarrier(
      D, {}, Where, Kind == Invalidate ? D.constant(0) : D.source(1, U32),
      [=](Warp &Running, unsigned Lane, uint32_t Number) {
        Mbarrier Fresh{Number, Number, 0, 0, Mbarrier::ValidMark};
        if (Kind == Init)
          std::memcpy(placeOf(Running, Where, Lane), &Fresh, sizeof(Fresh));
        else
          update(Running, Where, Lane, [&](Mbarrier &State) {
            State.Mark = Kind == Invalidate ? 0 : State.Mark;
            State.Bytes += Kind == Expect ? Number : -int64_t(Number);
          });
        return 0;
      });
}

/// Completes the copies that at least \p Age commits have followed.
static void completeCopies(Warp &Running, unsigned Lane, unsigned Age) {
  if (Running.Copies.empty())
    return;
  erase_if(Running.Copies[Lane], [&](const PendingCopy &Each) {
    if (Each.Age < Age)
      return false;
    std::memcpy(Access(Running, Space::Shared, Access::Write, Each.Size, 1)
                    .at(Each.Address, Lane),
                Each.Bytes.data(), Each.Size);
    return true;
  });
}

static void decodeCopy(Decoder &D) {
  bool HasPolicy = is_contained(D.statement().Modifiers, "L2::cache_hint");
  D.ignoreOrderAndCaching();
  Address To = D.address(0, D.space()), From = D.address(1, D.space());
  unsigned Size = D.integer(2);
  D.require(is_contained({4U, 8U, 16U}, Size) && To.In == Space::Shared);
  // This is how much to read, or a predicate that says to read nothing.
  Value Limit = D.constant(Size);
  if (D.operandCount() > 3U + HasPolicy) {
    const Operand &Given = D.operand(3);
    bool IsPredicate = Given.Form == Operand::Register &&
                       D.body().Registers[Given.Index].Bits == 1;
    Limit = D.source(Given, IsPredicate ? Pred : U32).deciding();
  }
  D.emit({}, {To.Base, From.Base, Limit},
         [=](Warp &Running, const Step &, LaneMask Active) {
           Running.Copies.resize(WarpSize);
           Access Target(Running, To.In, Access::Write, Size, Size);
           forLanes(Active, [&](unsigned Lane) {
             uint32_t Count = Running.read(Limit)[Lane];
             if (Limit.Bits == 1)
               Count = Count & 1 ? 0 : Size;
             if (Count > Size)
               Running.fail(Lane, "the source is larger than the copy");
             PendingCopy Copy{To.at(Running, Lane), Size, 0, {}};
             Target.at(Copy.Address, Lane);
             if (Count)
               std::memcpy(Copy.Bytes.data(),
                           Access(Running, From.In, Access::Read, Count, Size)
                               .at(From.at(Running, Lane), Lane),
                           Count);
             Running.Copies[Lane].push_back(Copy);
           });
         });
}

static void decodeBulkCopy(Decoder &D) {
  if (D.takeOneOf({"commit_group", "wait_group", "prefetch"}))
    return decodeHint(D);
  if (D.take("tensor"))
    return D.reject("the instruction cp.async.bulk.tensor");
  D.ignoreOrderAndCaching();
  Address To = D.address(0, D.space()), From = D.address(1, D.space());
  bool Signals = D.expectOneOf({"bulk_group", "mbarrier::complete_tx::bytes"});
  Address Signal = Signals ? D.address(3, To.In) : To;
  D.emit({}, {D.source(2, U32).deciding(), To.Base, From.Base, Signal.Base},
         [=](Warp &Running, const Step &Own, LaneMask Active) {
           forLanes(Active, [&](unsigned Lane) {
             uint32_t Size = Running.read(Own.In[0])[Lane];
             if (Size % 16)
               Running.fail(Lane, "the size of a bulk copy is misaligned");
             if (!Size)
               return;
             std::memmove(Access(Running, To.In, Access::Write, Size, 16)
                              .at(To.at(Running, Lane), Lane),
                          Access(Running, From.In, Access::Read, Size, 16)
                              .at(From.at(Running, Lane), Lane),
                          Size);
             if (Signals)
               update(Running, Signal, Lane,
                      [&](Mbarrier &State) { State.Bytes -= Size; });
           });
         });
}

static void decodeCp(Decoder &D) {
  if (D.take("reduce") || !D.take("async"))
    return D.reject("the instruction cp.reduce");
  if (D.take("bulk"))
    return decodeBulkCopy(D);
  if (D.take("mbarrier")) {
    D.require(D.take("arrive") && D.take("b64"));
    Address Where = D.address(0, D.space());
    return emitOnMbarrier(D, {}, Where, D.constant(D.take("noinc")),
                          [=](Warp &Running, unsigned Lane, uint64_t Count) {
                            completeCopies(Running, Lane, 0);
                            update(Running, Where, Lane, [&](Mbarrier &State) {
                              State.Pending -= Count;
                            });
                            return 0;
                          });
  }
  enum : uint8_t { Commit, WaitForGroups, WaitForAll };
  std::optional<unsigned> Kind =
      D.takeOneOf({"commit_group", "wait_group", "wait_all"});
  if (!Kind)
    return decodeCopy(D);
  unsigned Age = Kind == WaitForGroups ? D.integer(0) + 1 : 0;
  D.emit({}, {}, [=](Warp &Running, const Step &, LaneMask Active) {
    forLanes(Running.Copies.empty() ? 0 : Active, [&](unsigned Lane) {
      if (Kind != Commit)
        return completeCopies(Running, Lane, Age);
      for (PendingCopy &Each : Running.Copies[Lane])
        ++Each.Age;
    });
  });
}

ArrayRef<Opcode> asyncOpcodes() {
  static constexpr Opcode All[] = {{"mbarrier", decodeMbarrier},
                                   {"cp", decodeCp}};
  return All;
}

} // namespace offload::executor
