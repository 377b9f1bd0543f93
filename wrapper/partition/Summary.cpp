#include "wrapper/partition/Summary.h"
#include "bundler/ImageContents.h"
#include "support/files/Bitcode.h"
#include "support/files/Symbols.h"
#include "wrapper/partition/InlineAssembly.h"
#include "wrapper/partition/Literals.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/GlobalStatus.h"

using namespace llvm;

namespace offload {

/// AMDGPU and NVPTX number these alike.
static constexpr unsigned SharedSpace = 3, ConstantSpace = 4;

/// OpenMP's runtime calls the functions that it is handed, and no others, and
/// does so before the launch ends.
static bool isOpenMPRuntime(const Value &Function) {
  return Function.getName().starts_with("__kmpc_");
}

/// OpenMP's optimizer adds calls of these to a kernel, and leaves the kernel
/// slower if the module lacks one.
static constexpr StringLiteral CalledByOpenMPOpt[] = {
    "__kmpc_barrier_simple_generic",
    "__kmpc_barrier_simple_spmd",
    "__kmpc_get_hardware_num_threads_in_block",
    "__kmpc_get_hardware_thread_id_in_block",
    "__kmpc_get_warp_size",
    "__kmpc_kernel_end_parallel",
    "__kmpc_kernel_parallel"};

/// Whether it is a table that Clang makes for a runtime or a tool. The program
/// has no name for one, and its readers only want the content.
static bool isCompilersTable(const GlobalVariable &Variable) {
  const auto *Type = dyn_cast<StructType>(Variable.getValueType());
  return Variable.isConstant() && Variable.hasLocalLinkage() &&
         Variable.hasGlobalUnnamedAddr() &&
         ((Type && Type->hasName() &&
           Type->getName().split("ident_t").first == "struct.") ||
          is_contained({".llvm.rodata.offloading", "llvm.metadata"},
                       Variable.getSection()));
}

/// Whether every use only loads from it, so that none can tell it from a copy.
static bool isJustRead(const GlobalVariable &Variable) {
  GlobalStatus Uses;
  return !GlobalStatus::analyzeGlobal(&Variable, Uses) && !Uses.IsCompared &&
         Uses.StoredType == GlobalStatus::NotStored &&
         !Variable.isExternallyInitialized();
}

static bool isOnlyWritten(const Value &Slot) {
  return all_of(Slot.uses(), [](const Use &Each) {
    const User *By = Each.getUser();
    return isa<AddrSpaceCastInst>(By)
               ? isOnlyWritten(*By)
               : isa<LifetimeIntrinsic>(By) ||
                     (isa<StoreInst>(By) &&
                      !cast<StoreInst>(By)->isVolatile() &&
                      Each.getOperandNo() ==
                          StoreInst::getPointerOperandIndex());
  });
}

/// Whether it puts a function's address into a local variable that nothing
/// reads. Clang does so for a constexpr pointer, and calls the function
/// directly.
static bool isUnreadAddress(const Instruction &Step) {
  const auto *Store = dyn_cast<StoreInst>(&Step);
  if (!Store || !isa<Function>(Store->getValueOperand()))
    return false;
  const Value *Slot = Store->getPointerOperand()->stripPointerCasts();
  return isa<AllocaInst>(Slot) && isOnlyWritten(*Slot);
}

static uint32_t traitIf(bool Applies, Trait Which) {
  return Applies ? Which : 0U;
}

namespace {

class Summarizer {
public:
  explicit Summarizer(const LazyModule &Source)
      : M(*Source.IR), Globals(Source.Globals) {
    for (auto [Index, Each] : enumerate(Globals))
      Indices[Each] = Index;
  }

  Summary run();

private:
  void readModule();
  Global read(GlobalValue &Value);
  void readFunction(const Function &F, Global &Into);
  void readCall(const CallBase &Call, Global &Into);
  void readAssembly(const InlineAsm &Assembly);
  void readVariable(const GlobalVariable &Variable, Global &Into);
  void refer(const Value *To, bool IsCall = false);

  Module &M;
  ArrayRef<GlobalValue *> Globals;
  DenseMap<const Value *, uint32_t> Indices;
  Summary Result{.IsBitcode = true};
  const TargetRules *Rules = nullptr;
  DenseSet<const InlineAsm *> SeenAssembly;

  // Of the current global.
  SetVector<uint32_t> Calls, Mentions;
  DenseSet<const Constant *> Seen;
};

} // namespace

void Summarizer::refer(const Value *To, bool IsCall) {
  const auto *Fixed = dyn_cast<Constant>(To);
  if (!Fixed || isa<ConstantData>(Fixed))
    return;
  if (const auto *Label = dyn_cast<BlockAddress>(Fixed)) {
    refer(Label->getFunction());
  } else if (const auto *Named = dyn_cast<GlobalValue>(Fixed)) {
    const auto *F = dyn_cast<Function>(Named);
    if (!F || !F->isIntrinsic())
      (IsCall && Named->getValueType()->isFunctionTy() ? Calls : Mentions)
          .insert(Indices.at(Named));
  } else if (Seen.insert(Fixed).second) {
    for (const Value *Operand : Fixed->operands())
      refer(Operand);
  }
}

void Summarizer::readAssembly(const InlineAsm &Assembly) {
  if (!SeenAssembly.insert(&Assembly).second)
    return;
  Attempt<Strings> Words = proveInert(Assembly, M.getTargetTriple());
  if (!Words) {
    Result.Obstacle = Words.declined().Why;
    return;
  }
  for (const std::string &Word : *Words)
    if (!is_contained(Result.AssemblyWords, Word))
      Result.AssemblyWords.push_back(Word);
}

void Summarizer::readCall(const CallBase &Call, Global &Into) {
  const Value *Callee = Call.getCalledOperand()->stripPointerCasts();
  refer(Callee, /*IsCall=*/true);
  // The runtime passes its variable arguments on to the program.
  unsigned Fixed = Call.getFunctionType()->getNumParams();
  for (const Use &Operand : Call.data_ops())
    refer(Operand->stripPointerCasts(),
          isOpenMPRuntime(*Callee) && Operand.getOperandNo() < Fixed);
  if (const auto *Assembly = dyn_cast<InlineAsm>(Callee)) {
    readAssembly(*Assembly);
  } else if (!isa<Function, GlobalAlias>(Callee)) {
    Into.Traits |= traitIf(!isOpenMPRuntime(*Call.getFunction()), CallsUnknown);
  } else if (Callee->getName().starts_with("llvm.type.") ||
             Callee->getName() == "llvm.public.type.test") {
    Result.Obstacle = "type tests, for whole-program devirtualization";
  } else if (Callee->getName().starts_with("llvm.returnaddress") ||
             Callee->getName() == "llvm.amdgcn.s.getpc") {
    Result.Obstacle = "code that reads its own address";
  } else if (Callee->getName() == "printf" && Rules->Traits.BindsPrintf &&
             cast<GlobalValue>(Callee)->isDeclaration()) {
    Result.Obstacle = "a printf that the backend binds to a table of formats";
  }
}

void Summarizer::readFunction(const Function &F, Global &Into) {
  Into.Traits |=
      traitIf(isKernel(F), Kernel) |
      traitIf(F.hasFnAttribute(Attribute::NoInline), NeverInlined) |
      traitIf(F.hasFnAttribute(Attribute::AlwaysInline), AlwaysInlined);
  if (StringRef Processor = F.getFnAttribute("target-cpu").getValueAsString();
      !Processor.empty() && !is_contained(Result.Processors, Processor))
    Result.Processors.emplace_back(Processor);
  if (F.hasFnAttribute(Attribute::SanitizeAddress))
    Result.Obstacle = "a sanitizer's checks";
  if (F.hasFnAttribute("instrument-function-entry-inlined"))
    Result.Obstacle = "code that reads its own address";
  for (const Value *Operand : F.operands())
    refer(Operand);
  if (F.getName() == "__kmpc_target_init" && !F.isDeclaration())
    for (StringRef Name : CalledByOpenMPOpt)
      if (const Function *Callee = M.getFunction(Name))
        refer(Callee, /*IsCall=*/true);
  for (const Instruction &Each : instructions(F)) {
    ++Into.Weight;
    if (const auto *Call = dyn_cast<CallBase>(&Each))
      readCall(*Call, Into);
    else
      for (const Value *Operand : Each.operands())
        refer(Operand, /*IsCall=*/isUnreadAddress(Each));
  }
}

void Summarizer::readVariable(const GlobalVariable &Variable, Global &Into) {
  const Triple &Target = M.getTargetTriple();
  bool IsJustRead = isCompilersTable(Variable) || isJustRead(Variable);
  bool IsScarce = Rules->Traits.HasScarceConstantMemory &&
                  Variable.getAddressSpace() == ConstantSpace;
  Into.Traits |=
      traitIf(Target.isGPU() && Variable.getAddressSpace() == SharedSpace,
              PerLaunch) |
      traitIf(!IsJustRead && !IsScarce && isLiteral(Variable), Literal) |
      traitIf(Variable.isConstant() && Variable.hasDefinitiveInitializer(),
              Foldable) |
      traitIf(!IsJustRead || IsScarce, NotJustRead) |
      traitIf(Variable.hasAppendingLinkage(), Startup) |
      // OpenMP's optimizer writes what it learns of a kernel into this.
      traitIf(Variable.getName().ends_with("_kernel_environment"), Immovable);
  if (Variable.hasCommonLinkage())
    Result.Obstacle = "a common variable";
  if (Variable.isAbsoluteSymbolRef())
    Result.Obstacle = "LDS that already has its addresses";
  if (Variable.hasInitializer()) {
    refer(Variable.getInitializer());
    if (!(Into.Traits & PerLaunch))
      Into.Weight = std::min<uint64_t>(
          M.getDataLayout().getTypeAllocSize(Variable.getValueType()) / 8,
          UINT32_MAX);
  }
}

Global Summarizer::read(GlobalValue &Value) {
  // The lists of used globals and of annotations are no part of the program.
  if (Value.hasAppendingLinkage() &&
      !is_contained({"llvm.global_ctors", "llvm.global_dtors"},
                    Value.getName()))
    return {};
  Global Into{Value.getName().str()};
  Into.Traits =
      traitIf(!Value.isDeclarationForLinker(), Defined) |
      traitIf(Value.hasLocalLinkage() || Value.hasAppendingLinkage(), Local) |
      traitIf(Value.isWeakForLinker(), Weak) |
      traitIf(Value.hasHiddenVisibility(), Hidden) |
      traitIf(Value.canBeOmittedFromSymbolTable(), Omittable) |
      traitIf(Value.isDiscardableIfUnused(), Discardable) |
      traitIf(GlobalValue::isInterposableLinkage(Value.getLinkage()),
              Interposable) |
      traitIf(Value.getValueType()->isFunctionTy(), Code);
  Seen.clear();
  if (Value.getName().starts_with("\01") ||
      Value.getName().starts_with("__start_") ||
      Value.getName().starts_with("__stop_"))
    Result.Obstacle = "a symbol that the linker makes or renames";
  // What is in a named section, and in which order, can be observed.
  if (!is_contained({"", "llvm.metadata", "llvm_offload_entries",
                     ".llvm.rodata.offloading", ".text.startup"},
                    Value.getSection()))
    Result.Obstacle = ("the section '" + Value.getSection() + "'").str();
  if (const auto *F = dyn_cast<Function>(&Value))
    readFunction(*F, Into);
  else if (const auto *Variable = dyn_cast<GlobalVariable>(&Value))
    readVariable(*Variable, Into);
  else if (isa<GlobalAlias>(Value) && isa<Function>(Value.getOperand(0)))
    refer(Value.getOperand(0), /*IsCall=*/true);
  else
    Result.Obstacle = "an ifunc, or an alias of a variable";
  Into.Traits |= traitIf(isa<GlobalAlias>(Value), Alias);
  append_range(Into.Calls, Calls.takeVector());
  append_range(Into.Mentions, Mentions.takeVector());
  return Into;
}

void Summarizer::readModule() {
  Result.HasDebugInfo = M.getNamedMetadata("llvm.dbg.cu");
  if (!M.getModuleInlineAsm().empty())
    Result.Obstacle = "assembly outside any function";
  // Each part gets all of these lists, so they may only describe.
  for (const NamedMDNode &List : M.named_metadata())
    if (List.getNumOperands() &&
        !is_contained({"llvm.module.flags", "llvm.ident", "llvm.commandline",
                       "llvm.dbg.cu", "llvm.errno.tbaa",
                       "llvm.offloading.symbols", "omp_offload.info",
                       "opencl.ocl.version", "nvvm.annotations",
                       "nvvmir.version"},
                      List.getName()))
      Result.Obstacle = ("the metadata '" + List.getName() + "'").str();
  if (M.getNamedMetadata("llvm.printf.fmts"))
    Result.Obstacle = "a buffered printf, whose table of formats must be one";

  Module Flags("", M.getContext());
  if (NamedMDNode *Listed = M.getModuleFlagsMetadata())
    for (MDNode *Flag : Listed->operands())
      Flags.addModuleFlag(Flag);
  raw_string_ostream(Result.Flags) << Flags;
}

Summary Summarizer::run() {
  Rules = TargetRules::ofTriple(M.getTargetTriple());
  if (!Rules)
    return {.Obstacle = "code for '" + M.getTargetTriple().str() + "'"};
  readModule();
  for (GlobalValue *Each : Globals)
    Result.Globals.push_back(read(*Each));
  SmallVector<GlobalValue *> Marked;
  collectUsedGlobalVariables(M, Marked, /*CompilerUsed=*/false);
  collectUsedGlobalVariables(M, Marked, /*CompilerUsed=*/true);
  for (const GlobalValue *Each : Marked)
    Result.Globals[Indices.at(Each)].Traits |= Used;
  return std::move(Result);
}

Expected<Summary> LazyModule::summarize() const {
  for (Function &F : *IR)
    if (Error E = F.materialize())
      return E;
  return Summarizer(*this).run();
}

Expected<LazyModule> LazyModule::open(StringRef Bytes, LLVMContext &Context) {
  LazyModule Opened;
  if (Error E = getLazyBitcodeModule({Bytes, ""}, Context).moveInto(Opened.IR))
    return E;
  if (NamedMDNode *List = Opened.IR->getNamedMetadata(ExcerptList)) {
    for (const MDOperand &Each : List->getOperand(0)->operands())
      Opened.Globals.push_back(mdconst::extract<GlobalValue>(Each));
    List->eraseFromParent();
  } else {
    append_range(Opened.Globals,
                 make_pointer_range(Opened.IR->global_values()));
  }
  return Opened;
}

static Expected<Summary> summarizeObject(StringRef Bytes) {
  Expected<std::vector<Symbol>> Symbols = readSymbols(Bytes);
  if (!Symbols)
    return Symbols.takeError();
  Summary Result;
  for (const Symbol &Sym : *Symbols)
    if (Sym.Global)
      Result.Globals.push_back(
          {Sym.Name, traitIf(Sym.Defined, Defined) | traitIf(Sym.Weak, Weak)});
  return Result;
}

Expected<Summary> summarize(StringRef Bytes) {
  if (!isBitcode(Bytes))
    return summarizeObject(Bytes);
  Expected<BitcodeLTOInfo> Info = getBitcodeLTOInfo({Bytes, ""});
  if (!Info)
    return Info.takeError();
  if (Info->IsThinLTO)
    return Summary{.Obstacle = "code for ThinLTO"};
  LLVMContext Context;
  Expected<LazyModule> Source = LazyModule::open(Bytes, Context);
  if (!Source)
    return Source.takeError();
  return Source->summarize();
}

} // namespace offload
