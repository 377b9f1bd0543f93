// Strength reduction gives each address in a loop a pointer of its own, which
// steps along with the loop's counter. It has no switch for one loop, but it
// cannot see through a frozen counter, and that costs no instruction.

#include "driver/frontend/optimizer/Passes.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/IRBuilder.h"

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

bool hideCounters(Function &F, FunctionAnalysisManager &Analyses) {
  ScalarEvolution &Evolution = Analyses.getResult<ScalarEvolutionAnalysis>(F);
  SmallVector<std::pair<PHINode *, BasicBlock *>> Counters;
  for (Loop *L : Analyses.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    bool HidesAll = hasManyAddresses(*L);
    for (PHINode &Each : L->getHeader()->phis()) {
      if (!Each.getType()->isIntegerTy() || !L->getLoopLatch())
        continue;
      // With a variable step, each pointer needs a 64-bit stride as well. And
      // if that is the size of the grid, most threads go around only once.
      if (const auto *Count =
              dyn_cast<SCEVAddRecExpr>(Evolution.getSCEV(&Each));
          Count &&
          (HidesAll || !isa<SCEVConstant>(Count->getStepRecurrence(Evolution))))
        Counters.emplace_back(&Each, L->getLoopLatch());
    }
  }
  for (auto [Counter, Latch] : Counters)
    Counter->setIncomingValueForBlock(
        Latch, IRBuilder<>(Latch->getTerminator())
                   .CreateFreeze(Counter->getIncomingValueForBlock(Latch)));
  return !Counters.empty();
}

} // namespace offload
