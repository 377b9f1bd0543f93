// Shuffles, votes, matches and reductions among the lanes of a warp. Each is a
// step in which the lanes meet, and one in which they take their results.

#include "test/executor/instructions/Reals.h"
#include "test/executor/machine/Unset.h"

using namespace llvm;

namespace offload::executor {
namespace {

/// The mode of a reduction is one of the first six, and any of the flags.
enum Reduction : uint8_t {
  Sum,
  Least,
  Greatest,
  BitAnd,
  BitOr,
  BitXor,
  OfSigned = 8,
  OfFloats = 16,
  OfAbsolute = 32,
  KeepsNaN = 64
};

enum Vote : uint8_t { Ballot, All, Any, Uniform };

} // namespace

static void meet(Decoder &D, Collectives::Operation Wanted, Value Members,
                 ArrayRef<Value> Operands = {}) {
  Values In(Operands);
  In.push_back(Members.deciding());
  D.emit({}, In, [Wanted](Warp &Running, const Step &Own, LaneMask Active) {
    Collectives &Meeting = Running.Meeting;
    Lanes *Places[] = {&Meeting.A, &Meeting.B, &Meeting.C};
    for (auto [Each, Place] : zip_first(Own.In.drop_back(), Places)) {
      const Lanes &From = Running.read(Each);
      Lanes &To = *Place;
      uint64_t Mask = maskTrailingOnes<uint64_t>(Each.Bits);
      forLanes(Active, [&](unsigned Lane) { To[Lane] = From[Lane] & Mask; });
    }
    const Frame &In = Running.frame();
    bool AnyUnset = In.States[Own.In[0].Slot].Unset & Active;
    forLanes(Active, [&](unsigned Lane) {
      Meeting.UnsetInA[Lane] = AnyUnset ? unsetBits(In, Own.In[0], Lane) : 0;
    });
    Meeting.arrive(Running, Active, Running.read(Own.In.back()), Wanted);
  });
}

static void takeResults(Decoder &D, Value Result, Value Flag = {}) {
  D.emit({Result, Flag}, {},
         [](Warp &Running, const Step &Own, LaneMask Active) {
           const Collectives &Meeting = Running.Meeting;
           forLanes(Active, [&](unsigned Lane) {
             Running.write(Own.Out[0])[Lane] = Meeting.Result[Lane];
             Running.write(Own.Out[1])[Lane] = Meeting.Flag[Lane];
             if (uint64_t Bits = Meeting.UnsetInResult[Lane])
               markUnset(Running.frame(), Own.Out[0], Lane, Bits);
           });
         });
}

/// Gives the whole group one result, which is unset if any operand is.
static void share(Collectives &Meeting, LaneMask Group, uint64_t Result) {
  bool Unset = false;
  forLanes(Group, [&](unsigned Lane) { Unset |= Meeting.UnsetInA[Lane] != 0; });
  forLanes(Group, [&](unsigned Lane) {
    Meeting.Result[Lane] = Result;
    Meeting.UnsetInResult[Lane] = Unset ? ~0ULL : 0;
  });
}

static LaneMask lanesWith(const Lanes &Held, LaneMask Group, uint64_t Wanted) {
  LaneMask Found = 0;
  forLanes(Group, [&](unsigned Lane) {
    Found |= LaneMask(Held[Lane] == Wanted) << Lane;
  });
  return Found;
}

static void shuffle(Collectives &Meeting, LaneMask Group, uint64_t Mode) {
  enum : uint8_t { Up, Down, Butterfly };
  forLanes(Group, [&](int Lane) {
    int By = Meeting.B[Lane] % WarpSize, Clamp = Meeting.C[Lane] % WarpSize;
    int Segment = (Meeting.C[Lane] >> 8) % WarpSize;
    int Bound = (Lane & Segment) | (Clamp & ~Segment);
    int From = Mode == Up          ? Lane - By
               : Mode == Down      ? Lane + By
               : Mode == Butterfly ? Lane ^ By
                                   : (Lane & Segment) | (By & ~Segment);
    Meeting.Flag[Lane] = Mode == Up ? From >= Bound : From <= Bound;
    if (!Meeting.Flag[Lane])
      From = Lane;
    bool Present = hasLane(Group, From);
    Meeting.Result[Lane] = Present ? Meeting.A[From] : 0;
    Meeting.UnsetInResult[Lane] = Present ? Meeting.UnsetInA[From] : ~0ULL;
  });
}

static void decodeShfl(Decoder &D) {
  D.require(D.take("sync") && D.take("b32"));
  meet(D, {shuffle, D.expectOneOf({"up", "down", "bfly", "idx"})},
       D.source(4, U32),
       {D.source(1, U32), D.source(2, U32).deciding(),
        D.source(3, U32).deciding()});
  auto [Result, Flag] = D.resultPair(0, U32, Pred);
  takeResults(D, Result, Flag);
}

static void vote(Collectives &Meeting, LaneMask Group, uint64_t Mode) {
  LaneMask Unset = Group & ~lanesWith(Meeting.UnsetInA, Group, 0);
  LaneMask True = Group & ~lanesWith(Meeting.A, Group, 0);
  bool SomeTrue = True & ~Unset, SomeFalse = Group & ~True & ~Unset;
  // The lanes that are set may be enough to decide.
  bool Decided = Mode == All   ? SomeFalse
                 : Mode == Any ? SomeTrue
                               : SomeTrue && SomeFalse;
  forLanes(Group, [&](unsigned Lane) {
    Meeting.Result[Lane] = Mode == Ballot ? True
                           : Mode == All  ? True == Group
                           : Mode == Any  ? True != 0
                                          : !True || True == Group;
    Meeting.UnsetInResult[Lane] = Mode == Ballot ? Unset : Unset && !Decided;
  });
}

static void decodeVote(Decoder &D) {
  unsigned Mode = D.expectOneOf({"ballot", "all", "any", "uni"});
  D.require(D.take("sync"));
  meet(D, {vote, Mode}, D.source(2, U32), D.source(1, Pred));
  takeResults(D, D.result(0, D.type()));
}

static void match(Collectives &Meeting, LaneMask Group, uint64_t WantsAll) {
  share(Meeting, Group, 0);
  forLanes(Group, [&](unsigned Lane) {
    LaneMask Same = lanesWith(Meeting.A, Group, Meeting.A[Lane]);
    Meeting.Flag[Lane] = Same == Group;
    Meeting.Result[Lane] = WantsAll && Same != Group ? 0 : Same;
  });
}

static void decodeMatch(Decoder &D) {
  D.require(D.take("sync"));
  Type Of = D.type();
  Value Compared = D.source(1, Of);
  Compared.Bits = std::min<uint8_t>(Of.Bits, 64);
  meet(D, {match, D.expectOneOf({"any", "all"})}, D.source(2, U32), Compared);
  auto [Result, Flag] = D.resultPair(0, U32, Pred);
  takeResults(D, Result, Flag);
}

static uint32_t combine(uint64_t Mode, uint32_t A, uint32_t B) {
  unsigned Kind = Mode % OfSigned;
  if (Mode & OfFloats) {
    double First = Binary32.decode(A), Second = Binary32.decode(B);
    return (Mode & KeepsNaN) && std::isunordered(First, Second)
               ? Binary32.nan()
               : Binary32.encode(extreme(First, Second, Kind == Greatest));
  }
  Type Of = Mode & OfSigned ? S32 : U32;
  return Kind == Sum                                       ? A + B
         : Kind == BitAnd                                  ? A & B
         : Kind == BitOr                                   ? A | B
         : Kind == BitXor                                  ? A ^ B
         : (Of.rank(A) < Of.rank(B)) == (Kind == Greatest) ? B
                                                           : A;
}

static void reduce(Collectives &Meeting, LaneMask Group, uint64_t Mode) {
  uint32_t Mask = Mode & OfAbsolute ? Binary32.nan() : ~0U;
  uint32_t Result = Meeting.A[firstLane(Group)] & Mask;
  // Combining a float with itself makes a lone NaN canonical.
  forLanes(Mode & OfFloats ? Group : Group & (Group - 1), [&](unsigned Lane) {
    Result = combine(Mode, Result, Meeting.A[Lane] & Mask);
  });
  share(Meeting, Group, Result);
}

static void decodeRedux(Decoder &D) {
  D.require(D.take("sync"));
  Type Of = D.type();
  uint64_t Mode = D.expectOneOf({"add", "min", "max", "and", "or", "xor"}) |
                  Of.isSigned() * OfSigned | Of.isFloat() * OfFloats |
                  D.take("abs") * OfAbsolute | D.take("NaN") * KeepsNaN;
  meet(D, {reduce, Mode}, D.source(2, U32), D.source(1, Of));
  takeResults(D, D.result(0, Of));
}

static void elect(Collectives &Meeting, LaneMask Group, uint64_t) {
  forLanes(Group, [&](unsigned Lane) {
    Meeting.Result[Lane] = firstLane(Group);
    Meeting.Flag[Lane] = Lane == firstLane(Group);
  });
}

static void decodeElect(Decoder &D) {
  D.require(D.take("sync"));
  meet(D, {elect, 0}, D.source(1, U32));
  auto [Result, Flag] = D.resultPair(0, U32, Pred);
  takeResults(D, Result, Flag);
}

static void decodeActivemask(Decoder &D) {
  D.emit(D.result(0, D.type()), {},
         [](Warp &Running, const Step &Own, LaneMask Active) {
           forLanes(Active, [&](unsigned Lane) {
             Running.write(Own.Out[0])[Lane] = Active;
           });
         });
}

void synchronizeLanes(Decoder &D, Value Members) {
  meet(D, {nullptr, 0}, Members);
}

void gatherWarp(Decoder &D) {
  D.require(D.take("sync"));
  D.take("aligned");
  D.emit({}, {}, [](Warp &Running, const Step &Own, LaneMask Active) {
    if (Active == AllLanes)
      return;
    Lanes Members;
    Members.fill(AllLanes);
    Running.Meeting.arrive(Running, Active, Members,
                           {nullptr, reinterpret_cast<uint64_t>(&Own)});
  });
  D.emit({}, {}, [](Warp &Running, const Step &, LaneMask Active) {
    if (Active != AllLanes)
      Running.fail(firstLane(Active),
                   "not all threads of the warp reach this instruction");
  });
}

ArrayRef<Opcode> warpOpcodes() {
  static constexpr Opcode Opcodes[] = {
      {"shfl", decodeShfl},   {"vote", decodeVote},
      {"match", decodeMatch}, {"redux", decodeRedux},
      {"elect", decodeElect}, {"activemask", decodeActivemask}};
  return Opcodes;
}

} // namespace offload::executor
