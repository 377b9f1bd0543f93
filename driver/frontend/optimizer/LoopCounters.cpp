// Strength reduction gives each address in a loop a pointer of its own, which
// steps along with the loop's counter. It has no switch for one loop, but it
// cannot see through a frozen counter, and that costs no instruction.

#include "driver/frontend/optimizer/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;

namespace offload {

/// Each pointer would take two registers.
static constexpr unsigned MostPointers = 32;

static bool hasManyAddresses(const Loop &L) {
  SmallPtrSet<const Value *, MostPointers> Addresses;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &Each : *Block)
      if (const Value *Address = getLoadStorePointerOperand(&Each))
        Addresses.insert(Address->stripInBoundsConstantOffsets());
  return Addresses.size() > MostPointers;
}

/// Most threads go around a loop with such a step once or twice, and would not
/// earn back the preparation of its pointers.
static bool isGridSize(const SCEV *Each) {
  const auto *Unknown = dyn_cast<SCEVUnknown>(Each);
  const auto *Call =
      Unknown ? dyn_cast<IntrinsicInst>(Unknown->getValue()) : nullptr;
  return Call && is_contained({Intrinsic::nvvm_read_ptx_sreg_nctaid_x,
                               Intrinsic::nvvm_read_ptx_sreg_nctaid_y,
                               Intrinsic::nvvm_read_ptx_sreg_nctaid_z},
                              Call->getIntrinsicID());
}

bool hideCounters(Function &F, FunctionAnalysisManager &Analyses) {
  ScalarEvolution &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  SmallVector<std::pair<PHINode *, BasicBlock *>> Counters;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    bool HidesAll = hasManyAddresses(*L);
    for (PHINode &Each : L->getHeader()->phis())
      if (const auto *Count =
              Each.getType()->isIntegerTy()
                  ? dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(&Each))
                  : nullptr;
          Count && L->getLoopLatch() &&
          (HidesAll ||
           SCEVExprContains(Count->getStepRecurrence(Evolution), isGridSize)))
        Counters.emplace_back(&Each, L->getLoopLatch());
  }
  for (auto [Counter, Latch] : Counters)
    Counter->setIncomingValueForBlock(
        Latch, IRBuilder<>(Latch->getTerminator())
                   .CreateFreeze(Counter->getIncomingValueForBlock(Latch)));
  return !Counters.empty();
}

} // namespace offload
