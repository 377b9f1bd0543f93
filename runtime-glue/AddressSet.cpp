#include "runtime-glue/AddressSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

// A hash table with linear probing. It is static, so that registration needs
// nothing of the C library, and zero marks a free slot.
Function *emitAddressSet(Module &M, const Twine &Name, uint64_t Count) {
  IRBuilder<> B(M.getContext());
  Type *Word = B.getInt64Ty();
  uint64_t Capacity = NextPowerOf2(2 * Count + 1);
  auto *Layout = ArrayType::get(Word, Capacity);
  auto *Slots = new GlobalVariable(M, Layout, /*isConstant=*/false,
                                   GlobalValue::InternalLinkage,
                                   Constant::getNullValue(Layout), Name);
  Function *Insert = Function::Create(
      FunctionType::get(B.getInt1Ty(), {B.getPtrTy(), B.getInt1Ty()},
                        /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Name + ".insert", M);
  Insert->setDoesNotThrow();
  auto Block = [&](StringRef Label) {
    return BasicBlock::Create(M.getContext(), Label, Insert);
  };
  BasicBlock *Start = Block("entry"), *Probe = Block("probe");
  BasicBlock *Taken = Block("taken"), *Next = Block("next");
  BasicBlock *Free = Block("free"), *New = Block("new"), *Old = Block("old");

  B.SetInsertPoint(Start);
  Value *Key =
      B.CreateOr(B.CreateShl(B.CreatePtrToInt(Insert->getArg(0), Word), 1),
                 B.CreateZExt(Insert->getArg(1), Word));
  constexpr uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
  Value *Home = B.CreateLShr(B.CreateMul(Key, B.getInt64(GoldenRatio)),
                             64 - Log2_64(Capacity));
  B.CreateBr(Probe);

  B.SetInsertPoint(Probe);
  PHINode *Step = B.CreatePHI(Word, 2, "step");
  Step->addIncoming(B.getInt64(0), Start);
  Value *Slot = B.CreateGEP(Word, Slots,
                            B.CreateAnd(B.CreateAdd(Home, Step), Capacity - 1));
  Value *Held = B.CreateLoad(Word, Slot);
  B.CreateCondBr(B.CreateIsNull(Held), Free, Taken);

  B.SetInsertPoint(Taken);
  B.CreateCondBr(B.CreateICmpEQ(Held, Key), Old, Next);

  B.SetInsertPoint(Next);
  Value *Further = B.CreateAdd(Step, B.getInt64(1));
  Step->addIncoming(Further, Next);
  B.CreateCondBr(B.CreateICmpEQ(Further, B.getInt64(Capacity)), New, Probe);

  B.SetInsertPoint(Free);
  B.CreateStore(Key, Slot);
  B.CreateBr(New);

  B.SetInsertPoint(New);
  B.CreateRet(B.getTrue());
  B.SetInsertPoint(Old);
  B.CreateRet(B.getFalse());
  return Insert;
}

} // namespace offload
