#include "runtime-glue/Registration.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offload {

/// Mach-O wants a segment, and allows 16 characters. The segment must not be
/// __LLVM, whose contents ld64.lld discards.
static StringRef machOSection(StringRef Section) {
  return StringSwitch<StringRef>(Section)
      .Case(".nv_fatbin", "__NV_CUDA,__nv_fatbin")
      .Case(".nvFatBinSegment", "__NV_CUDA,__fatbin")
      .Case(".hip_fatbin", "__HIP,__hip_fatbin")
      .Case(".hipFatBinSegment", "__HIP,__fatbin")
      .Default("__OPENMP,__images");
}

GlobalVariable *defineConstant(Module &M, Constant *Value, const Twine &Name,
                               StringRef Section, uint64_t Alignment) {
  auto *Global = new GlobalVariable(M, Value->getType(), /*isConstant=*/true,
                                    GlobalValue::InternalLinkage, Value, Name);
  Global->setAlignment(Align(Alignment));
  if (!Section.empty())
    Global->setSection(M.getTargetTriple().isOSBinFormatMachO()
                           ? machOSection(Section)
                           : Section);
  return Global;
}

CallInst *emitCall(IRBuilder<> &B, const Twine &Name, ArrayRef<Value *> Args,
                   Type *Result) {
  SmallVector<Type *> Parameters;
  for (Value *Arg : Args)
    Parameters.push_back(Arg->getType());
  auto *Signature = FunctionType::get(Result ? Result : B.getVoidTy(),
                                      Parameters, /*isVarArg=*/false);
  Module &M = *B.GetInsertBlock()->getModule();
  return B.CreateCall(M.getOrInsertFunction(Name.str(), Signature), Args);
}

Value *emitFieldLoad(IRBuilder<> &B, const EntryTable &Entries, Value *Entry,
                     EntryField Field) {
  auto Index = static_cast<unsigned>(Field);
  return B.CreateLoad(Entries.EntryType->getElementType(Index),
                      B.CreateStructGEP(Entries.EntryType, Entry, Index));
}

void emitEntryLoop(IRBuilder<> &B, const EntryTable &Entries, OffloadKind Kind,
                   function_ref<void(Value *, BasicBlock *)> Body) {
  BasicBlock *Before = B.GetInsertBlock();
  auto Block = [&](StringRef Name) {
    return BasicBlock::Create(B.getContext(), Name, Before->getParent());
  };
  BasicBlock *Loop = Block("loop"), *More = Block("more"),
             *Ours = Block("ours");
  BasicBlock *Next = Block("next"), *Done = Block("done");
  B.CreateBr(Loop);

  B.SetInsertPoint(Loop);
  PHINode *Entry = B.CreatePHI(B.getPtrTy(), 2, "entry");
  Entry->addIncoming(Entries.Begin, Before);
  B.CreateCondBr(B.CreateICmpULT(Entry, Entries.End), More, Done);

  B.SetInsertPoint(More);
  Value *ItsKind = emitFieldLoad(B, Entries, Entry, EntryField::Kind);
  B.CreateCondBr(B.CreateICmpEQ(ItsKind, B.getInt16(Kind)), Ours, Next);

  B.SetInsertPoint(Ours);
  Body(Entry, Next);

  B.SetInsertPoint(Next);
  Entry->addIncoming(B.CreateConstGEP1_64(Entries.EntryType, Entry, 1), Next);
  B.CreateBr(Loop);
  B.SetInsertPoint(Done);
}

static Function *defineFunction(Module &M, const Twine &Name,
                                BodyEmitter Body) {
  IRBuilder<> B(M.getContext());
  Function *F = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                 GlobalValue::InternalLinkage, Name, M);
  F->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", F));
  Body(B);
  B.CreateRetVoid();
  return F;
}

Function *emitSetup(Module &M, const Twine &Name, BodyEmitter Register,
                    BodyEmitter Unregister) {
  Function *Teardown = defineFunction(M, Name + ".unregister", Unregister);
  return defineFunction(M, Name + ".register", [&](IRBuilder<> &B) {
    Register(B);
    // The runtimes tear themselves down from atexit handlers, which have all
    // run by the time of a global destructor.
    emitCall(B, "atexit", {Teardown}, B.getInt32Ty());
  });
}

void runAtStartup(Function &Setup) {
  appendToGlobalCtors(*Setup.getParent(), &Setup, RegistrationPriority);
}

} // namespace offload
