// Objects in nvcc's format each hand over a callback, from a constructor. The
// image can be registered once all of them have, since the callbacks register
// its kernels and variables. The toolkit's crt/link.stub sets out the protocol.

#include "runtime-glue/Registration.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offload {

static GlobalVariable *defineZero(Module &M, Type *Kind, const Twine &Name) {
  return new GlobalVariable(M, Kind, /*isConstant=*/false,
                            GlobalValue::InternalLinkage,
                            Constant::getNullValue(Kind), Name);
}

NvccCallbacks::NvccCallbacks(Module &M, ArrayRef<std::string> Modules)
    : Modules(Modules) {
  for (const std::string &ID : Modules)
    Slots.push_back(
        defineZero(M, PointerType::get(M.getContext(), 0), ".callback" + ID));
  if (!Modules.empty())
    Prelinked = defineZero(
        M,
        ArrayType::get(PointerType::get(M.getContext(), 0), Modules.size() + 1),
        ".prelinked");
}

void NvccCallbacks::emitCalls(IRBuilder<> &B, Value *Handle) const {
  for (GlobalVariable *Slot : Slots)
    B.CreateCall(FunctionType::get(B.getVoidTy(), B.getPtrTy(), false),
                 B.CreateLoad(B.getPtrTy(), Slot), Handle);
}

void NvccCallbacks::runAfterLast(Function &Setup) const {
  Module &M = *Setup.getParent();
  IRBuilder<> B(M.getContext());
  GlobalVariable *Count = defineZero(M, B.getInt32Ty(), ".callbacks");
  std::string Linked;
  for (auto [Index, ID, Slot] : enumerate(Modules, Slots)) {
    // It gets the callback, the module's descriptor, and two more.
    Function *Takes = Function::Create(
        FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getPtrTy()}, false),
        GlobalValue::ExternalLinkage, NvccRegisterPrefix + ID, M);
    Takes->setVisibility(GlobalValue::HiddenVisibility);
    auto Block = [&](StringRef Name) {
      return BasicBlock::Create(M.getContext(), Name, Takes);
    };
    B.SetInsertPoint(Block("entry"));
    B.CreateStore(Takes->getArg(0), Slot);
    constexpr unsigned ImageOffset = 8;
    B.CreateStore(
        B.CreateLoad(
            B.getPtrTy(),
            B.CreateConstGEP1_32(B.getInt8Ty(), Takes->getArg(1), ImageOffset)),
        B.CreateConstGEP1_32(B.getPtrTy(), Prelinked, Index));
    // A later link must take every module out of its archive, to get all the
    // callbacks. A shared library's copy of the module would not do.
    M.appendModuleInlineAsm(".globl __fatbinwrap" + ID);
    M.appendModuleInlineAsm(".hidden __fatbinwrap" + ID);
    Value *Now =
        B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Count), B.getInt32(1));
    B.CreateStore(Now, Count);
    BasicBlock *Last = Block("last"), *Done = Block("done");
    B.CreateCondBr(B.CreateICmpEQ(Now, B.getInt32(Modules.size())), Last, Done);
    B.SetInsertPoint(Last);
    B.CreateCall(&Setup);
    B.CreateBr(Done);
    B.SetInsertPoint(Done);
    B.CreateRetVoid();
    Linked += "def " + ID + '\0';
  }
  // This tells a later nvlink that the modules have been linked.
  appendToUsed(M, defineConstant(M,
                                 ConstantDataArray::getString(M.getContext(),
                                                              Linked, false),
                                 ".linked", "__nv_module_id", /*Alignment=*/1));
}

} // namespace offload
