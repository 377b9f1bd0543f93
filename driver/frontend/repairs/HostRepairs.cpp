#include "driver/frontend/repairs/HostRepairs.h"
#include "driver/frontend/repairs/ManagedVariables.h"
#include "driver/frontend/targets/nvidia/GroupRegistration.h"
#include "runtime-glue/EntryTable.h"
#include "runtime-glue/Runtime.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace offload {

/// Without -fgpu-rdc, each source has its own copy of an inline variable or a
/// variable template, with a local symbol. Clang leaves that in a section
/// group, which the linker discards in the second object that has one, although
/// its constructor registers it.
static void ungroupLocalVariables(Module &M) {
  for (const Runtime &Each : runtimes()) {
    Function *Registrar =
        M.getFunction((Each.FunctionPrefix + "_register_globals").str());
    if (!Registrar)
      continue;
    for (Instruction &Call : instructions(*Registrar))
      for (Value *Argument : Call.operand_values())
        if (auto *Variable = dyn_cast<GlobalVariable>(Argument);
            Variable && Variable->hasLocalLinkage())
          Variable->setComdat(nullptr);
  }
}

static bool endsInFlexibleArray(const Type *Whole) {
  // Padding may follow it.
  return Whole->isStructTy() &&
         any_of(Whole->subtypes().take_back(2), [](const Type *Member) {
           return Member->isArrayTy() && !Member->getArrayNumElements();
         });
}

/// A link sees sizes and no types, so it could not tell why two differ.
static void noteLayout(GlobalVariable &Entry) {
  auto *Fields = dyn_cast<ConstantStruct>(Entry.getInitializer());
  if (!Fields || Fields->getNumOperands() != size_t(EntryField::AuxAddress) + 1)
    return;
  SmallVector<Constant *> Values;
  for (Value *Each : Fields->operand_values())
    Values.push_back(cast<Constant>(Each));
  auto Field = [&](EntryField Which) -> Constant *& {
    return Values[static_cast<size_t>(Which)];
  };
  auto *Variable = dyn_cast<GlobalVariable>(Field(EntryField::Address));
  auto *Size = dyn_cast<ConstantInt>(Field(EntryField::Size));
  auto *Data = dyn_cast<ConstantInt>(Field(EntryField::Data));
  if (!Variable || !Size || !Data || Size->isZero() ||
      !Variable->getValueType()->isSized())
    return;
  if (!endsInFlexibleArray(Variable->getValueType()))
    return;
  Field(EntryField::Data) = ConstantInt::get(
      Data->getType(), Data->getZExtValue() | uint64_t(LayoutFlexibleArray)
                                                  << LayoutNoteShift);
  Entry.setInitializer(ConstantStruct::get(Fields->getType(), Values));
}

/// In nvcc's format, a module's ID is a hash of the source's name as it was
/// typed, which sources in different folders share.
static void renameNvccModule(Module &M, StringRef CompilationID) {
  auto Registrar = find_if(M, [](const Function &Each) {
    return Each.getName().starts_with(NvccRegisterPrefix);
  });
  if (Registrar == M.end() || CompilationID.empty())
    return;
  std::string Old =
      Registrar->getName().drop_front(NvccRegisterPrefix.size()).str();
  // Static variables have the same text, so makeNamesUnique() treats both
  // alike.
  std::string New =
      "__nv_" + utohexstr(MD5Hash(CompilationID), /*LowerCase=*/true);
  Registrar->setName(NvccRegisterPrefix + New);
  if (GlobalAlias *Wrapper = M.getNamedAlias("__fatbinwrap" + Old))
    Wrapper->setName("__fatbinwrap" + New);
  for (GlobalVariable &Each : M.globals())
    if (Each.getSection() == "__nv_module_id")
      Each.replaceInitializer(
          ConstantDataArray::getString(M.getContext(), New));
}

void repairHostCode(Module &M, StringRef CompilationID) {
  renameNvccModule(M, CompilationID);
  ungroupLocalVariables(M);
  for (GlobalVariable &Global : M.globals())
    if (Global.getSection().starts_with(EntrySection) &&
        Global.hasInitializer())
      noteLayout(Global);
  lowerManagedOnHost(M);
  registerKernelGroups(M);
}

} // namespace offload
