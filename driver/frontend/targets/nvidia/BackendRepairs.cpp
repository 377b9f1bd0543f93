#include "driver/frontend/targets/nvidia/BackendRepairs.h"
#include "driver/frontend/optimizer/Pipeline.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"

using namespace llvm;

namespace offload {

static bool mayBeGridConstant(const Value *Address) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Address, Objects, nullptr, /*MaxLookup=*/0);
  return any_of(Objects, [](const Value *Each) {
    const auto *Parameter = dyn_cast<Argument>(Each);
    return Parameter && Parameter->hasAttribute("nvvm.grid_constant");
  });
}

/// A __grid_constant__ parameter may have mutable members, and stores to them
/// on paths that never run. LLVM makes invalid code of those, unless it cannot
/// tell where the address points.
static bool hideStoresToParameters(Function &F) {
  if (none_of(F.args(), [](const Argument &Each) {
        return Each.hasAttribute("nvvm.grid_constant");
      }))
    return false;
  for (Instruction &Each : instructions(F)) {
    if (!isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(Each))
      continue;
    Use &Address = Each.getOperandUse(isa<StoreInst>(Each));
    if (!mayBeGridConstant(Address))
      continue;
    Type *Pointer = Address->getType();
    Address = IRBuilder<>(&Each).CreateCall(
        InlineAsm::get(FunctionType::get(Pointer, Pointer, false),
                       "mov.b64 $0, $1;", "=l,l", /*hasSideEffects=*/false),
        Address.get());
  }
  return true;
}

/// Other compilers' bitcode may pass a class by value to a function of ours
/// that takes a pointer to it. See ClassParameters.cpp.
static bool followCallees(Function &F) {
  bool Changed = false;
  for (Instruction &Each : instructions(F)) {
    auto *Call = dyn_cast<CallBase>(&Each);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    if (!Callee)
      continue;
    for (const Argument &Parameter : Callee->args()) {
      if (Parameter.hasByValAttr() ||
          !Call->isByValArgument(Parameter.getArgNo()))
        continue;
      Call->removeParamAttr(Parameter.getArgNo(), Attribute::ByVal);
      Changed = true;
    }
  }
  return Changed;
}

/// applyNvccDialect() sets this for the optimizer. Here it would keep loads and
/// stores from being widened.
static bool allowVectors(Function &F) {
  if (F.hasFnAttribute(FusesOnlySums))
    F.removeFnAttr(Attribute::NoImplicitFloat);
  return false;
}

namespace {

template <bool (*Repair)(Function &)> struct RepairPass : FunctionPass {
  static inline char ID;
  RepairPass() : FunctionPass(ID) {}
  StringRef getPassName() const override { return "offload-clang's repair"; }
  bool runOnFunction(Function &F) override { return Repair(F); }
};

} // namespace

void registerBackendRepairs() {
  static const RegisterTargetPassConfigCallback Registered(
      [](TargetMachine &Machine, PassManagerBase &First,
         TargetPassConfig *Passes) {
        if (!Machine.getTargetTriple().isNVPTX())
          return;
        First.add(new RepairPass<hideStoresToParameters>);
        First.add(new RepairPass<followCallees>);
        First.add(new RepairPass<allowVectors>);
        First.add(new RepairPass<giveMatricesTheirSpaces>);
        // At -O0, the pass that it follows does not run.
        if (Machine.getOptLevel() != CodeGenOptLevel::None)
          Passes->insertPass(
              std::unique_ptr<Pass>(createCodeGenPrepareLegacyPass())
                  ->getPassID(),
              new RepairPass<finishNvccPipeline>);
        // By then, NVPTX's own passes have merged equal products, and have
        // given pointers their state spaces.
        Passes->insertPass(&GCLoweringID, new RepairPass<convertBeforeOffsets>);
        Passes->insertPass(&GCLoweringID, new RepairPass<fenceSharedProducts>);
      });
}

} // namespace offload
