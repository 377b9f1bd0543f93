#include "wrapper/partition/Effort.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace offload {

/// Of a loop in the form that Clang gives `for (i = 0; i < 9; i += 3)`, whose
/// counter is still in memory. It is 0 for any other.
static uint64_t tripCount(const Loop &Counted) {
  const Instruction *Branch = Counted.getHeader()->getTerminator();
  Value *Counter = nullptr;
  const APInt *End = nullptr, *Start = nullptr, *Step = nullptr;
  if (!Branch->getNumOperands() ||
      !match(
          Branch->getOperand(0),
          m_ICmp(m_ZExtOrSExtOrSelf(m_Load(m_Value(Counter))), m_APInt(End))) ||
      isa<Constant>(Counter))
    return 0;
  for (User *Each : Counter->users())
    if (auto *Store = dyn_cast<StoreInst>(Each);
        Store && Counted.contains(Store))
      match(Store->getValueOperand(), m_BinOp(m_Value(), m_APInt(Step)));
    else if (Store)
      match(Store->getValueOperand(), m_APInt(Start));
  if (!Start || !Step || Step->isZero())
    return 0;
  constexpr double Most = 1024;
  return static_cast<uint64_t>(std::min(
      Most,
      std::abs((End->signedRoundToDouble() - Start->signedRoundToDouble()) /
               Step->signedRoundToDouble())));
}

/// Most loops' trips are not known before optimization, so these are typical.
/// Much of a nest folds away.
static uint64_t timesUnrolled(const Loop *Innermost) {
  constexpr uint64_t OneLoop = 4, Nest = 16;
  uint64_t Times = 1, Longest = 0;
  for (const Loop *Each = Innermost; Each; Each = Each->getParentLoop()) {
    if (hasUnrollTransformation(Each) != TM_ForcedByUser)
      continue;
    Times = std::min(Times * OneLoop, Nest);
    if (std::optional<int> Count =
            getOptionalIntLoopAttribute(Each, "llvm.loop.unroll.count"))
      Longest = std::max(Longest, std::min<uint64_t>(*Count, tripCount(*Each)));
    else
      Longest = std::max(Longest, tripCount(*Each));
  }
  return std::max(Times, Longest);
}

uint64_t EffortEstimate::of(const Instruction &Step) {
  if (isa<AllocaInst, AddrSpaceCastInst, GetElementPtrInst, ReturnInst,
          LifetimeIntrinsic>(Step))
    return 0;
  if (const Value *Address = getLoadStorePointerOperand(&Step))
    return !isa<AllocaInst>(getUnderlyingObject(Address));
  if (Step.getNumOperands() == 1 && isa<BasicBlock>(Step.getOperand(0)))
    return 0; // A jump.
  const auto *Call = dyn_cast<CallBase>(&Step);
  // A backend spells these out.
  constexpr uint64_t ForMath = 8;
  if (Call && is_contained({Intrinsic::exp, Intrinsic::exp10, Intrinsic::log,
                            Intrinsic::log10, Intrinsic::pow},
                           Call->getIntrinsicID()))
    return ForMath;
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? of(*Callee) : 1;
}

uint64_t EffortEstimate::of(Function &F) {
  // The entry ends a recursion.
  if (auto [Entry, IsNew] = Known.try_emplace(&F, 1); !IsNew)
    return Entry->second;
  LoopInfo Loops;
  if (any_of(F, [](const BasicBlock &Block) {
        return Block.getTerminator()->hasMetadata(LLVMContext::MD_loop);
      }))
    Loops.analyze(DominatorTree(F));
  uint64_t Sum = 0;
  DenseMap<const Loop *, uint64_t> Copies;
  for (const Loop *Each : Loops.getLoopsInPreorder())
    Copies[Each] = timesUnrolled(Each);
  for (const BasicBlock &Block : F) {
    uint64_t Times = Copies.lookup_or(Loops.getLoopFor(&Block), 1);
    for (const Instruction &Step : Block)
      Sum = std::min<uint64_t>(Sum + Times * of(Step), UINT32_MAX);
  }
  return Known[&F] = Sum;
}

} // namespace offload
