#include "driver/frontend/nvcc/GompCalls.h"
#include "support/LLVM.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

static SmallVector<CallBase *> callsOf(Module &M, StringRef Name) {
  SmallVector<CallBase *> Calls;
  if (Function *Entry = M.getFunction(Name))
    for (User *Each : Entry->users())
      if (auto *Call = dyn_cast<CallBase>(Each))
        Calls.push_back(Call);
  return Calls;
}

/// Clang passes a region each variable as an argument of its own, and libgomp
/// takes one pointer.
static void packVariables(CallBase &Fork) {
  constexpr unsigned BodyIndex = 2;
  Module &M = *Fork.getModule();
  SmallVector<Value *> Variables(drop_begin(Fork.args(), BodyIndex + 1));
  auto *Packed = StructType::get(
      M.getContext(),
      map_to_vector(Variables, [](Value *Each) { return Each->getType(); }));
  auto *Body = cast<Function>(Fork.getArgOperand(BodyIndex));

  IRBuilder<> B(M.getContext());
  Function *Unpack = Function::Create(
      FunctionType::get(B.getVoidTy(),
                        {B.getPtrTy(), B.getPtrTy(), B.getPtrTy()}, false),
      GlobalValue::InternalLinkage, Body->getName() + ".unpack", M);
  Unpack->setUWTableKind(Body->getUWTableKind());
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Unpack));
  SmallVector<Value *> Arguments = {Unpack->getArg(0), Unpack->getArg(1)};
  for (auto [Index, Each] : enumerate(Variables))
    Arguments.push_back(B.CreateLoad(
        Each->getType(), B.CreateStructGEP(Packed, Unpack->getArg(2), Index)));
  B.CreateCall(Body, Arguments);
  B.CreateRetVoid();

  B.SetInsertPointPastAllocas(Fork.getFunction());
  Value *Block = B.CreateAlloca(Packed);
  B.SetInsertPoint(&Fork);
  for (auto [Index, Each] : enumerate(Variables))
    B.CreateStore(Each, B.CreateStructGEP(Packed, Block, Index));
  Value *Words[] = {Fork.getArgOperand(0), B.getInt32(1), Unpack, Block};
  FunctionCallee Entry(Fork.getFunctionType(), Fork.getCalledOperand());
  if (auto *Invoke = dyn_cast<InvokeInst>(&Fork))
    B.CreateInvoke(Entry, Invoke->getNormalDest(), Invoke->getUnwindDest(),
                   Words);
  else
    B.CreateCall(Entry, Words);
  Fork.eraseFromParent();
}

/// A critical section must also exclude those of its name in GCC's code.
static void shareLocks(Module &M) {
  constexpr StringLiteral Prefix = ".gomp_critical_user_";
  for (GlobalVariable &Lock : make_early_inc_range(M.globals())) {
    StringRef Name = Lock.getName();
    if (!Name.starts_with(Prefix) || !Name.consume_back(".var"))
      continue;
    if (Name != Prefix) {
      Lock.setName(Name.str());
      continue;
    }
    Lock.replaceAllUsesWith(Constant::getNullValue(Lock.getType()));
    Lock.eraseFromParent();
  }
}

/// libgomp must run an undeferred task too, to know whose children are whose.
static void dropDirectCall(CallBase &Begin) {
  for (Instruction *Next = Begin.getNextNode(); Next;
       Next = Next->getNextNode())
    if (auto *Call = dyn_cast<CallInst>(Next);
        Call && Call->arg_size() == 2 &&
        Call->getArgOperand(1) == Begin.getArgOperand(2)) {
      Call->eraseFromParent();
      return;
    }
  Begin.getContext().emitError("cannot find the body of an OpenMP task");
}

/// For an atomic update of a long double, Clang calls libatomic, which g++ does
/// not link. GCC takes libgomp's lock. Only OpenMP makes these calls for 16
/// bytes.
static void lockWideAtomics(Module &M) {
  for (StringRef Name : {"load", "store", "exchange", "compare_exchange"})
    for (CallBase *Call : callsOf(M, ("__atomic_" + Name).str())) {
      auto *Size = dyn_cast<ConstantInt>(Call->getArgOperand(0));
      if (!Size || !Size->equalsInt(16) || !isa<CallInst>(Call))
        continue;
      IRBuilder<> B(Call);
      auto Load = [&](unsigned From) {
        return B.CreateAlignedLoad(B.getInt128Ty(), Call->getArgOperand(From),
                                   Align(1));
      };
      auto Store = [&](Value *Bits, unsigned To) {
        B.CreateAlignedStore(Bits, Call->getArgOperand(To), Align(1));
      };
      B.CreateCall(M.getOrInsertFunction("GOMP_atomic_start", B.getVoidTy()));
      Value *Old = Load(1);
      if (Name == "compare_exchange") {
        Value *IsSame = B.CreateICmpEQ(Old, Load(2));
        Store(B.CreateSelect(IsSame, Load(3), Old), 1);
        Call->replaceAllUsesWith(IsSame);
      } else if (Name != "load") {
        Store(Load(2), 1);
      }
      if (Name != "store")
        Store(Old, Name == "exchange" ? 3 : 2);
      B.CreateCall(M.getOrInsertFunction("GOMP_atomic_end", B.getVoidTy()));
      Call->eraseFromParent();
    }
}

void adaptToGomp(Module &M) {
  lockWideAtomics(M);
  for (StringRef Name : {"__kmpc_fork_call", "__kmpc_fork_teams"})
    for (CallBase *Fork : callsOf(M, Name))
      packVariables(*Fork);
  for (CallBase *Begin : callsOf(M, "__kmpc_omp_task_begin_if0"))
    dropDirectCall(*Begin);
  shareLocks(M);
  for (const Function &Entry : M) {
    if (!Entry.isDeclaration() || !Entry.getName().starts_with("__kmpc_"))
      continue;
    for (CallBase *Call : callsOf(M, Entry.getName())) {
      M.getContext().emitError(
          "'" + demangle(Call->getFunction()->getName().split('.').first) +
          "' has an OpenMP construct that cannot run on GCC's runtime, since "
          "it needs " +
          Entry.getName() +
          "; move it to a C++ source, or name Clang as the host compiler");
      return;
    }
  }
}

} // namespace offload
