// LLVM computes an index once and keeps it for as long as it has uses. On a GPU
// the register costs more than the arithmetic: it limits how many warps run, or
// forces a spill. This computes such values again where they are used.

#include "driver/frontend/optimizer/Passes.h"
#include "driver/frontend/optimizer/RegisterPressure.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace PatternMatch;

namespace offload {

/// With so few values, ptxas stays within the 32 registers that allow all
/// warps.
static constexpr unsigned HarmlessPressure = 24;
/// The instructions that one register is worth, and one that would be spilled.
static constexpr unsigned WorthOfRegister = 3, WorthOfSpill = 24;
/// What an instruction counts for if it moves into a loop.
static constexpr unsigned WeightInLoop = 2;
static constexpr unsigned MostCostOfValue = 8, MostStepsOfValue = 12,
                          MostRounds = 5;
/// A value is kept for the sake of so many that follow from it at such a cost.
static constexpr unsigned ManyDependents = 3, CostOfDependent = 3;

/// In machine instructions, if it can be computed again at all.
static std::optional<unsigned> costOf(const Instruction &Each) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&Each)) {
    StringRef Name = Call->getCalledFunction()->getName();
    if (Name.consume_front("llvm.nvvm.read.ptx.sreg.") &&
        (Name.starts_with("tid") || Name.starts_with("ctaid") ||
         Name == "laneid"))
      return 1;
    return std::nullopt;
  }
  if (!Each.getType()->isIntOrPtrTy())
    return std::nullopt;
  // A shift goes into the sum that follows it, and a symbol into the access.
  if ((match(&Each, m_CombineOr(m_Shl(m_Value(), m_Constant()),
                                m_Mul(m_Value(), m_Constant()))) &&
       Each.hasOneUse() &&
       match(Each.user_back(), m_Add(m_Value(), m_Value()))) ||
      match(&Each, m_c_Add(m_PtrToInt(m_Constant()), m_Value())))
    return 0;
  switch (Each.getOpcode()) {
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
    return 0;
  case Instruction::GetElementPtr:
    return cast<GetElementPtrInst>(Each).hasAllConstantIndices() ? 0 : 1;
  case Instruction::Mul:
    return Each.getType()->isIntegerTy(64) ? 3 : 1;
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Shl:
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::ICmp:
  case Instruction::Select:
    return Each.getType()->isIntegerTy(64) ? 2 : 1;
  default:
    return std::nullopt;
  }
}

/// Copies \p Steps to just before the first of \p Uses, which are in one block.
static void copyFor(ArrayRef<Use *> Uses, ArrayRef<Instruction *> Steps) {
  Instruction *First = placeOf(*Uses.front());
  for (Use *Each : Uses)
    if (placeOf(*Each)->comesBefore(First))
      First = placeOf(*Each);
  SmallDenseMap<Value *, Instruction *, 8> Copies;
  for (Instruction *Step : Steps) {
    Instruction *Copy = Copies[Step] = Step->clone();
    Copy->insertBefore(First->getIterator());
    for (Use &Operand : Copy->operands())
      if (Instruction *New = Copies.lookup(Operand))
        Operand = New;
  }
  for (Use *Each : Uses)
    Each->set(Copies[Steps.back()]);
}

namespace {

class Recomputer {
public:
  Recomputer(const LoopInfo &Loops, const SetVector<Instruction *> &Crowding,
             unsigned Worth)
      : Loops(Loops), Crowding(Crowding), Worth(Worth) {
    for (Instruction *Each : Crowding) {
      SmallSetVector<Instruction *, 8> Sources;
      collectSources(*Each, CostOfDependent, Sources);
      for (Instruction *Source : Sources)
        ++Dependents[Source];
    }
  }

  bool run(Function &F) {
    SmallVector<Instruction *> UsersFirst;
    for (BasicBlock *Block : post_order(&F))
      for (Instruction &Each : reverse(*Block))
        if (Crowding.contains(&Each))
          UsersFirst.push_back(&Each);
    SmallVector<WeakTrackingVH> Replaced;
    for (Instruction *Each : UsersFirst)
      if (recompute(*Each))
        Replaced.emplace_back(Each);
    bool Changed = !Replaced.empty();
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(Replaced);
    return Changed;
  }

private:
  static void collectSources(Instruction &Each, unsigned Budget,
                             SmallSetVector<Instruction *, 8> &Sources) {
    std::optional<unsigned> Cost = costOf(Each);
    if (!Cost || *Cost > Budget || Sources.size() > MostStepsOfValue)
      return;
    for (Value *Operand : Each.operands())
      if (!isConstantToPtxas(Operand) &&
          Sources.insert(cast<Instruction>(Operand)))
        collectSources(*cast<Instruction>(Operand), Budget - *Cost, Sources);
  }

  /// Whether a register is spent on it anyway, or is well spent.
  bool isAtHand(Instruction &Each) const {
    return Crowding.contains(&Each) ||
           Dependents.lookup(&Each) >= ManyDependents;
  }

  /// Lists the steps that compute \p Each from what is at hand, in their order.
  bool plan(Instruction &Each, SmallSetVector<Instruction *, 8> &Steps,
            unsigned &Cost, unsigned Depth = 0) const {
    std::optional<unsigned> Own = costOf(Each);
    if (!Own || Cost + *Own > MostCostOfValue || Depth > MostStepsOfValue)
      return false;
    Cost += *Own;
    for (Value *Operand : Each.operands())
      if (auto *Source = dyn_cast<Instruction>(Operand);
          !isConstantToPtxas(Operand) && !Steps.contains(Source) &&
          !isAtHand(*Source) && !plan(*Source, Steps, Cost, Depth + 1))
        return false;
    Steps.insert(&Each);
    return true;
  }

  bool recompute(Instruction &Old) const {
    SmallSetVector<Instruction *, 8> Steps;
    unsigned Cost = 0;
    // A narrow value is the better one to keep, wherever it comes from.
    if (isa<SExtInst, ZExtInst>(Old) && registersOf(Old) > 1 &&
        isa<Instruction>(Old.getOperand(0)) &&
        !costOf(*cast<Instruction>(Old.getOperand(0))))
      Steps.insert(&Old);
    else if (!plan(Old, Steps, Cost))
      return false;
    MapVector<BasicBlock *, SmallVector<Use *, 2>> Uses;
    for (Use &Each : Old.uses())
      Uses[placeOf(Each)->getParent()].push_back(&Each);
    // The old one goes, unless its own block needs it.
    unsigned Saved = Uses.erase(Old.getParent()) ? 0 : Cost, Added = 0;
    for (const auto &[Block, Within] : Uses) {
      const Loop *Around = Loops.getLoopFor(Block);
      Added += Cost * (Around && !Around->contains(&Old) ? WeightInLoop : 1);
    }
    if (Uses.empty() || Added > Saved + Worth * std::max(1U, registersOf(Old)))
      return false;
    for (const auto &[Block, Within] : Uses)
      copyFor(Within, Steps.getArrayRef());
    return true;
  }

  const LoopInfo &Loops;
  const SetVector<Instruction *> &Crowding;
  unsigned Worth;
  DenseMap<Instruction *, unsigned> Dependents;
};

} // namespace

bool recomputeCheapValues(Function &F) {
  DominatorTree Blocks(F);
  LoopInfo Loops(Blocks);
  bool Changed = false;
  for (unsigned Round = 0; F.size() > 1 && Round < MostRounds; ++Round) {
    RegisterPressure Found(F);
    if (Found.Peak <= HarmlessPressure)
      break;
    // The first round may well remove the threat.
    bool MaySpill = Round > 0 && 5 * Found.Peak > 4 * registerLimit(F);
    if (Recomputer(Loops, Found.Crowding,
                   MaySpill ? WorthOfSpill : WorthOfRegister)
            .run(F))
      Changed = true;
    else if (Round > 0)
      break;
  }
  return Changed;
}

} // namespace offload
