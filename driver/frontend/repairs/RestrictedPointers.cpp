#include "driver/frontend/repairs/RestrictedPointers.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral Suspended = "offload-restrict";

/// Barriers and fences are calls that may write any memory. LLVM already heeds
/// its own fences and atomic instructions.
static bool mayWait(const Instruction &Each) {
  const auto *Call = dyn_cast<CallBase>(&Each);
  if (!Call)
    return false;
  const Function *Callee = Call->getCalledFunction();
  return (!Callee || Callee->isDeclaration()) && !Call->onlyReadsMemory() &&
         !Call->onlyAccessesInaccessibleMemOrArgMem();
}

void suspendRestrict(Module &M) {
  SetVector<Function *> Waiting;
  for (Function &F : M)
    if (any_of(instructions(F), mayWait))
      Waiting.insert(&F);
  for (size_t At = 0; At < Waiting.size(); ++At) {
    Function &F = *Waiting[At];
    for (Argument &Each : F.args()) {
      if (!Each.hasNoAliasAttr() || Each.hasStructRetAttr())
        continue;
      Each.removeAttr(Attribute::NoAlias);
      if (F.getCallingConv() == CallingConv::PTX_Kernel)
        Each.addAttr(Attribute::get(M.getContext(), Suspended));
    }
    for (User *Each : F.users())
      if (auto *Call = dyn_cast<CallBase>(Each))
        Waiting.insert(Call->getFunction());
  }
}

bool isOnlyRead(const Argument &Parameter) {
  SmallSetVector<const Value *, 16> Pointers;
  Pointers.insert(&Parameter);
  for (size_t At = 0; At < Pointers.size(); ++At)
    for (const Use &Each : Pointers[At]->uses()) {
      const User *By = Each.getUser();
      if (isa<GetElementPtrInst, AddrSpaceCastInst, PHINode, SelectInst>(By)) {
        Pointers.insert(By);
      } else if (const auto *Call = dyn_cast<CallBase>(By)) {
        bool OnlyReads = Call->isArgOperand(&Each) &&
                         Call->onlyReadsMemory(Each.getOperandNo()) &&
                         Call->doesNotCapture(Each.getOperandNo());
        // As with the toolkit's __ldg for halves.
        bool IsLoad = Call->isInlineAsm() && Call->onlyReadsMemory() &&
                      Call->getType()->getPrimitiveSizeInBits() < 64 &&
                      Call->getType()->isIntegerTy();
        if (!OnlyReads && !IsLoad)
          return false;
      } else if (!isa<LoadInst, ICmpInst>(By)) {
        return false;
      }
    }
  return true;
}

namespace {

struct RestoreRestrict : PassInfoMixin<RestoreRestrict> {
  static PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    PreservedAnalyses Kept = PreservedAnalyses::all();
    for (Argument &Each : F.args()) {
      if (!Each.hasAttribute(Suspended) || !isOnlyRead(Each))
        continue;
      F.removeParamAttr(Each.getArgNo(), Suspended);
      Each.addAttr(Attribute::NoAlias);
      Kept = PreservedAnalyses::allInSet<CFGAnalyses>();
    }
    return Kept;
  }
};

} // namespace

void restoreRestrict(PassBuilder &Builder) {
  Builder.registerPeepholeEPCallback(
      [](FunctionPassManager &Passes, OptimizationLevel) {
        Passes.addPass(RestoreRestrict());
      });
}

} // namespace offload
