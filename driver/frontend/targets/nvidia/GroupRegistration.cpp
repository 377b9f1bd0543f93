#include "driver/frontend/targets/nvidia/GroupRegistration.h"
#include "bundler/KernelGroups.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace offload {

/// The place of the fat binary's address in its wrapper.
static constexpr unsigned ImageField = 2;

static SmallVector<CallInst *> callsOf(Module &M, StringRef Caller,
                                       StringRef Callee) {
  SmallVector<CallInst *> Calls;
  if (Function *Body = M.getFunction(Caller))
    for (Instruction &Each : instructions(*Body))
      if (auto *Call = dyn_cast<CallInst>(&Each);
          Call && Call->getCalledOperand()->getName() == Callee)
        Calls.push_back(Call);
  return Calls;
}

/// A copy of \p Model with \p Value, which comes last in the module.
static GlobalVariable *copyOf(GlobalVariable &Model, Constant *Value,
                              size_t Group) {
  auto *Copy = new GlobalVariable(*Model.getParent(), Model.getValueType(),
                                  Model.isConstant(), Model.getLinkage(), Value,
                                  Model.getName() + "." + Twine(Group));
  Copy->copyAttributesFrom(&Model);
  return Copy;
}

static GlobalVariable *wrapperAt(GlobalVariable &First, uint64_t Offset,
                                 size_t Group) {
  auto *Old = cast<ConstantStruct>(First.getInitializer());
  SmallVector<Constant *> Fields;
  for (Value *Each : Old->operand_values())
    Fields.push_back(cast<Constant>(Each));
  IRBuilder<> Folder(First.getContext());
  Fields[ImageField] = cast<Constant>(
      Folder.CreatePtrAdd(Fields[ImageField], Folder.getInt64(Offset)));
  return copyOf(First, ConstantStruct::get(Old->getType(), Fields), Group);
}

static Error addGroups(Module &M, const KernelGroups &Groups,
                       ArrayRef<uint64_t> Offsets, GlobalVariable &Wrapper) {
  constexpr StringLiteral Constructor = "__cuda_module_ctor";
  auto Begins = callsOf(M, Constructor, "__cudaRegisterFatBinary"),
       Ends = callsOf(M, Constructor, "__cudaRegisterFatBinaryEnd"),
       Removals = callsOf(M, "__cuda_module_dtor", "__cudaUnregisterFatBinary");
  GlobalVariable *Handle = M.getNamedGlobal("__cuda_gpubin_handle");
  if (Begins.size() != 1 || Ends.size() != 1 || Removals.size() != 1 || !Handle)
    return createStringError("Clang's constructor has an unknown form");
  StringMap<size_t> Numbers;
  for (auto [Number, Names] : enumerate(Groups.Later))
    for (const std::string &Name : Names)
      Numbers[Name] = Number + 1;
  std::vector<SmallVector<CallInst *>> Kernels(Groups.size());
  for (CallInst *Each :
       callsOf(M, "__cuda_register_globals", "__cudaRegisterFunction"))
    if (StringRef Name; getConstantStringInfo(Each->getArgOperand(3), Name))
      Kernels[Numbers.lookup(Name)].push_back(Each);

  IRBuilder<> Start(Ends.front()->getNextNode()), Finish(Removals.front());
  auto Repeat = [](IRBuilder<> &At, const CallInst &Model, Value *First) {
    Instruction *Copy = At.Insert(Model.clone());
    Copy->setOperand(0, First);
    return Copy;
  };
  for (size_t Group : seq<size_t>(1, Groups.size())) {
    GlobalVariable *Kept = copyOf(*Handle, Handle->getInitializer(), Group);
    Value *Loaded = Repeat(Start, *Begins.front(),
                           wrapperAt(Wrapper, Offsets[Group], Group));
    Start.CreateStore(Loaded, Kept);
    for (CallInst *Each : Kernels[Group]) {
      Repeat(Start, *Each, Loaded);
      Each->eraseFromParent();
    }
    Repeat(Start, *Ends.front(), Loaded);
    Repeat(Finish, *Removals.front(),
           Finish.CreateLoad(Kept->getValueType(), Kept));
  }
  return Error::success();
}

static Error registerGroups(Module &M, GlobalVariable &Wrapper) {
  StringRef Embedded;
  if (!getConstantStringInfo(Wrapper.getInitializer()->getOperand(ImageField),
                             Embedded, /*TrimAtNul=*/false))
    return Error::success();
  std::optional<KernelGroups> Groups = KernelGroups::ofStub(Embedded);
  std::vector<uint64_t> Offsets;
  if (Groups)
    append_range(Offsets, seq(Groups->size()));
  else if (Error E = joinErrors(containerOffsets(Embedded).moveInto(Offsets),
                                groupsIn(Embedded).moveInto(Groups.emplace())))
    return E;
  return Groups->Later.empty() ? Error::success()
                               : addGroups(M, *Groups, Offsets, Wrapper);
}

void registerKernelGroups(Module &M) {
  GlobalVariable *Wrapper = M.getNamedGlobal("__cuda_fatbin_wrapper");
  if (!Wrapper || !Wrapper->hasInitializer() ||
      Wrapper->getInitializer()->getNumOperands() <= ImageField)
    return;
  if (Error E = registerGroups(M, *Wrapper))
    M.getContext().emitError("cannot register the device code: " +
                             toString(std::move(E)));
}

} // namespace offload
