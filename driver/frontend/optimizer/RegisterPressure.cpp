#include "driver/frontend/optimizer/RegisterPressure.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;

namespace offload {

/// Its name in NVPTXAS is not the same in all releases.
static constexpr unsigned ParameterSpace = 101;

bool isConstantToPtxas(const Value *Each) {
  if (!isa<Instruction>(Each))
    return true;
  if (const auto *Load = dyn_cast<LoadInst>(Each))
    return Load->getPointerAddressSpace() == ParameterSpace &&
           isConstantToPtxas(Load->getPointerOperand());
  if (const auto *Call = dyn_cast<IntrinsicInst>(Each))
    return Call->getCalledFunction()->getName().starts_with(
               "llvm.nvvm.internal.addrspace.wrap") ||
           Call->getCalledFunction()->getName().starts_with(
               "llvm.nvvm.read.ptx.sreg.n");
  const auto *Address = dyn_cast<GetElementPtrInst>(Each);
  return isa<AllocaInst>(Each) ||
         ((isa<AddrSpaceCastInst, BitCastInst, PtrToIntInst,
               ExtractElementInst>(Each) ||
           (Address && Address->hasAllConstantIndices() &&
            Address->getAddressSpace() == ParameterSpace)) &&
          all_of(cast<User>(Each)->operand_values(), isConstantToPtxas));
}

unsigned registersOf(const Instruction &Each) {
  Type *Kind = Each.getType();
  if (!Kind->isSized() || Kind->isIntegerTy(1) || isConstantToPtxas(&Each))
    return 0;
  if (Kind->isPointerTy() &&
      Kind->getPointerAddressSpace() > NVPTXAS::ADDRESS_SPACE_GLOBAL)
    return 1;
  return divideCeil(Each.getDataLayout().getTypeStoreSize(Kind), 4);
}

Instruction *placeOf(const Use &Operand) {
  auto *Merge = dyn_cast<PHINode>(Operand.getUser());
  return Merge ? Merge->getIncomingBlock(Operand)->getTerminator()
               : cast<Instruction>(Operand.getUser());
}

unsigned registerLimit(const Function &F) {
  constexpr uint64_t ForThread = 255, ForMultiprocessor = 65536;
  uint64_t Threads = F.getFnAttributeAsParsedInteger("nvvm.minctasm", 1);
  for (StringRef Each :
       split(F.getFnAttribute("nvvm.maxntid").getValueAsString(), ','))
    if (unsigned Number = 0; !Each.getAsInteger(10, Number))
      Threads *= Number;
  return std::min({ForThread,
                   ForMultiprocessor / std::max<uint64_t>(1, Threads),
                   F.getFnAttributeAsParsedInteger("nvvm.maxnreg", ForThread)});
}

namespace {

struct Liveness {
  using Values = SmallVector<Instruction *, 0>;

  /// Follows \p Each back from its uses to its definition.
  void add(Instruction &Each) {
    auto AddTo = [&](Values &Live) {
      bool IsNew = Live.empty() || Live.back() != &Each;
      if (IsNew)
        Live.push_back(&Each);
      return IsNew;
    };
    SmallVector<BasicBlock *> Left;
    for (const Use &Operand : Each.uses()) {
      Left.push_back(placeOf(Operand)->getParent());
      if (isa<PHINode>(Operand.getUser()))
        AddTo(AtEnd[Left.back()]);
    }
    while (!Left.empty())
      if (BasicBlock *Block = Left.pop_back_val();
          Block != Each.getParent() && AddTo(AtStart[Block]))
        for (BasicBlock *Before : predecessors(Block)) {
          AddTo(AtEnd[Before]);
          Left.push_back(Before);
        }
  }

  DenseMap<BasicBlock *, Values> AtStart, AtEnd;
};

} // namespace

static unsigned peakWithin(BasicBlock &Block, ArrayRef<Instruction *> AtEnd) {
  SmallPtrSet<Instruction *, 32> Live(from_range, AtEnd);
  unsigned Now = 0, Peak = 0;
  for (Instruction *Each : AtEnd)
    Now += registersOf(*Each);
  for (Instruction &Each : reverse(Block)) {
    Peak = std::max(Peak, Now);
    if (isa<PHINode>(Each))
      break;
    if (Live.erase(&Each))
      Now -= registersOf(Each);
    for (Value *Operand : Each.operands())
      if (auto *Source = dyn_cast<Instruction>(Operand);
          Source && Live.insert(Source).second)
        Now += registersOf(*Source);
  }
  return Peak;
}

RegisterPressure::RegisterPressure(Function &F) {
  Liveness Live;
  for (Instruction &Each : instructions(F))
    if (registersOf(Each) || Each.getType()->isIntegerTy(1))
      Live.add(Each);
  SmallVector<unsigned> Peaks;
  for (BasicBlock &Block : F)
    Peaks.push_back(peakWithin(Block, Live.AtEnd[&Block]));
  Peak = *max_element(Peaks);
  for (auto [Block, Own] : zip(F, Peaks))
    if (5 * Own >= 4 * Peak)
      Crowding.insert_range(Live.AtStart[&Block]);
}

} // namespace offload
