#include "runtime-glue/VariableGuards.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Registration.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

/// Every image with the variable has a weak definition of this, followed by its
/// name. The one that the loader picks holds its address once it is registered.
static constexpr StringLiteral RegisteredPrefix = "__offload_registered.";

static void emitWrite(IRBuilder<> &B, Value *Text, Value *Size) {
  emitCall(B, "write", {B.getInt32(2), Text, Size}, Size->getType());
}

/// `void (ptr Address, ptr Registered, ptr Name, size Length)`
static Function *emitClaim(Module &M) {
  IRBuilder<> B(M.getContext());
  Type *Ptr = B.getPtrTy(), *Size = B.getIntPtrTy(M.getDataLayout());
  Function *Claim = Function::Create(
      FunctionType::get(B.getVoidTy(), {Ptr, Ptr, Ptr, Size}, false),
      GlobalValue::InternalLinkage, ".openmp.claim", M);
  Claim->setDoesNotThrow();
  auto Block = [&](StringRef Name) {
    return BasicBlock::Create(M.getContext(), Name, Claim);
  };
  B.SetInsertPoint(Block("entry"));
  BasicBlock *Taken = Block("taken"), *Free = Block("free");
  Value *Address = Claim->getArg(0), *Registered = Claim->getArg(1);
  B.CreateCondBr(B.CreateICmpEQ(B.CreateLoad(Ptr, Registered), Address), Taken,
                 Free);

  B.SetInsertPoint(Taken);
  auto Say = [&](const std::string &Text) {
    emitWrite(B, B.CreateGlobalString(Text),
              ConstantInt::get(Size, Text.size()));
  };
  Say("offload-clang: error: OpenMP variable ");
  emitWrite(B, Claim->getArg(2), Claim->getArg(3));
  Say((" is used by a library's device code, and another image has registered "
       "it; " +
       TwoImagesCure + "\n")
          .str());
  emitCall(B, "abort", {});
  B.CreateUnreachable();

  B.SetInsertPoint(Free);
  B.CreateStore(Address, Registered);
  B.CreateRetVoid();
  return Claim;
}

/// A weak reference takes no member from an archive.
static GlobalVariable *referTo(Module &M, const Twine &Name) {
  return new GlobalVariable(M, PointerType::get(M.getContext(), 0),
                            /*isConstant=*/false,
                            GlobalValue::ExternalWeakLinkage, nullptr, Name);
}

static GlobalVariable *defineRegistered(Module &M, StringRef Name) {
  auto *Ptr = PointerType::get(M.getContext(), 0);
  return new GlobalVariable(
      M, Ptr, /*isConstant=*/false, GlobalValue::WeakAnyLinkage,
      ConstantPointerNull::get(Ptr), RegisteredPrefix + Name);
}

// A library may bind a variable to its own host copy. So each guard compares
// addresses, and not just names.

void emitVariableClaims(IRBuilder<> &B, ArrayRef<std::string> Used) {
  if (Used.empty())
    return;
  Module &M = *B.GetInsertBlock()->getModule();
  Function *Claim = emitClaim(M);
  for (const std::string &Name : Used) {
    GlobalVariable *Variable = referTo(M, Name);
    new GlobalVariable(M, B.getPtrTy(), /*isConstant=*/true,
                       GlobalValue::ExternalLinkage, Variable,
                       VariableUserPrefix + Name);
    std::string Shown = quotedName(Name);
    B.CreateCall(Claim,
                 {Variable, defineRegistered(M, Name),
                  B.CreateGlobalString(Shown),
                  ConstantInt::get(Claim->getArg(3)->getType(), Shown.size())});
  }
}

Value *emitKeepsEntry(IRBuilder<> &B, Value *Address,
                      ArrayRef<std::string> Unused) {
  Module &M = *B.GetInsertBlock()->getModule();
  Function *Body = B.GetInsertBlock()->getParent();
  auto Block = [&](StringRef Name) {
    return BasicBlock::Create(M.getContext(), Name, Body);
  };
  BasicBlock *Done = Block("decided");
  PHINode *Keeps = IRBuilder<>(Done).CreatePHI(B.getInt1Ty(), 0);
  auto GoOnIf = [&](Value *Condition, BasicBlock *Otherwise) {
    BasicBlock *Then = Block("then");
    B.CreateCondBr(Condition, Then, Otherwise);
    B.SetInsertPoint(Then);
  };
  auto Decide = [&](bool Answer) {
    Keeps->addIncoming(B.getInt1(Answer), B.GetInsertBlock());
    B.CreateBr(Done);
  };
  for (const std::string &Name : Unused) {
    BasicBlock *Next = Block("other"), *NoUser = Block("unused");
    GlobalVariable *User = referTo(M, VariableUserPrefix + Name);
    GoOnIf(B.CreateICmpEQ(Address, referTo(M, Name)), Next);
    GoOnIf(B.CreateIsNotNull(User), NoUser);
    GoOnIf(B.CreateICmpEQ(Address, B.CreateLoad(B.getPtrTy(), User)), NoUser);
    Decide(false);
    B.SetInsertPoint(NoUser);
    B.CreateStore(Address, defineRegistered(M, Name));
    Decide(true);
    B.SetInsertPoint(Next);
  }
  Decide(true);
  B.SetInsertPoint(Done);
  return Keeps;
}

} // namespace offload
