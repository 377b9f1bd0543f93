#include "test/executor/machine/Warp.h"
#include "test/executor/Report.h"
#include "test/executor/machine/Grid.h"
#include "test/executor/machine/Unset.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload::executor {

Warp::Warp(Block &Owner, unsigned Index, LaneMask Threads)
    : Owner(Owner), Index(Index), Live(Threads) {
  park({&enter(Threads, Owner.Launched.entry(), nullptr), 0, Threads, false});
}

LaneMask Warp::truth(const Value &Predicate) const {
  const Lanes &Bits = read(Predicate);
  LaneMask True = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    True |= (Bits[Lane] & 1) << Lane;
  return True;
}

void Warp::growStack(uint64_t Size, unsigned Lane) {
  if (Size <= LocalStride)
    return;
  if (Size > device::LocalPerThread) {
    if (!Steps)
      executor::fail("the kernel's frame does not fit in local memory");
    fail(Lane, "the stack overflows");
  }
  uint64_t Stride = std::max(Size, 2 * LocalStride);
  std::vector<uint8_t> Grown(Stride * WarpSize);
  for (unsigned Each = 0; Each < WarpSize; ++Each)
    std::copy_n(local(Each, 0), LocalStride, &Grown[Each * Stride]);
  Local = std::move(Grown);
  LocalStride = Stride;
}

Frame &Warp::enter(LaneMask Which, const Code &Callee, Frame *Caller) {
  Frame &Entered = Owner.Launched.takeFrame(Callee);
  fill(Entered.States, SlotState{AllLanes, 0});
  Entered.States[Value::ConstantSlot] = {0, 0};
  Entered.Caller = Caller;
  Entered.Members = Which;
  Entered.Depth = Caller ? Caller->Depth + 1 : 0;
  Entered.Base =
      Caller ? alignTo(*max_element(Caller->Tops), Callee.FrameAlign) : 0;
  Entered.Tops.fill(Entered.Base + Callee.FrameSize);
  if (Callee.FrameSize) {
    growStack(Entered.Base + Callee.FrameSize, firstLane(Which));
    forLanes(Which, [&](unsigned Lane) {
      std::memset(local(Lane, Entered.Base), GarbageByte, Callee.FrameSize);
    });
  }
  return Entered;
}

void Warp::drop(Frame &Left, LaneMask Which) {
  Left.Members &= ~Which;
  if (!Left.Members)
    Owner.Launched.returnFrame(Left);
}

void Warp::detach(LaneMask Which) {
  Current.Members &= ~Which;
  Stop = 0;
}

void Warp::park(const Path &New) {
  Stop = 0;
  for (Path &Each : Parked)
    if (Each.In == New.In && Each.Next == New.Next && Each.Waits == New.Waits) {
      Each.Members |= New.Members;
      return;
    }
  Parked.push_back(New);
}

void Warp::jump(LaneMask Which, uint32_t Target) {
  if (Which == Current.Members) {
    Current.Next = Target;
    return;
  }
  detach(Which);
  park({Current.In, Target, Which, false});
}

void Warp::loop(uint32_t Target) {
  Current.Next = Target;
  if (--Patience > 0)
    return;
  OutOfTime = true;
  Stop = 0;
}

Frame &Warp::call(LaneMask Which, const Code &Callee) {
  Frame &Entered = enter(Which, Callee, Current.In);
  Entered.ReturnStep = Current.Next;
  detach(Which);
  park({&Entered, 0, Which, false});
  return Entered;
}

void Warp::leaveFrame(LaneMask Which) {
  detach(Which);
  park({Current.In->Caller, Current.In->ReturnStep, Which, false});
  drop(*Current.In, Which);
}

void Warp::exit(LaneMask Which) {
  detach(Which);
  for (Frame *Each = Current.In; Each; Each = Each->Caller)
    drop(*Each, Which);
  Live &= ~Which;
  Owner.LiveThreads -= popcount(Which);
  Meeting.noteExit(*this);
  Owner.Bars.noteExit(*this);
}

void Warp::suspend(LaneMask Which) {
  detach(Which);
  park({Current.In, Current.Next, Which, true});
}

void Warp::resume(LaneMask Which) {
  SmallVector<Path, 4> Woken;
  for (Path &Each : Parked)
    if (Each.Waits && (Each.Members & Which)) {
      Woken.push_back({Each.In, Each.Next, Each.Members & Which, false});
      Each.Members &= ~Which;
    }
  erase_if(Parked, [](const Path &Each) { return !Each.Members; });
  for (const Path &Each : Woken)
    park(Each);
}

void Warp::abort(Status Why) {
  Owner.Launched.Gpu.Fault = Why;
  detach(AllLanes);
  Parked.clear();
}

bool Warp::pickPath() {
  auto Order = [&](const Path &Each) {
    return std::tuple(Each.Waits, !(Each.Members & ~Deferred), ~Each.In->Depth,
                      Each.Next);
  };
  Path *Best = min_element(Parked, [&](const Path &Left, const Path &Right) {
    return Order(Left) < Order(Right);
  });
  if (Best == Parked.end() || Best->Waits)
    return false;
  Current = *Best;
  Parked.erase(Best);
  if (!(Current.Members & ~Deferred))
    Deferred = 0;
  Ran |= Current.Members;
  Steps = Current.In->Running->Steps.data();
  Registers = Current.In->Registers.get();
  Stop = ~0U;
  for (const Path &Each : Parked)
    if (!Each.Waits && Each.In == Current.In && Each.Next > Current.Next)
      Stop = std::min(Stop, Each.Next);
  return true;
}

LaneMask Warp::guarded(const Step &Next, LaneMask Members) const {
  Value Guard{.Slot = Next.Guard, .Bits = 1, .Decides = true};
  if (Current.In->States[Next.Guard].Unset & Members)
    checkDeciding(*this, Guard, Members);
  return Members & (Next.GuardNegated ? ~truth(Guard) : truth(Guard));
}

void Warp::runPath() {
  // Whatever changes the members also sets Stop to 0.
  const LaneMask Members = Current.Members;
  SlotState *States = Current.In->States.data();
  uint64_t Count = 0;
  do {
    const Step &Next = Steps[Current.Next++];
    Count += Next.Counts;
    LaneMask Active = Next.Guard ? guarded(Next, Members) : Members;
    if (!Active)
      continue;
    LaneMask Unset = 0;
    for (const Value &Each : Next.In)
      Unset |= States[Each.Slot].Unset;
    if (Unset & Active) {
      runWithUnsetInputs(*this, Next, Active);
      continue;
    }
    for (const Value &Each : Next.Out)
      States[Each.Slot].Unset &= ~Active;
    Next.Run(*this, Next, Active);
  } while (Current.Next < Stop);
  Owner.Launched.Gpu.Instructions += Count * popcount(Members);
  if (Current.Members)
    park(Current);
}

void Warp::endTimeSlice() {
  bool Starves = any_of(Parked, [&](const Path &Each) {
    return !Each.Waits && (Each.Members & ~Ran);
  });
  Deferred = Starves ? Deferred | Ran : 0;
  Ran = 0;
  Patience = TimeSlice;
  OutOfTime = false;
}

Warp::Outcome Warp::run() {
  Outcome Result = Outcome::Idle;
  while (pickPath()) {
    Result = Outcome::Blocked;
    runPath();
    if (OutOfTime) {
      endTimeSlice();
      return Outcome::OutOfTime;
    }
  }
  return Result;
}

std::string Warp::describe(unsigned Lane) const {
  const Launch &Config = Owner.Launched.Config;
  const Function &Inside = *Current.In->Running->Owner;
  const Module &Source = *Inside.Home->Source;
  const Origin &From = *step().From;
  SmallVector<StringRef> Words;
  SplitString(From.Text, Words);
  std::string Place =
      ("\n  in kernel " + Config.Kernel->name() + ", block " +
       Owner.Index.str() + ", thread " +
       Config.BlockShape.point(Index * WarpSize + Lane).str() +
       (&Inside == Config.Kernel ? "" : "\n  in function " + Inside.name()) +
       "\n  at line " + Twine(Source.lineOf(From.Text.begin())) +
       " of the PTX: " + join(Words, " "))
          .str();
  if (auto File = Source.Files.find(From.File); File != Source.Files.end())
    Place += ("\n  at " + File->second + ":" + Twine(From.Line)).str();
  return Place;
}

void Warp::fail(unsigned Lane, const Twine &Why) const {
  executor::fail(Why + describe(Lane));
}

void Warp::refuse(unsigned Lane, const Twine &What) const {
  executor::refuse(What + describe(Lane));
}

void Warp::failWaiting(const Twine &Why) {
  Current = *find_if(Parked, [](const Path &Each) { return Each.Waits; });
  Steps = Current.In->Running->Steps.data();
  fail(firstLane(Current.Members), Why);
}

} // namespace offload::executor
