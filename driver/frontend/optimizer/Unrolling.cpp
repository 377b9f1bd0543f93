// Kernels are written for nvcc's habits of unrolling: an array stays in
// registers only if every loop over it is unrolled. The limits here were
// measured on nvcc 13.0, with loops of growing size.

#include "driver/frontend/optimizer/Passes.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/UnrollLoop.h"

using namespace llvm;

namespace offload {

/// Limits on the instructions of a loop once it is unrolled.
static constexpr uint64_t PartOfLoop = 160, WholeLoop = 420, ArrayBonus = 6,
                          LoopWithPragma = 1 << 16;
static constexpr unsigned RuntimeCopies = 4;
/// The most iterations that are copied on the strength of a bound.
static constexpr unsigned LargestBound = 64;

template <class Test> static bool hasAny(const Loop &L, Test Matches) {
  return any_of(L.blocks(),
                [&](BasicBlock *Block) { return any_of(*Block, Matches); });
}

static bool isFree(const Instruction &Each) {
  if (const auto *Address = dyn_cast<GetElementPtrInst>(&Each))
    return Address->hasAllConstantIndices();
  return isa<PHINode, BitCastInst, AddrSpaceCastInst, TruncInst,
             ExtractValueInst, InsertValueInst, FreezeInst, FenceInst,
             AssumeInst, NoAliasScopeDeclInst>(Each);
}

/// Without the step, the test and the branch, which copies do not need.
static uint64_t sizeOf(const Loop &L) {
  constexpr uint64_t Overhead = 3;
  uint64_t Size = 0;
  for (const BasicBlock *Block : L.blocks())
    Size += Block->size() - count_if(*Block, isFree);
  return std::max(Size, Overhead + 1) - Overhead;
}

static bool isConvergent(const Loop &L) {
  return hasAny(L, [](const Instruction &Each) {
    const auto *Call = dyn_cast<CallBase>(&Each);
    return Call && Call->isConvergent();
  });
}

static bool mayBeCopied(const Loop &L) {
  return !(hasUnrollTransformation(&L) & TM_Disable) && L.isSafeToClone() &&
         L.isLoopSimplifyForm();
}

/// The number in `#pragma unroll N`, or 0.
static unsigned requestedCopies(const Loop &L) {
  return getOptionalIntLoopAttribute(&L, "llvm.loop.unroll.count").value_or(0);
}

static bool hasPragma(const Loop &L) {
  return hasUnrollTransformation(&L) == TM_ForcedByUser;
}

static bool isDivisionByVariable(const SCEV *Each) {
  const auto *Division = dyn_cast<SCEVUDivExpr>(Each);
  return Division && !isa<SCEVConstant>(Division->getRHS());
}

namespace {

/// Its choices give the number of copies for a loop, or 0 to leave it.
class Unroller {
public:
  Unroller(Function &F, FunctionAnalysisManager &Analyses)
      : Loops(Analyses.getResult<LoopAnalysis>(F)),
        Blocks(Analyses.getResult<DominatorTreeAnalysis>(F)),
        Evolution(Analyses.getResult<ScalarEvolutionAnalysis>(F)),
        Assumptions(Analyses.getResult<AssumptionAnalysis>(F)),
        Costs(Analyses.getResult<TargetIRAnalysis>(F)), Remarks(&F, nullptr) {}

  /// The inner loops come first.
  bool run(unsigned (Unroller::*Choose)(const Loop &),
           bool OnlyInnermost = false) {
    bool Changed = false;
    SmallVector<Loop *, 4> OuterFirst = Loops.getLoopsInPreorder();
    if (OnlyInnermost)
      erase_if(OuterFirst, [](const Loop *L) { return !L->isInnermost(); });
    for (Loop *L : reverse(OuterFirst))
      if (unsigned Copies = mayBeCopied(*L) ? (this->*Choose)(*L) : 0)
        Changed |= unroll(*L, Copies, Choose == &Unroller::partOf);
    return Changed;
  }

  unsigned allTrips(const Loop &L) { return ifItFits(L, tripCount(L)); }

  /// nvcc leaves such a loop, pragma or not. So this asks for a clear gain.
  unsigned uncoveredTrips(const Loop &L) {
    unsigned Trips = allTrips(L);
    return Trips && (Trips * sizeOf(L) <= WholeLoop || indexesLocalArray(L))
               ? Trips
               : 0;
  }

  unsigned mostTrips(const Loop &L) {
    unsigned Bound = Evolution.getSmallConstantMaxTripCount(&L);
    return Bound && Bound <= LargestBound && !tripCount(L) &&
                   ((hasPragma(L) && Bound * sizeOf(L) <= WholeLoop) ||
                    indexesLocalArray(L))
               ? ifItFits(L, Bound)
               : 0;
  }

  unsigned partOf(const Loop &L) {
    if (unsigned Copies = requestedCopies(L))
      return Copies * sizeOf(L) <= LoopWithPragma ? Copies : 0;
    BasicBlock *Latch = L.getLoopLatch();
    if (!L.isInnermost() || L.getExitingBlock() != Latch)
      return 0;
    const SCEV *Count = Evolution.getExitCount(&L, Latch);
    unsigned Bound = Evolution.getSmallConstantMaxTripCount(&L);
    if (isa<SCEVCouldNotCompute>(Count) ||
        (Bound && Bound < 2 * RuntimeCopies) ||
        SCEVExprContains(Count, isDivisionByVariable))
      return 0;
    unsigned Even =
        1U << countr_zero(Evolution.getSmallConstantTripMultiple(&L));
    uint64_t Copies = std::min<uint64_t>(
        bit_floor(PartOfLoop / (sizeOf(L) + 1)),
        isa<SCEVConstant>(Count) ? std::max(Even, RuntimeCopies)
                                 : RuntimeCopies);
    if (isConvergent(L))
      Copies = std::min<uint64_t>(Copies, Even);
    return Copies > 1 ? Copies : 0;
  }

private:
  /// The number of iterations after which some exit is sure to be taken, or 0.
  unsigned tripCount(const Loop &L) {
    SmallVector<BasicBlock *> Exiting;
    L.getExitingBlocks(Exiting);
    unsigned Least = 0;
    for (BasicBlock *Each : Exiting)
      if (unsigned Count = Evolution.getSmallConstantTripCount(&L, Each);
          Count && (!Least || Count < Least))
        Least = Count;
    return Least;
  }

  bool indexesLocalArray(const Loop &L) {
    return hasAny(L, [&](Instruction &Each) {
      if (!isa<GetElementPtrInst>(Each))
        return false;
      const SCEV *Address = Evolution.getSCEV(&Each);
      const auto *Base =
          dyn_cast<SCEVUnknown>(Evolution.getPointerBase(Address));
      return Base && isa<AllocaInst>(Base->getValue()) &&
             !Evolution.isLoopInvariant(Address, &L);
    });
  }

  /// nvcc has unrolled the inner loops by the time that it measures this one.
  uint64_t growthWithin(const Loop &L) {
    uint64_t Growth = 0;
    for (const Loop *Inner : L)
      Growth += growthWithin(*Inner) +
                (mayBeCopied(*Inner) ? partOf(*Inner) * sizeOf(*Inner) : 0);
    return Growth;
  }

  unsigned ifItFits(const Loop &L, unsigned Trips) {
    if (unsigned Copies = requestedCopies(L);
        !Trips || (Copies && Copies < Trips))
      return 0;
    uint64_t Size = Trips * sizeOf(L);
    if (hasPragma(L))
      return Size <= LoopWithPragma ? Trips : 0;
    uint64_t Growth = Trips * growthWithin(L);
    bool Fits =
        (Size + Growth <= WholeLoop && L.getExitingBlock()) ||
        (Size / ArrayBonus + Growth <= WholeLoop && indexesLocalArray(L));
    return Fits ? Trips : 0;
  }

  bool unroll(Loop &L, unsigned Copies, bool Partly) {
    UnrollLoopOptions Options{};
    Options.Count = Copies;
    Options.Force = requestedCopies(L);
    // With a loop for the remainder, threads would wait at different copies of
    // a barrier.
    Options.Runtime = Partly && !tripCount(L) && !isConvergent(L) &&
                      Evolution.getSmallConstantTripMultiple(&L) % Copies;
    Options.AllowExpensiveTripCount = true;
    LoopUnrollResult Result =
        UnrollLoop(&L, Options, &Loops, &Evolution, &Blocks, &Assumptions,
                   &Costs, &Remarks, /*PreserveLCSSA=*/true);
    // Or ptxas would unroll it again.
    if (Result == LoopUnrollResult::PartiallyUnrolled)
      L.setLoopAlreadyUnrolled();
    return Result != LoopUnrollResult::Unmodified;
  }

  LoopInfo &Loops;
  DominatorTree &Blocks;
  ScalarEvolution &Evolution;
  AssumptionCache &Assumptions;
  const TargetTransformInfo &Costs;
  OptimizationRemarkEmitter Remarks;
};

} // namespace

bool unrollInnermost(Function &F, FunctionAnalysisManager &Analyses) {
  // This sees every function, and most need none of the other analyses.
  return !Analyses.getResult<LoopAnalysis>(F).empty() &&
         Unroller(F, Analyses).run(&Unroller::allTrips, /*OnlyInnermost=*/true);
}

bool unrollCounted(Function &F, FunctionAnalysisManager &Analyses) {
  Unroller Loops(F, Analyses);
  bool Changed = false;
  while (Loops.run(&Unroller::allTrips))
    Changed = true;
  return Changed;
}

bool unrollUncovered(Function &F, FunctionAnalysisManager &Analyses) {
  Unroller Loops(F, Analyses);
  // A bound is the last resort: an outer loop may yet make the count exact.
  return Loops.run(&Unroller::uncoveredTrips) ||
         Loops.run(&Unroller::mostTrips);
}

bool unrollPartly(Function &F, FunctionAnalysisManager &Analyses) {
  return Unroller(F, Analyses).run(&Unroller::partOf);
}

} // namespace offload
