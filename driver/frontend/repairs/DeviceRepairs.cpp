#include "driver/frontend/repairs/DeviceRepairs.h"
#include "bundler/targets/TargetRules.h"
#include "driver/frontend/repairs/ManagedVariables.h"
#include "driver/frontend/targets/TargetFrontend.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AutoUpgrade.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

/// A static variable gets a unique suffix once Clang sees host code use it.
/// Kernels above that use are left referring to the old name.
static void reuniteStaticVariables(Module &M) {
  StringRef Suffix = TargetFrontend::of(M.getTargetTriple()).staticSuffix();
  SmallVector<std::pair<GlobalVariable *, GlobalVariable *>> Renamed;
  for (GlobalVariable &New : M.globals()) {
    auto [Name, ID] = New.getName().rsplit(Suffix);
    GlobalVariable *Old = ID.empty() ? nullptr : M.getNamedGlobal(Name);
    if (Old && Old->isDeclaration() && !New.isDeclaration() &&
        Old->getType() == New.getType())
      Renamed.emplace_back(Old, &New);
  }
  for (auto [Old, New] : Renamed) {
    Old->replaceAllUsesWith(New);
    Old->eraseFromParent();
  }
}

/// HIP 5's atomicInc and atomicDec name intrinsics that have since become plain
/// instructions. LLVM upgrades them only when it reads bitcode.
static void upgradeAtomics(Module &M) {
  for (StringRef Operation : {"inc", "dec"}) {
    if (Function *Old = M.getFunction(
            ("llvm.amdgcn.atomic." + Operation + ".i32.p0i32").str())) {
      UpgradeCallsToIntrinsic(Old);
    }
  }
}

/// No device library has these. libstdc++'s assertions call abort.
static void defineBuiltins(Module &M) {
  IRBuilder<> B(M.getContext());
  auto Define = [&](StringRef Name, unsigned Arguments) -> Function * {
    Function *Missing = M.getFunction(Name);
    if (!Missing || !Missing->isDeclaration() ||
        Missing->arg_size() != Arguments)
      return nullptr;
    Missing->setLinkage(Arguments ? GlobalValue::InternalLinkage
                                  : GlobalValue::LinkOnceAnyLinkage);
    B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Missing));
    return Missing;
  };
  for (StringRef Name :
       {"__cxa_pure_virtual", "__cxa_deleted_virtual", "abort"}) {
    if (Define(Name, 0)) {
      B.CreateIntrinsic(Intrinsic::trap, {});
      B.CreateUnreachable();
    }
  }
  for (StringRef Bits : {"16", "32", "64"})
    if (Function *Swap = Define(("__nv_bswap" + Bits + "_impl").str(), 1))
      B.CreateRet(B.CreateUnaryIntrinsic(Intrinsic::bswap, Swap->getArg(0)));
  if (Function *Test = Define("__nv_isGridConstant_impl", 1))
    B.CreateRet(B.CreateCall(
        InlineAsm::get(
            Test->getFunctionType(),
            "{ .reg .pred p; isspacep.param p, $1; selp.u32 $0, 1, 0, p; }",
            "=r,l", /*hasSideEffects=*/false),
        Test->getArg(0)));
}

void makeVolatile(CallInst &Call) {
  const auto *Text = cast<InlineAsm>(Call.getCalledOperand());
  Call.setCalledOperand(
      InlineAsm::get(Text->getFunctionType(), Text->getAsmString(),
                     Text->getConstraintString(), /*hasSideEffects=*/true));
  Call.removeFnAttr(Attribute::Memory);
}

/// Clang's headers have these, and the reads of surfaces, as assembly without
/// effects. The optimizer would drop an addition whose result is unused, and
/// take a load out of a loop.
static void keepMemoryAccesses(Module &M) {
  for (Function &F : M) {
    bool HasEffects = any_of(
        std::array{"_Z9atomicAddP6float", "_Z15atomicAdd_blockP6float",
                   "_Z16atomicAdd_systemP6float", "_Z6__ldcg", "_Z6__ldcs",
                   "_Z6__ldcv"},
        [&](StringRef Prefix) { return F.getName().starts_with(Prefix); });
    for (Instruction &Each : instructions(F)) {
      auto *Call = dyn_cast<CallInst>(&Each);
      auto *Text =
          Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
      if (Text && (HasEffects || Text->getAsmString().starts_with("suld.")))
        makeVolatile(*Call);
    }
  }
}

/// Clang's header compares unsigned numbers as signed ones in atomicMax_block,
/// atomicMin_system and their like.
static void compareAsUnsigned(Module &M) {
  static const Regex Faulty(
      "^_ZL[0-9]+__u(l|ll)?Atomic(Max|Min)_(block|system)P");
  for (Function &F : M) {
    SmallVector<StringRef> Parts;
    if (!F.getName().contains("Atomic") || !Faulty.match(F.getName(), &Parts))
      continue;
    bool IsWide = F.getReturnType()->isIntegerTy(64);
    std::string Text = formatv("atom.{0}.{1}.u{2} $0, [$1], $2;",
                               Parts[3] == "block" ? "cta" : "sys",
                               Parts[2].lower(), IsWide ? 64 : 32);
    for (Instruction &Each : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<IntrinsicInst>(&Each);
      if (!Call || !Call->getCalledFunction()->getName().starts_with(
                       "llvm.nvvm.atomic."))
        continue;
      Call->replaceAllUsesWith(IRBuilder<>(Call).CreateCall(
          InlineAsm::get(Call->getFunctionType(), Text,
                         IsWide ? "=l,l,l,~{memory}" : "=r,l,r,~{memory}",
                         /*hasSideEffects=*/true),
          {Call->getArgOperand(0), Call->getArgOperand(1)}));
      Call->eraseFromParent();
    }
  }
}

/// Clang makes an intrinsic of modf, which no GPU's backend takes.
static void expandModf(Module &M) {
  for (Function &F : make_early_inc_range(M)) {
    if (F.getIntrinsicID() != Intrinsic::modf)
      continue;
    for (User *Each : make_early_inc_range(F.users())) {
      auto *Call = cast<CallInst>(Each);
      IRBuilder<> B(Call);
      Value *Number = Call->getArgOperand(0);
      Value *Whole = B.CreateUnaryIntrinsic(Intrinsic::trunc, Number);
      // Infinity has no fraction.
      Value *Fraction = B.CreateCopySign(
          B.CreateSelect(B.CreateFCmpOEQ(Number, Whole),
                         ConstantFP::getZero(Number->getType()),
                         B.CreateFSub(Number, Whole)),
          Number);
      Call->replaceAllUsesWith(B.CreateInsertValue(
          B.CreateInsertValue(PoisonValue::get(Call->getType()), Fraction, 0),
          Whole, 1));
      Call->eraseFromParent();
    }
    F.eraseFromParent();
  }
}

/// Says whether \p Entry, of Clang's table of annotations, was one of ours.
static bool applyAnnotation(const Constant &Entry) {
  auto *Kernel = dyn_cast<Function>(Entry.getOperand(0)->stripPointerCasts());
  StringRef Name;
  if (!Kernel || !getConstantStringInfo(Entry.getOperand(1), Name) ||
      !Name.consume_front(AnnotationPrefix))
    return false;
  Strings Numbers;
  if (const auto *Given =
          dyn_cast<GlobalVariable>(Entry.getOperand(4)->stripPointerCasts()))
    for (unsigned Index = 0;
         const auto *Each = dyn_cast_or_null<ConstantInt>(
             Given->getInitializer()->getAggregateElement(Index));
         ++Index)
      Numbers.push_back(utostr(Each->getZExtValue()));
  Kernel->addFnAttr(Name, join(Numbers, ","));
  // With __block_size__, a launch counts clusters.
  if (Name == "nvvm.reqntid") {
    Kernel->addFnAttr("nvvm.blocksareclusters");
    if (!Kernel->hasFnAttribute("nvvm.cluster_dim"))
      Kernel->addFnAttr("nvvm.cluster_dim", "1,1,1");
  }
  return true;
}

static void applyAnnotations(Module &M) {
  GlobalVariable *Table = M.getNamedGlobal("llvm.global.annotations");
  if (!Table)
    return;
  SmallVector<Constant *> Others;
  for (Value *Entry : Table->getInitializer()->operand_values())
    if (!applyAnnotation(*cast<Constant>(Entry)))
      Others.push_back(cast<Constant>(Entry));
  if (Others.empty())
    Table->eraseFromParent();
  else
    Table->replaceInitializer(ConstantArray::get(
        ArrayType::get(Others.front()->getType(), Others.size()), Others));
  for (GlobalVariable &Each : make_early_inc_range(M.globals())) {
    if (Each.getSection() != "llvm.metadata" || !Each.hasPrivateLinkage())
      continue;
    Each.removeDeadConstantUsers();
    if (Each.use_empty())
      Each.eraseFromParent();
  }
}

void repairDeviceCode(Module &M) {
  applyAnnotations(M);
  expandModf(M);
  reuniteStaticVariables(M);
  TargetFrontend::of(M.getTargetTriple()).repairModule(M);
  upgradeAtomics(M);
  if (TargetRules::ofTriple(M.getTargetTriple()))
    defineBuiltins(M);
  keepMemoryAccesses(M);
  compareAsUnsigned(M);
  lowerManagedOnDevice(M);
}

} // namespace offload
