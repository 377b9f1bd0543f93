#include "driver/frontend/repairs/ManagedVariables.h"
#include "runtime-glue/Registration.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral Marked = "__offload_managed";

static SmallVector<GlobalVariable *> managedIn(Module &M) {
  SmallVector<GlobalVariable *> Found;
  for (GlobalVariable &Each : M.globals())
    if (Each.getSection() == Marked)
      Found.push_back(&Each);
  return Found;
}

void lowerManagedOnDevice(Module &M) {
  IRBuilder<> Types(M.getContext());
  for (GlobalVariable *Each : managedIn(M)) {
    Each->setSection("");
    M.getOrInsertNamedMetadata("nvvm.annotations")
        ->addOperand(MDNode::get(M.getContext(),
                                 {ValueAsMetadata::get(Each),
                                  MDString::get(M.getContext(), "managed"),
                                  ValueAsMetadata::get(Types.getInt32(1))}));
    if (!Each->isDeclaration())
      appendToCompilerUsed(M, Each);
  }
}

/// Clang's constructor would run after those of the source's own variables.
static void registerEarly(Module &M, StringRef Constructor) {
  transformGlobalCtors(M, [&](Constant *Entry) {
    return Entry->getOperand(1)->getName() != Constructor
               ? Entry
               : ConstantStruct::get(
                     cast<StructType>(Entry->getType()),
                     IRBuilder<>(M.getContext()).getInt32(RegistrationPriority),
                     Entry->getAggregateElement(1),
                     Entry->getAggregateElement(2));
  });
}

namespace {

class HostLowering {
public:
  explicit HostLowering(Module &M)
      : M(M), B(M.getContext()),
        Registrar(M.getFunction("__cuda_register_globals")) {}

  void run(ArrayRef<GlobalVariable *> Variables);

private:
  Function *define(const Twine &Name, Type *Result, ArrayRef<Type *> Args = {});
  Function *loader();
  Function *defineAccess(Function &Load);
  GlobalVariable *definePointer(GlobalVariable &Shadow);
  void reregister(GlobalVariable &Shadow, GlobalVariable &Pointer);
  void initializeAtStartup(GlobalVariable &Holder);

  Module &M;
  IRBuilder<> B;
  /// Null if the link registers the variables.
  Function *Registrar;
};

} // namespace

/// The variables that have the address of \p Target in their initial value.
static void findHolders(Constant &Target, SetVector<GlobalVariable *> &Found) {
  for (User *Each : Target.users()) {
    if (auto *Holder = dyn_cast<GlobalVariable>(Each))
      Found.insert(Holder);
    else if (isa<ConstantExpr, ConstantAggregate>(Each))
      findHolders(*cast<Constant>(Each), Found);
  }
}

static SetVector<GlobalVariable *> holdersOf(GlobalVariable &Shadow) {
  SetVector<GlobalVariable *> Found;
  findHolders(Shadow, Found);
  return Found;
}

/// Leaves the builder in its body.
Function *HostLowering::define(const Twine &Name, Type *Result,
                               ArrayRef<Type *> Args) {
  Function *Made = Function::createWithDefaultAttr(
      FunctionType::get(Result, Args, /*isVarArg=*/false),
      GlobalValue::InternalLinkage, 0, Name, &M);
  Made->setDoesNotThrow();
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Made));
  return Made;
}

Function *HostLowering::loader() {
  if (!Registrar) {
    Function *Links =
        Function::Create(FunctionType::get(B.getVoidTy(), false),
                         GlobalValue::ExternalWeakLinkage, CudaLoadModule, M);
    Links->setVisibility(GlobalValue::HiddenVisibility);
    return Links;
  }
  auto *Handle = new GlobalVariable(
      M, B.getPtrTy(), /*isConstant=*/false, GlobalValue::InternalLinkage,
      Constant::getNullValue(B.getPtrTy()), "__offload_managed_handle");
  B.SetInsertPoint(Registrar->getEntryBlock().begin());
  B.CreateStore(Registrar->getArg(0), Handle);
  registerEarly(M, "__cuda_module_ctor");
  Function *Load = define(CudaLoadModule, B.getVoidTy());
  emitCall(B, "__cudaInitModule", {B.CreateLoad(B.getPtrTy(), Handle)});
  B.CreateRetVoid();
  return Load;
}

/// It takes a variable's pointer, and returns the variable's address.
Function *HostLowering::defineAccess(Function &Load) {
  Function *Access =
      define("__offload_managed_address", B.getPtrTy(), B.getPtrTy());
  auto *Loads = BasicBlock::Create(M.getContext(), "", Access),
       *Ready = BasicBlock::Create(M.getContext(), "", Access);
  B.CreateCondBr(B.CreateIsNull(B.CreateLoad(B.getPtrTy(), Access->getArg(0))),
                 Loads, Ready);
  B.SetInsertPoint(Loads);
  B.CreateCall(&Load);
  B.CreateBr(Ready);
  B.SetInsertPoint(Ready);
  B.CreateRet(B.CreateLoad(B.getPtrTy(), Access->getArg(0)));
  return Access;
}

GlobalVariable *HostLowering::definePointer(GlobalVariable &Shadow) {
  auto *Pointer = new GlobalVariable(
      M, B.getPtrTy(), /*isConstant=*/false, Shadow.getLinkage(),
      Shadow.isDeclaration() ? nullptr : Constant::getNullValue(B.getPtrTy()));
  Pointer->takeName(&Shadow);
  Pointer->setExternallyInitialized(true);
  if (!Pointer->hasLocalLinkage()) {
    Pointer->setVisibility(GlobalValue::HiddenVisibility);
    Pointer->setComdat(Shadow.getComdat());
  }
  return Pointer;
}

void HostLowering::reregister(GlobalVariable &Shadow, GlobalVariable &Pointer) {
  for (User *Each : make_early_inc_range(Shadow.users())) {
    auto *Call = dyn_cast<CallInst>(Each);
    if (!Call || Call->getFunction() != Registrar)
      continue;
    Call->setCalledFunction(M.getOrInsertFunction("__cudaRegisterManagedVar",
                                                  Call->getFunctionType()));
    Call->replaceUsesOfWith(&Shadow, &Pointer);
  }
  for (GlobalVariable *Entry : holdersOf(Shadow)) {
    if (!Entry->getSection().starts_with(EntrySection))
      continue;
    SmallVector<Constant *> Values;
    for (Value *Each : Entry->getInitializer()->operand_values())
      Values.push_back(cast<Constant>(Each));
    auto Field = [&](EntryField Which) -> Constant *& {
      return Values[static_cast<size_t>(Which)];
    };
    Field(EntryField::Address) = Field(EntryField::AuxAddress) = &Pointer;
    Field(EntryField::Flags) =
        B.getInt32(cast<ConstantInt>(Field(EntryField::Flags))->getZExtValue() |
                   EntryManaged);
    Entry->setInitializer(
        ConstantStruct::get(cast<StructType>(Entry->getValueType()), Values));
  }
  removeFromUsedLists(M, [&](Constant *Each) { return Each == &Shadow; });
}

/// Its initial value is known only at run time. It gets that before the other
/// constructors of this source run.
void HostLowering::initializeAtStartup(GlobalVariable &Holder) {
  constexpr int OrdinaryPriority = 65535;
  if (Holder.isThreadLocal())
    M.getContext().emitError("the thread-local variable '" + Holder.getName() +
                             "' is initialized with the address of a "
                             "__managed__ variable; assign it at run time");
  Function *Fill = define("__offload_managed_init", B.getVoidTy());
  B.CreateAlignedStore(Holder.getInitializer(), &Holder,
                       Holder.getAlign().valueOrOne());
  B.CreateRetVoid();
  Holder.setInitializer(Constant::getNullValue(Holder.getValueType()));
  Holder.setConstant(false);
  appendToGlobalCtors(M, Fill, OrdinaryPriority);
  GlobalVariable *List = M.getNamedGlobal("llvm.global_ctors");
  SmallVector<Constant *> Entries;
  for (Value *Each : List->getInitializer()->operand_values())
    Entries.push_back(cast<Constant>(Each));
  std::rotate(Entries.begin(), Entries.end() - 1, Entries.end());
  List->setInitializer(
      ConstantArray::get(cast<ArrayType>(List->getValueType()), Entries));
}

void HostLowering::run(ArrayRef<GlobalVariable *> Variables) {
  Function *Access = defineAccess(*loader());
  for (GlobalVariable *Shadow : Variables) {
    if (Shadow->getName().starts_with("_ZZ") && !Shadow->use_empty())
      M.getContext().emitError(
          "the __managed__ variable '" + demangle(Shadow->getName()) +
          "' is local to a host function; move it out of the function");
    GlobalVariable *Pointer = definePointer(*Shadow);
    reregister(*Shadow, *Pointer);
    for (GlobalVariable *Holder : holdersOf(*Shadow))
      if (Holder->getSection() != "llvm.metadata" &&
          Holder->getName() != "__clang_gpu_used_external")
        initializeAtStartup(*Holder);
    convertUsersOfConstantsToInstructions(Shadow);
    // A phi must have one value for each block.
    DenseMap<Instruction *, Value *> Addresses;
    for (Use &Each : make_early_inc_range(Shadow->uses())) {
      auto *Before = dyn_cast<Instruction>(Each.getUser());
      if (auto *Phi = dyn_cast_or_null<PHINode>(Before))
        Before = Phi->getIncomingBlock(Each)->getTerminator();
      if (!Before)
        continue;
      B.SetInsertPoint(Before);
      Value *&Address = Addresses[Before];
      Each.set(Address = Address ? Address : B.CreateCall(Access, Pointer));
    }
    B.SetCurrentDebugLocation({});
    Shadow->replaceAllUsesWith(Pointer);
    Shadow->eraseFromParent();
  }
}

void lowerManagedOnHost(Module &M) {
  // With nvcc, the source's own constructors can launch its kernels.
  GlobalVariable *List = M.getNamedGlobal("llvm.global_ctors");
  bool HasOthers = List && List->getValueType()->getArrayNumElements() > 1;
  if (HasOthers)
    registerEarly(M, "__cuda_module_ctor");
  if (Function *Register = M.getFunction(HipRegisterManaged);
      (HasOthers || (Register && !Register->use_empty())) &&
      any_of(M.globals(), [](const GlobalVariable &Each) {
        return Each.getName().starts_with(HipHandlePrefix) &&
               Each.hasLocalLinkage();
      }))
    registerEarly(M, "__hip_module_ctor");
  if (SmallVector<GlobalVariable *> Variables = managedIn(M);
      !Variables.empty())
    HostLowering(M).run(Variables);
}

} // namespace offload
