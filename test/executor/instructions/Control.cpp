// Branches, calls, returns and the ends of threads.

#include "test/executor/Report.h"
#include "test/executor/decode/BlockOrder.h"
#include "test/executor/decode/Decode.h"
#include "test/executor/instructions/Instructions.h"
#include "test/executor/machine/Grid.h"
#include "test/executor/runtime/SystemCalls.h"

using namespace llvm;

namespace offload::executor {

static void decodeBra(Decoder &D) {
  D.take("uni");
  D.emit({}, {},
         [Target = D.label(D.operand(0))](Warp &Running, const Step &,
                                          LaneMask Active) {
           Running.jump(Active, *Target);
         });
}

static void decodeLoop(Decoder &D) {
  D.emit({}, {},
         [Target = D.label(D.operand(0))](Warp &Running, const Step &,
                                          LaneMask) { Running.loop(*Target); });
}

/// Calls \p Act(Lanes, Held) for each value that \p Chooser has in some lanes.
template <class Action>
static void forEachChoice(const Lanes &Chooser, uint64_t Mask, LaneMask Active,
                          Action Act) {
  while (Active) {
    uint64_t Held = Chooser[firstLane(Active)] & Mask;
    LaneMask Same = 0;
    forLanes(Active, [&](unsigned Lane) {
      Same |= LaneMask((Chooser[Lane] & Mask) == Held) << Lane;
    });
    Act(Same, Held);
    Active &= ~Same;
  }
}

static void decodeBrx(Decoder &D) {
  D.ignore({"idx", "uni"});
  SmallVector<const uint32_t *> Labels;
  for (const Operand &Each : D.operand(1).Items)
    Labels.push_back(D.label(Each));
  D.emit({}, D.source(0, U32).deciding(),
         [Labels = D.keep(ArrayRef(Labels))](Warp &Running, const Step &Own,
                                             LaneMask Active) {
           forEachChoice(Running.read(Own.In[0]), U32.mask(), Active,
                         [&](LaneMask Same, uint64_t Index) {
                           if (Index >= Labels.size())
                             Running.fail(firstLane(Same),
                                          "the index " + Twine(Index) +
                                              " is out of bounds");
                           Running.jump(Same, *Labels[Index]);
                         });
         });
}

static void copyLocal(Warp &Running, LaneMask Which, uint64_t To, uint64_t From,
                      uint64_t Size) {
  forLanes(Which, [&](unsigned Lane) {
    std::memcpy(Running.local(Lane, To), Running.local(Lane, From), Size);
  });
}

static bool haveSameSizes(ArrayRef<PlacedVariable> Passed,
                          ArrayRef<Declaration> Declared) {
  if (Passed.size() < Declared.size() && Declared.back().IsVariadic)
    Declared = Declared.drop_back();
  return equal(Passed, Declared, [](const auto &Left, const auto &Right) {
    return Right.IsVariadic ? Left.Size <= Right.Size : Left.Size == Right.Size;
  });
}

static void call(Warp &Running, LaneMask Which, Function &Callee,
                 const CallSite &Site) {
  const FunctionSyntax &Syntax = *Callee.Syntax;
  if (Syntax.IsKernel || !haveSameSizes(Site.Arguments, Syntax.Parameters) ||
      !haveSameSizes(Site.Results, Syntax.Results))
    Running.fail(firstLane(Which),
                 "the call does not match the signature of " + Syntax.Name);
  if (Syntax.Body.empty())
    return callSystem(Running, Which, Syntax.Name, Site);
  const Code &Called = codeOf(Callee);
  uint64_t CallerBase = Running.frame().Base;
  Frame &Entered = Running.call(Which, Called);
  if (!Site.Results.empty())
    Entered.ResultOffset = Site.Results.front().Offset;
  for (auto [From, To] : zip_first(Site.Arguments, Called.FrameVariables))
    copyLocal(Running, Which, Entered.Base + To.Offset,
              CallerBase + From.Offset, From.Size);
}

static ArrayRef<PlacedVariable> takeCallVariables(Decoder &D, unsigned &Next) {
  SmallVector<PlacedVariable> All;
  if (Next < D.operandCount() && D.operand(Next).Form == Operand::List)
    for (const Operand &Each : D.operand(Next++).Items)
      All.push_back(D.callVariable(Each));
  return D.keep(ArrayRef(All));
}

static void decodeCall(Decoder &D) {
  D.take("uni");
  unsigned Next = 0;
  CallSite Site{.Results = takeCallVariables(D, Next)};
  const Operand &Target = D.operand(Next++);
  Site.Arguments = takeCallVariables(D, Next);
  D.require(Site.Results.size() <= 1);
  // The call is checked against the callee itself, and not the prototype.
  if (Next < D.operandCount())
    D.operand(Next);

  Unit &Home = *D.code().Owner->Home;
  if (Target.Form == Operand::Global) {
    Function *Callee = Home.Names.lookup(Target.Name).Callable;
    if (!D.require(Callee))
      return;
    if (!Callee->Syntax->Body.empty())
      D.code().Callees.push_back(Callee);
    return D.emit({}, {}, [=](Warp &Running, const Step &, LaneMask Active) {
      call(Running, Active, *Callee, Site);
    });
  }
  D.emit({}, D.source(Target, U64).deciding(),
         [Site, &Home](Warp &Running, const Step &Own, LaneMask Active) {
           forEachChoice(Running.read(Own.In[0]), U64.mask(), Active,
                         [&](LaneMask Same, uint64_t Address) {
                           Function *Callee = Home.Owner->functionAt(Address);
                           if (!Callee)
                             Running.fail(firstLane(Same),
                                          "no function of this image is at " +
                                              hex(Address));
                           call(Running, Same, *Callee, Site);
                         });
         });
}

static void decodeExit(Decoder &D) {
  D.emit({}, {}, [](Warp &Running, const Step &, LaneMask Active) {
    Running.exit(Active);
  });
}

static void decodeRet(Decoder &D) {
  D.take("uni");
  const FunctionSyntax &Syntax = *D.code().Owner->Syntax;
  if (Syntax.IsKernel)
    return decodeExit(D);
  PlacedVariable Result{};
  if (!Syntax.Results.empty())
    Result = D.code().FrameVariables[Syntax.Parameters.size()];
  D.emit({}, {}, [Result](Warp &Running, const Step &, LaneMask Active) {
    const Frame &Left = Running.frame();
    if (Result.Size)
      copyLocal(Running, Active, Left.Caller->Base + Left.ResultOffset,
                Left.Base + Result.Offset, Result.Size);
    Running.leaveFrame(Active);
  });
}

static void decodeTrap(Decoder &D) {
  D.emit({}, {}, [](Warp &Running, const Step &, LaneMask Active) {
    note("a thread trapped" + Running.describe(firstLane(Active)));
    Running.abort(Status::LaunchFailure);
  });
}

static void decodeNanosleep(Decoder &D) {
  D.take("u32");
  D.source(0, U32);
  D.emit({}, {}, [](Warp &Running, const Step &, LaneMask) { Running.poll(); });
}

ArrayRef<Opcode> controlOpcodes() {
  static constexpr Opcode All[] = {{"bra", decodeBra},
                                   {LoopOpcode, decodeLoop},
                                   {"brx", decodeBrx},
                                   {"call", decodeCall},
                                   {"ret", decodeRet},
                                   {"exit", decodeExit},
                                   {"trap", decodeTrap},
                                   {"nanosleep", decodeNanosleep},
                                   {"pmevent", decodeHint},
                                   {"setmaxnreg", decodeHint},
                                   // A grid ends before the next begins.
                                   {"griddepcontrol", decodeHint}};
  return All;
}

} // namespace offload::executor
