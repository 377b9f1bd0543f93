// Idioms that LLVM's code generator spells in more instructions than nvcc does.

#include "driver/frontend/optimizer/Passes.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace PatternMatch;

namespace offload {

/// \p High may be wider than \p Low, and only its low bits count.
static Value *pairOf(IRBuilder<> &B, Value *Low, Value *High);

/// A __half2 that is set by halves would go around a loop in two registers.
static Value *joinMerges(PHINode &Low, PHINode &High) {
  BasicBlock *Block = Low.getParent();
  IRBuilder<> B(&Low);
  PHINode *Both = B.CreatePHI(B.getInt32Ty(), Low.getNumIncomingValues());
  B.SetInsertPoint(Block->getFirstInsertionPt());
  Low.replaceAllUsesWith(B.CreateTrunc(Both, Low.getType()));
  High.replaceAllUsesWith(
      B.CreateTrunc(B.CreateLShr(Both, 16), High.getType()));
  SmallDenseMap<BasicBlock *, Value *> Joined;
  for (BasicBlock *Before : Low.blocks()) {
    B.SetInsertPoint(Before->getTerminator());
    if (!Joined.contains(Before))
      Joined[Before] = pairOf(B, Low.getIncomingValueForBlock(Before),
                              High.getIncomingValueForBlock(Before));
    Both->addIncoming(Joined[Before], Before);
  }
  return Both;
}

static Value *pairOf(IRBuilder<> &B, Value *Low, Value *High) {
  unsigned Half = Low->getType()->getIntegerBitWidth();
  Type *Whole = B.getIntNTy(2 * Half);
  if (Value *Both = nullptr;
      match(Low, m_Trunc(m_Value(Both))) && Both->getType() == Whole &&
      match(High, m_TruncOrSelf(m_LShr(m_Specific(Both), m_SpecificInt(Half)))))
    return Both;
  if (auto *First = dyn_cast<PHINode>(Low), *Second = dyn_cast<PHINode>(High);
      Half == 16 && First && Second && First != Second &&
      First->getParent() == Second->getParent() &&
      (High->getType() == Low->getType() || High->hasOneUse()))
    return joinMerges(*First, *Second);
  High = B.CreateTrunc(High, Low->getType());
  Value *Pair = PoisonValue::get(FixedVectorType::get(Low->getType(), 2));
  Pair = B.CreateInsertElement(Pair, Low, uint64_t{0});
  return B.CreateBitCast(B.CreateInsertElement(Pair, High, 1), Whole);
}

/// ptxas sees through a `mov` that joins two halves, and not through shifts. It
/// can then convert two numbers to a __half2 in one instruction.
static Value *joinHalves(IRBuilder<> &B, Instruction &Old) {
  Value *Low = nullptr, *High = nullptr;
  unsigned Half = Old.getType()->getScalarSizeInBits() / 2;
  if (!Old.getType()->isIntegerTy() || (Half != 16 && Half != 32) ||
      !match(&Old,
             m_c_Or(m_ZExt(m_Value(Low)),
                    m_Shl(m_ZExtOrSelf(m_Value(High)), m_SpecificInt(Half)))) ||
      !Low->getType()->isIntegerTy(Half))
    return nullptr;
  // LLVM 23 widens the upper half before it goes around a loop.
  if (High->getType() != Low->getType() &&
      (High->getType() != Old.getType() || !isa<PHINode>(High) || Half != 16 ||
       !isa<PHINode>(Low)))
    return nullptr;
  return pairOf(B, Low, High);
}

/// A sum that is rounded toward zero needs no special cases.
static Value *roundBySum(IRBuilder<> &B, Instruction &Old) {
  Value *Number = nullptr;
  if (!Old.getType()->isFloatTy() ||
      !match(&Old, m_Intrinsic<Intrinsic::round>(m_Value(Number))))
    return nullptr;
  Value *Half = B.CreateCopySign(ConstantFP::get(Old.getType(), 0.5), Number);
  return B.CreateUnaryIntrinsic(
      Intrinsic::trunc,
      B.CreateIntrinsic(Intrinsic::nvvm_add_rz_f, {Number, Half}));
}

/// Arithmetic takes an operand's magnitude or its negative for free. LLVM would
/// change the sign bit of the integer that the number came from.
static Value *keepSignChange(IRBuilder<> &B, Instruction &Old) {
  Value *Number = nullptr;
  if (!Old.getType()->isFloatTy() ||
      !match(&Old,
             m_CombineOr(m_FAbs(m_Value(Number)), m_FNeg(m_Value(Number)))) ||
      !isa<BitCastInst, LoadInst, CallInst, ExtractValueInst>(Number))
    return nullptr;
  Instruction *New = Old.clone();
  New->replaceUsesOfWith(Number,
                         B.CreateArithmeticFence(Number, Old.getType()));
  return B.Insert(New);
}

// LLVM moves a test for null into the pointer's own state space, and ptxas then
// converts the null at run time.
bool testGenericPointers(Function &F) {
  bool Changed = false;
  for (Instruction &Each : instructions(F)) {
    auto *Null = isa<ICmpInst>(Each)
                     ? dyn_cast<AddrSpaceCastOperator>(Each.getOperand(1))
                     : nullptr;
    if (!Null || !isa<ConstantPointerNull>(Null->getPointerOperand()))
      continue;
    Value *Generic = Null->getPointerOperand();
    Each.setOperand(0, IRBuilder<>(&Each).CreateAddrSpaceCast(
                           Each.getOperand(0), Generic->getType()));
    Each.setOperand(1, Generic);
    Changed = true;
  }
  return Changed;
}

bool shortenIdioms(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &Old : make_early_inc_range(instructions(F))) {
    IRBuilder<> B(&Old);
    for (auto *Rule : {joinHalves, keepSignChange, roundBySum})
      if (Value *New = Rule(B, Old)) {
        Old.replaceAllUsesWith(New);
        Old.eraseFromParent();
        Changed = true;
        break;
      }
  }
  return Changed;
}

} // namespace offload
