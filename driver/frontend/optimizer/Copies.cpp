// LLVM's code generator copies a struct eight bytes at a time, and from 128
// bytes on one byte at a time. An array that is only copied stays on the stack.

#include "driver/frontend/optimizer/Passes.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace offload {

static constexpr uint64_t WidestAccess = 16;
/// A copy of more pieces is a loop. A memmove has all of its own in registers.
static constexpr uint64_t MostPieces = 32, MostOverlappingPieces = 128;

/// The code may have cast a local array to a type with a larger alignment.
static void alignLocals(Value *Address, Align Stated) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects);
  for (const Value *Each : Objects)
    if (auto *Local = dyn_cast<AllocaInst>(const_cast<Value *>(Each)))
      Local->setAlignment(std::max(Local->getAlign(), Stated));
}

/// At most \p Wanted. A local variable can have any that needs no padding.
static Align alignmentOf(const MemIntrinsic &Copy, unsigned Operand,
                         Align Wanted) {
  const DataLayout &Layout = Copy.getDataLayout();
  Value *Address = Copy.getArgOperand(Operand);
  Align Stated = Copy.getParamAlign(Operand).valueOrOne();
  alignLocals(Address, Stated);
  const auto *Local = dyn_cast<AllocaInst>(Address->stripPointerCasts());
  std::optional<TypeSize> Size =
      Local ? Local->getAllocationSize(Layout) : std::nullopt;
  Align Known = getOrEnforceKnownAlignment(
      Address, Size ? commonAlignment(Wanted, *Size) : Align(), Layout);
  return std::min(Wanted, std::max(Stated, Known));
}

static Value *readPiece(IRBuilder<> &B, MemIntrinsic &Copy, Value *Offset,
                        uint64_t Bytes) {
  Type *Piece = B.getIntNTy(8 * Bytes);
  if (Bytes > 4)
    Piece = FixedVectorType::get(B.getInt32Ty(), Bytes / 4);
  if (auto *Fill = dyn_cast<MemSetInst>(&Copy))
    return B.CreateBitCast(B.CreateVectorSplat(Bytes, Fill->getValue()), Piece);
  return B.CreateAlignedLoad(
      Piece,
      B.CreateInBoundsPtrAdd(cast<MemTransferInst>(Copy).getRawSource(),
                             Offset),
      Align(Bytes));
}

static void writePiece(IRBuilder<> &B, MemIntrinsic &Copy, Value *Offset,
                       Value *Piece) {
  B.CreateAlignedStore(Piece, B.CreateInBoundsPtrAdd(Copy.getRawDest(), Offset),
                       Align(Piece->getType()->getPrimitiveSizeInBits() / 8));
}

static void expand(MemIntrinsic &Copy, uint64_t Size) {
  Align Common =
      alignmentOf(Copy, 0, Align(std::min(bit_floor(Size), WidestAccess)));
  if (isa<MemTransferInst>(Copy))
    Common = alignmentOf(Copy, 1, Common);
  uint64_t Bytes = Common.value(), Done = 0;
  IRBuilder<> B(&Copy);
  if (isa<MemMoveInst>(Copy) && Size / Bytes > MostOverlappingPieces)
    return;
  if (!isa<MemMoveInst>(Copy) && Size / Bytes > MostPieces) {
    auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
        B.getInt64(Size / Bytes), Copy.getIterator());
    B.SetInsertPoint(Body);
    Value *Offset = B.CreateNUWMul(Index, B.getInt64(Bytes));
    writePiece(B, Copy, Offset, readPiece(B, Copy, Offset, Bytes));
    B.SetInsertPoint(&Copy);
    Done = alignDown(Size, Bytes);
  }
  // The loads come first, so that they are in flight together.
  SmallVector<std::pair<Value *, Value *>> Pieces;
  for (; Done < Size; Done += Bytes) {
    Bytes = std::min(Bytes, bit_floor(Size - Done));
    Pieces.emplace_back(B.getInt64(Done),
                        readPiece(B, Copy, B.getInt64(Done), Bytes));
  }
  for (auto [Offset, Piece] : Pieces)
    writePiece(B, Copy, Offset, Piece);
  Copy.eraseFromParent();
}

bool makeMovesGeneric(Function &F, FunctionAnalysisManager &) {
  bool Changed = false;
  for (Instruction &Each : make_early_inc_range(instructions(F))) {
    auto *Move = dyn_cast<MemMoveInst>(&Each);
    if (!Move || Move->getDestAddressSpace() == Move->getSourceAddressSpace())
      continue;
    IRBuilder<> B(Move);
    B.CreateMemMove(B.CreateAddrSpaceCast(Move->getRawDest(), B.getPtrTy()),
                    Move->getDestAlign(),
                    B.CreateAddrSpaceCast(Move->getRawSource(), B.getPtrTy()),
                    Move->getSourceAlign(), Move->getLength(),
                    Move->isVolatile());
    Move->eraseFromParent();
    Changed = true;
  }
  return Changed;
}

bool expandCopies(Function &F, FunctionAnalysisManager &) {
  SmallVector<std::pair<MemIntrinsic *, uint64_t>> Copies;
  for (Instruction &Each : instructions(F))
    if (isa<MemTransferInst, MemSetInst>(Each) && !Each.isVolatile())
      if (auto *Size =
              dyn_cast<ConstantInt>(cast<MemIntrinsic>(Each).getLength());
          Size && !Size->isZero())
        Copies.emplace_back(&cast<MemIntrinsic>(Each), Size->getZExtValue());
  for (auto [Copy, Size] : Copies)
    expand(*Copy, Size);
  return !Copies.empty();
}

} // namespace offload
