#include "driver/frontend/repairs/LibraryCalls.h"
#include "driver/cache/FileWatch.h"
#include "driver/frontend/DeviceLibraries.h"
#include "driver/frontend/targets/TargetFrontend.h"
#include "clang/Basic/CodeGenOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Linker/Linker.h"

using namespace llvm;

asm(".pushsection .rodata\n"
    "offload_c_library: .incbin \"" OFFLOAD_C_LIBRARY "\"\n"
    "offload_c_library_end:\n"
    ".popsection");
extern const char CLibrary[] asm("offload_c_library");
extern const char CLibraryEnd[] asm("offload_c_library_end");

namespace offload {

static bool isAmong(StringRef Name, StringRef Words) {
  return is_contained(split(Words, ' '), Name);
}

/// Both vendors have these for float and double. No backend compiles them.
static constexpr StringLiteral MathFunctions =
    "acos acosh asin asinh atan atan2 atanh cbrt cosh erf erfc expm1 fdim "
    "hypot ilogb lgamma log1p logb nextafter remainder scalbn sinh tan tgamma";
/// The GPUs have approximate instructions for some of these, for float.
static constexpr StringLiteral CommonFunctions =
    "cos exp exp10 exp2 log log10 log2 pow powi sin tanh";
/// Some backends compile these, for float and double.
static constexpr StringLiteral RoundingFunctions =
    "fmod llrint llround lrint lround";

/// Whether the backend cannot compile \p Operation, whose C name is \p Name.
static bool needsLibrary(const Instruction &Operation, StringRef Name,
                         const Triple &Target) {
  bool IsCommon = isAmong(Name, CommonFunctions);
  if (!IsCommon && !isAmong(Name, RoundingFunctions))
    return isAmong(Name, MathFunctions);
  return (IsCommon && Operation.getType()->getScalarType()->isDoubleTy()) ||
         !TargetFrontend::of(Target).compiles(Name, Operation);
}

/// Calls \p Name for each element, with 16-bit numbers widened to float.
static Value *callFunction(IRBuilder<> &B, StringRef Name, Type *Result,
                           ArrayRef<Value *> Operands) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Result)) {
    Value *All = PoisonValue::get(Vector);
    for (unsigned Lane = 0; Lane < Vector->getNumElements(); ++Lane) {
      auto Elements = to_vector(map_range(Operands, [&](Value *Each) {
        return Each->getType()->isVectorTy()
                   ? B.CreateExtractElement(Each, Lane)
                   : Each;
      }));
      All = B.CreateInsertElement(
          All, callFunction(B, Name, Vector->getElementType(), Elements), Lane);
    }
    return All;
  }
  auto Widen = [&](Type *T) { return T->is16bitFPTy() ? B.getFloatTy() : T; };
  auto Arguments = to_vector(map_range(Operands, [&](Value *Each) {
    return B.CreateFPExt(Each, Widen(Each->getType()));
  }));
  auto Types = to_vector(map_range(Arguments, std::mem_fn(&Value::getType)));
  FunctionCallee Callee = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      Name, FunctionType::get(Widen(Result), Types, false));
  return B.CreateFPTrunc(B.CreateCall(Callee, Arguments), Result);
}

/// Null unless \p Old converts between a 128-bit integer and a real number.
static Value *convertWide(IRBuilder<> &B, Instruction &Old) {
  auto *Call = dyn_cast<IntrinsicInst>(&Old);
  Intrinsic::ID ID = Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
  bool IsSigned = isa<FPToSIInst>(Old) || ID == Intrinsic::fptosi_sat;
  Type *Result = Old.getType();
  if (Result->isIntOrIntVectorTy(128) &&
      (IsSigned || isa<FPToUIInst>(Old) || ID == Intrinsic::fptoui_sat))
    return callFunction(
        B, IsSigned ? "__offload_fptosi" : "__offload_fptoui", Result,
        B.CreateFPCast(Old.getOperand(0),
                       Result->getWithNewType(B.getDoubleTy())));
  if (!isa<SIToFPInst, UIToFPInst>(Old) ||
      !Old.getOperand(0)->getType()->isIntOrIntVectorTy(128))
    return nullptr;
  return callFunction(
      B,
      ("__offload_" + Twine(Old.getOpcodeName()) +
       (Result->getScalarType()->isDoubleTy() ? "_f64" : "_f32"))
          .str(),
      Result, Old.getOperand(0));
}

/// Null if the backend can compile \p Old, or it is no mathematical function.
static Value *callMath(IRBuilder<> &B, Instruction &Old) {
  const Triple &Target = Old.getModule()->getTargetTriple();
  auto *Call = dyn_cast<CallInst>(&Old);
  const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  if (Old.getOpcode() != Instruction::FRem &&
      (!Callee || !Callee->isDeclaration() || Call->arg_empty() ||
       !Old.getOperand(0)->getType()->isFPOrFPVectorTy()))
    return nullptr;
  SmallVector<Value *> Operands(Call ? Call->args() : Old.operands());
  Type *Real = Operands[0]->getType();
  bool IsDouble = Real->getScalarType()->isDoubleTy();
  auto Make = [&](StringRef Name, Type *Result) {
    return callFunction(B,
                        TargetFrontend::of(Target).libraryName(Name, IsDouble),
                        Result, Operands);
  };
  StringRef Name = Callee ? Callee->getName() : "fmod";
  if (Name.consume_front("llvm."))
    Name = Name.split('.').first;
  else if (Callee && !IsDouble && !Name.consume_back("f"))
    return nullptr;
  if (Name == "sincos" && Callee->isIntrinsic()) {
    Value *Pair = B.CreateInsertValue(PoisonValue::get(Old.getType()),
                                      Make("sin", Real), 0);
    return B.CreateInsertValue(Pair, Make("cos", Real), 1);
  }
  bool IsNeeded = Callee && !Callee->isIntrinsic()
                      ? isAmong(Name, MathFunctions)
                      : needsLibrary(Old, Name, Target);
  return IsNeeded ? Make(Name, Old.getType()) : nullptr;
}

/// Says whether \p Make had a replacement for any instruction.
static bool replaceEach(Module &M,
                        Value *(*Make)(IRBuilder<> &, Instruction &)) {
  bool Changed = false;
  IRBuilder<> B(M.getContext());
  for (Function &F : M)
    for (Instruction &Each : make_early_inc_range(instructions(F))) {
      if (!isa<CallInst, CastInst, BinaryOperator>(Each))
        continue;
      B.SetInsertPoint(&Each);
      if (Value *New = Make(B, Each)) {
        Each.replaceAllUsesWith(New);
        Each.eraseFromParent();
        Changed = true;
      }
    }
  return Changed;
}

static void linkCLibrary(Module &M) {
  std::unique_ptr<Module> Library = cantFail(getLazyBitcodeModule(
      {StringRef(CLibrary, CLibraryEnd - CLibrary), "c-library"},
      M.getContext()));
  if (none_of(*Library, [&](const Function &Each) {
        const Function *Wanted = M.getFunction(Each.getName());
        return !Each.isDeclaration() && Wanted && Wanted->isDeclaration();
      }))
    return;
  Library->setTargetTriple(M.getTargetTriple());
  Library->setDataLayout(M.getDataLayout());
  linkDeviceLibrary(M, std::move(Library), Linker::LinkOnlyNeeded, true);
}

void supplyLibraryCalls(Module &M, const clang::CodeGenOptions &Options) {
  if (Options.LinkBitcodeFiles.empty())
    return;
  if (!TargetFrontend::of(M.getTargetTriple()).convertsWideIntegers())
    replaceEach(M, convertWide);
  linkCLibrary(M);
  if (!replaceEach(M, callMath))
    return;
  // Clang has read these files already, so the cache knows of them.
  FileWatch Own(nullptr);
  for (const auto &How : Options.LinkBitcodeFiles)
    if (How.Internalize)
      if (auto Library = openDeviceLibrary(*vfs::getRealFileSystem(),
                                           How.Filename, M.getContext()))
        linkDeviceLibrary(M, std::move(Library), How.LinkFlags, true);
}

} // namespace offload
