// Registration with the CUDA and HIP runtimes, which are told of each kernel
// and variable by a call.

#include "runtime-glue/AddressSet.h"
#include "runtime-glue/Registration.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {
namespace {

/// Emits the loop that registers the entries of one runtime.
class EntryWalk {
public:
  EntryWalk(IRBuilder<> &B, const EntryTable &Table, const Runtime &Gpu,
            Value *Handle, Function *IsFirst, bool IsWrapped)
      : B(B), Table(Table), Gpu(Gpu), Handle(Handle), IsFirst(IsFirst),
        IsWrapped(IsWrapped) {}

  void emit();
  void emitLoadIfManaged();

private:
  void emitEntry();
  void emitVariable();
  void emitManagedVariable();
  void emitOptionalCall(StringRef Name, ArrayRef<Value *> Args);

  bool isCuda() const { return Gpu.Kind == object::OFK_Cuda; }

  BasicBlock *newBlock(const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name,
                              B.GetInsertBlock()->getParent());
  }
  /// Goes on in a new block if \p Condition holds, and at \p Otherwise if not.
  void require(Value *Condition, const Twine &Name, BasicBlock *Otherwise) {
    BasicBlock *Then = newBlock(Name);
    B.CreateCondBr(Condition, Then, Otherwise);
    B.SetInsertPoint(Then);
  }
  CallInst *call(StringRef Name, ArrayRef<Value *> Args) {
    std::string Callee = (Gpu.FunctionPrefix + Name).str();
    bool Bypasses = IsWrapped && is_contained(HipWrappedFunctions, Callee);
    return emitCall(B, (Bypasses ? "__real_" : "") + Callee, Args);
  }
  Value *load(EntryField Field) {
    return emitFieldLoad(B, Table, Entry, Field);
  }
  Value *flag(EntryFlag Flag) {
    return B.CreateZExt(
        B.CreateIsNotNull(B.CreateAnd(load(EntryField::Flags), Flag)),
        B.getInt32Ty());
  }
  Value *size() {
    return B.CreateZExtOrTrunc(
        load(EntryField::Size),
        B.getIntPtrTy(B.GetInsertBlock()->getDataLayout()));
  }
  /// A managed variable's alignment, or a surface's or texture's type.
  Value *data() {
    return B.CreateTrunc(load(EntryField::Data), B.getInt32Ty());
  }

  IRBuilder<> &B;
  const EntryTable &Table;
  const Runtime &Gpu;
  Value *Handle;
  Function *IsFirst;
  /// Whether the link has --wrap for the HipWrappedFunctions.
  bool IsWrapped;
  Value *Entry = nullptr;
  BasicBlock *Next = nullptr;
  AllocaInst *SawManaged = nullptr;
};

} // namespace

void EntryWalk::emit() {
  SawManaged = B.CreateAlloca(B.getInt1Ty());
  B.CreateStore(B.getFalse(), SawManaged);
  emitEntryLoop(B, Table, Gpu.Kind, [&](Value *Current, BasicBlock *After) {
    Entry = Current;
    Next = After;
    emitEntry();
  });
}

/// CUDA fills in the pointers of managed variables when it loads the module.
void EntryWalk::emitLoadIfManaged() {
  Next = newBlock("ready");
  require(B.CreateLoad(B.getInt1Ty(), SawManaged), "load", Next);
  emitOptionalCall("InitModule", {Handle});
  B.CreateBr(Next);
  B.SetInsertPoint(Next);
}

void EntryWalk::emitEntry() {
  // A kernel has no size. The nulls are launch bounds, which nobody reads.
  Value *IsKernel = B.CreateIsNull(load(EntryField::Size));
  require(B.CreateCall(IsFirst, {load(EntryField::Address), IsKernel}), "first",
          Next);
  BasicBlock *Variable = newBlock("variable");
  require(IsKernel, "kernel", Variable);
  Value *Null = ConstantPointerNull::get(B.getPtrTy());
  Value *Name = load(EntryField::Name);
  call("RegisterFunction", {Handle, load(EntryField::Address), Name, Name,
                            B.getInt32(-1), Null, Null, Null, Null, Null});
  B.CreateBr(Next);

  B.SetInsertPoint(Variable);
  emitVariable();
}

void EntryWalk::emitVariable() {
  Value *Address = load(EntryField::Address), *Name = load(EntryField::Name);
  SwitchInst *ByType =
      B.CreateSwitch(B.CreateAnd(load(EntryField::Flags), EntryTypeMask), Next);
  auto Case = [&](EntryFlag Type, StringRef Label, function_ref<void()> Body) {
    BasicBlock *Block = newBlock(Label);
    ByType->addCase(B.getInt32(Type), Block);
    B.SetInsertPoint(Block);
    Body();
    B.CreateBr(Next);
  };
  // CUDA 12 dropped surface and texture references, and these functions too.
  auto Reference = [&](StringRef Function, ArrayRef<Value *> Args) {
    if (isCuda())
      emitOptionalCall(Function, Args);
    else
      call(Function, Args);
  };

  Case(EntryGlobal, "global", [&] {
    call("RegisterVar", {Handle, Address, Name, Name, flag(EntryExtern), size(),
                         flag(EntryConstant), B.getInt32(0)});
  });
  Case(EntryManaged, "managed", [&] { emitManagedVariable(); });
  Case(EntrySurface, "surface", [&] {
    Reference("RegisterSurface",
              {Handle, Address, Name, Name, data(), flag(EntryExtern)});
  });
  Case(EntryTexture, "texture", [&] {
    Reference("RegisterTexture", {Handle, Address, Name, Name, data(),
                                  flag(EntryNormalized), flag(EntryExtern)});
  });
}

void EntryWalk::emitManagedVariable() {
  Value *Pointer = load(EntryField::AuxAddress), *Name = load(EntryField::Name);
  B.CreateStore(B.getTrue(), SawManaged);
  if (isCuda())
    call("RegisterManagedVar", {Handle, Pointer, Name, Name, flag(EntryExtern),
                                size(), flag(EntryConstant), B.getInt32(0)});
  else
    call("RegisterManagedVar",
         {Handle, Pointer, load(EntryField::Address), Name, size(), data()});
}

/// Calls a function that the runtime may lack.
void EntryWalk::emitOptionalCall(StringRef Name, ArrayRef<Value *> Args) {
  CallInst *Call = call(Name, Args);
  Function *Callee = Call->getCalledFunction();
  Callee->setLinkage(GlobalValue::ExternalWeakLinkage);
  Call->removeFromParent();
  require(B.CreateIsNotNull(Callee), "present", Next);
  B.Insert(Call);
}

/// Defines the function that --wrap puts in place of \p Name. It passes on the
/// calls for other images, and those for ours for which \p Passes is true.
static void
intercept(GlobalVariable *Handle, StringRef Name, ArrayRef<Type *> Parameters,
          function_ref<Value *(IRBuilder<> &, ArrayRef<Value *>)> Passes) {
  Module &M = *Handle->getParent();
  IRBuilder<> B(M.getContext());
  Function *Filter = Function::Create(
      FunctionType::get(B.getVoidTy(), Parameters, /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, "__wrap_" + Name, M);
  Filter->setVisibility(GlobalValue::HiddenVisibility);
  SmallVector<Value *> Args(make_pointer_range(Filter->args()));
  auto Block = [&](StringRef Label) {
    return BasicBlock::Create(M.getContext(), Label, Filter);
  };
  B.SetInsertPoint(Block("entry"));
  BasicBlock *Ours = Block("ours"), *Pass = Block("pass"),
             *Done = Block("done");
  B.CreateCondBr(B.CreateICmpEQ(Args[0], B.CreateLoad(B.getPtrTy(), Handle)),
                 Ours, Pass);
  B.SetInsertPoint(Ours);
  B.CreateCondBr(Passes(B, Args), Pass, Done);
  B.SetInsertPoint(Pass);
  emitCall(B, "__real_" + Name, Args);
  B.CreateBr(Done);
  B.SetInsertPoint(Done);
  B.CreateRetVoid();
}

/// Objects from Clang's older driver find the image registered, and add their
/// own kernels and variables to it, with no regard for repeats. The first of
/// them to be destroyed would unregister it while static destructors still need
/// it. So those calls are intercepted. Returns their copy of the handle, which
/// they clear.
static GlobalVariable *shareImage(Module &M, GlobalVariable *Image,
                                  GlobalVariable *Handle, Function *IsFirst,
                                  ArrayRef<std::string> Names) {
  auto *Theirs = new GlobalVariable(
      M, Handle->getValueType(), /*isConstant=*/false,
      GlobalValue::InternalLinkage, Handle->getInitializer(), ".hip.shared");
  for (StringRef Name : Names)
    GlobalAlias::create(GlobalValue::ExternalLinkage, Name,
                        Name.starts_with(HipImagePrefix) ? Image : Theirs)
        ->setVisibility(GlobalValue::HiddenVisibility);

  Type *Ptr = Handle->getValueType(), *Int = Type::getInt32Ty(M.getContext());
  Type *Size = M.getDataLayout().getIntPtrType(M.getContext());
  auto Once = [&](unsigned Address, bool IsKernel) {
    return [=](IRBuilder<> &B, ArrayRef<Value *> Args) {
      return B.CreateCall(IsFirst, {Args[Address], B.getInt1(IsKernel)});
    };
  };
  intercept(Handle, HipUnregister, Ptr,
            [](IRBuilder<> &B, ArrayRef<Value *>) { return B.getFalse(); });
  intercept(Handle, HipRegisterKernel,
            {Ptr, Ptr, Ptr, Ptr, Int, Ptr, Ptr, Ptr, Ptr, Ptr},
            Once(1, /*IsKernel=*/true));
  intercept(Handle, HipRegisterVariable,
            {Ptr, Ptr, Ptr, Ptr, Int, Size, Int, Int},
            Once(1, /*IsKernel=*/false));
  intercept(Handle, HipRegisterManaged, {Ptr, Ptr, Ptr, Ptr, Size, Int},
            Once(2, /*IsKernel=*/false));
  return Theirs;
}

static void defineLoader(GlobalVariable *Handle) {
  Module &M = *Handle->getParent();
  IRBuilder<> B(M.getContext());
  Function *Load =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       GlobalValue::ExternalLinkage, CudaLoadModule, M);
  Load->setVisibility(GlobalValue::HiddenVisibility);
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "entry", Load));
  emitCall(B, "__cudaInitModule", {B.CreateLoad(B.getPtrTy(), Handle)});
  B.CreateRetVoid();
}

void emitGpuRegistration(Module &M, const EntryTable &Entries,
                         const Runtime &Gpu, StringRef FatBinary,
                         const GpuClients &Clients) {
  bool IsCuda = Gpu.Kind == object::OFK_Cuda;
  IRBuilder<> Types(M.getContext());
  Constant *Null = ConstantPointerNull::get(Types.getPtrTy());
  std::string Name = "." + Gpu.Name.lower();

  GlobalVariable *Image = defineConstant(
      M, ConstantDataArray::getString(M.getContext(), FatBinary, false),
      Name + ".image", Gpu.ImageSection, Gpu.ImageAlignment);
  Strings Modules = IsCuda ? Clients.NvccModules : Strings();
  NvccCallbacks Nvcc(M, Modules);
  Constant *Prelinked = Clients.IsAllNvcc ? Nvcc.prelinked() : nullptr;
  GlobalVariable *Descriptor = defineConstant(
      M,
      ConstantStruct::getAnon({Types.getInt32(Gpu.DescriptorMagic),
                               /*Version=*/Types.getInt32(Prelinked ? 2 : 1),
                               Image, Prelinked ? Prelinked : Null}),
      Name + ".descriptor", Gpu.DescriptorSection);
  auto *Handle =
      new GlobalVariable(M, Types.getPtrTy(), /*isConstant=*/false,
                         GlobalValue::InternalLinkage, Null, Name + ".handle");
  Function *IsFirst =
      emitAddressSet(M, Name + ".addresses", Clients.MostEntries);
  GlobalVariable *Theirs =
      IsCuda || Clients.SharedSymbols.empty()
          ? nullptr
          : shareImage(M, Image, Handle, IsFirst, Clients.SharedSymbols);

  Function *Setup = emitSetup(
      M, Name,
      [&](IRBuilder<> &B) {
        Value *Loaded =
            emitCall(B, Gpu.RegisterImage, {Descriptor}, B.getPtrTy());
        B.CreateStore(Loaded, Handle);
        if (Theirs)
          B.CreateStore(Loaded, Theirs);
        EntryWalk Walk(B, Entries, Gpu, Loaded, IsFirst, Theirs != nullptr);
        Walk.emit();
        if (!IsCuda)
          return;
        Nvcc.emitCalls(B, Loaded);
        emitCall(B, "__cudaRegisterFatBinaryEnd", {Loaded});
        if (!Clients.LoadsOnDemand)
          Walk.emitLoadIfManaged();
      },
      [&](IRBuilder<> &B) {
        emitCall(B,
                 (Theirs ? "__real_" : "") + Gpu.FunctionPrefix +
                     "UnregisterFatBinary",
                 {B.CreateLoad(B.getPtrTy(), Handle)});
      });
  if (Modules.empty())
    runAtStartup(*Setup);
  else
    Nvcc.runAfterLast(*Setup);
  if (IsCuda && Clients.LoadsOnDemand)
    defineLoader(Handle);
}

} // namespace offload
