// Device passes for NVIDIA's GPUs. The larger repairs are in nvidia/.

#include "driver/frontend/targets/TargetFrontend.h"
#include "driver/frontend/targets/nvidia/CopiedConstants.h"
#include "wrapper/edit/HostReferences.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

/// A kernel that the host launches and another file defines is declared as a
/// plain function, which nvlink refuses. Clang lists those kernels, and no
/// other function, in one array. They leave it too: their file's device code
/// may be finished, and a cubin's reference could not be taken back at the
/// link.
static void declareExternalKernels(Module &M) {
  dropHostReferences(M, [](Value &Listed) {
    auto *Kernel = dyn_cast<Function>(&Listed);
    if (Kernel)
      Kernel->setCallingConv(CallingConv::PTX_Kernel);
    return Kernel && Kernel->isDeclaration();
  });
}

/// A signal fence only holds back the compiler. NVPTX's backend refuses it.
static void lowerSignalFences(Module &M) {
  for (Function &F : M)
    for (Instruction &Each : make_early_inc_range(instructions(F))) {
      auto *Fence = dyn_cast<FenceInst>(&Each);
      if (!Fence || Fence->getSyncScopeID() != SyncScope::SingleThread)
        continue;
      IRBuilder<> B(Fence);
      B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "",
                                  "~{memory}", /*hasSideEffects=*/true));
      Fence->eraseFromParent();
    }
}

/// PTX would give a vector of three less room than its type has.
static void padVectors(Module &M) {
  for (GlobalVariable &Each : M.globals()) {
    Type *Whole = Each.getValueType();
    if (Whole->isVectorTy() && Each.hasInitializer() &&
        M.getDataLayout().getTypeStoreSize(Whole) <
            M.getDataLayout().getTypeAllocSize(Whole))
      Each.replaceInitializer(ConstantStruct::getAnon({Each.getInitializer()}));
  }
}

namespace {

class NvidiaFrontend final : public TargetFrontend {
  std::vector<OwnedRepair> sourceRepairs() const override {
    std::vector<OwnedRepair> All;
    All.push_back(classParameters());
    All.push_back(kernelAttributes());
    return All;
  }
  /// If it had another new intrinsic, its part would fail to compile, and the
  /// module would stay whole.
  bool suitsCommonProcessor(const Module &M) const override {
    return none_of(M,
                   [](const Function &F) {
                     StringRef Name = F.getName();
                     return F.isIntrinsic() &&
                            (Name.contains("xorsign") ||
                             Name.contains("e4m3") || Name.contains("e5m2"));
                   }) &&
           // __nvvm_reflect would answer this.
           none_of(M.globals(), [](const GlobalVariable &Each) {
             StringRef Text;
             return getConstantStringInfo(&Each, Text) && Text == "__CUDA_ARCH";
           });
  }
  bool finishPart(Module &M) const override { return markCopiedConstants(M); }
  void repairModule(Module &M) const override {
    lowerSignalFences(M);
    padVectors(M);
    declareExternalKernels(M);
  }
  StringRef staticSuffix() const override { return "__static__"; }

  /// LLVM's fmod is not exact here.
  bool compiles(StringRef Name, const Instruction &Operation) const override {
    return Name == "exp2" ||
           (is_contained({"cos", "log2", "sin", "tanh"}, Name) &&
            Operation.hasApproxFunc());
  }
  bool convertsWideIntegers() const override { return false; }
  std::string libraryName(StringRef Name, bool IsDouble) const override {
    return ("__nv_" +
            Twine(is_contained({"lrint", "lround"}, Name) ? "l" : "") + Name +
            (IsDouble ? "" : "f"))
        .str();
  }

  StringRef
  obstacleToSplit(const clang::CompilerInstance &Compiler) const override {
    return Compiler.getCodeGenOpts().getDebugInfo() >
                   codegenoptions::DebugDirectivesOnly
               ? "its PTX has debug sections"
               : "";
  }
};

} // namespace

const TargetFrontend &nvidiaFrontend() {
  static const NvidiaFrontend Instance;
  return Instance;
}

} // namespace offload
