#include "wrapper/partition/PartModule.h"
#include "bundler/targets/TargetRules.h"
#include "wrapper/partition/Literals.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Linker/IRMover.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offload {

static Expected<std::unique_ptr<Module>> parseFlags(StringRef Text,
                                                    LLVMContext &Context) {
  SMDiagnostic Problem;
  std::unique_ptr<Module> Flags = parseAssemblyString(Text, Problem, Context);
  if (!Flags)
    return createStringError("a module flag refers to code");
  return Flags;
}

Attempt<std::string> mergeFlags(ArrayRef<Summary> Files) {
  SetVector<StringRef> Distinct;
  for (const Summary &File : Files)
    if (File.IsBitcode)
      Distinct.insert(File.Flags);
  LLVMContext Context;
  bool Warns = false;
  Context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *, void *Flag) {
        *static_cast<bool *>(Flag) = true;
      },
      &Warns);
  Module Merged("", Context);
  IRMover Mover(Merged);
  for (StringRef Text : Distinct) {
    Expected<std::unique_ptr<Module>> Flags = parseFlags(Text, Context);
    if (!Flags)
      return decline(Flags.takeError());
    if (errorToBool(Mover.move(std::move(*Flags), {}, nullptr, false)) || Warns)
      return decline("the inputs' module flags conflict");
  }
  std::string Text;
  raw_string_ostream(Text) << Merged;
  return Text;
}

/// Leaves in the lists of used globals what the part is to keep, and adds the
/// lists to \p Moved.
static void listKept(Module &Source, ArrayRef<GlobalValue *> Kept,
                     std::vector<GlobalValue *> &Moved) {
  SmallVector<GlobalValue *> ForLinker, ForCompiler;
  collectUsedGlobalVariables(Source, ForLinker, /*CompilerUsed=*/false);
  erase_if(ForLinker,
           [&](GlobalValue *Each) { return !is_contained(Kept, Each); });
  copy_if(Kept, std::back_inserter(ForCompiler),
          [&](GlobalValue *Each) { return !is_contained(ForLinker, Each); });
  constexpr StringLiteral Lists[] = {"llvm.used", "llvm.compiler.used"};
  for (StringRef Name : Lists)
    if (GlobalVariable *Old = Source.getNamedGlobal(Name))
      Old->setName("");
  appendToUsed(Source, ForLinker);
  appendToCompilerUsed(Source, ForCompiler);
  for (StringRef Name : Lists)
    if (GlobalVariable *New = Source.getNamedGlobal(Name))
      Moved.push_back(New);
}

void trimDebugInfo(Module &Source, ArrayRef<GlobalValue *> Moved) {
  SmallVector<DIGlobalVariableExpression *> Variables;
  for (const GlobalValue *Each : Moved)
    if (const auto *Variable = dyn_cast<GlobalVariable>(Each))
      Variable->getDebugInfo(Variables);
  NamedMDNode *Units = Source.getNamedMetadata("llvm.dbg.cu");
  if (!Units)
    return;
  for (MDNode *Node : Units->operands()) {
    auto *Unit = cast<DICompileUnit>(Node);
    SmallVector<Metadata *> Listed;
    for (DIGlobalVariableExpression *Each : Unit->getGlobalVariables())
      if (is_contained(Variables, Each))
        Listed.push_back(Each);
    Unit->replaceGlobalVariables(MDTuple::get(Source.getContext(), Listed));
    Unit->replaceEnumTypes(nullptr);
    Unit->replaceImportedEntities(nullptr);
    Unit->replaceMacros(nullptr);
    Unit->replaceRetainedTypes(nullptr);
  }
  if (Variables.empty() && none_of(Moved, IsaPred<Function>))
    Units->eraseFromParent();
}

/// The home need not list the variables that other parts define.
static void unlistOthersVariables(Module &Source,
                                  const DenseSet<GlobalValue *> &Moved) {
  SmallVector<DIGlobalVariableExpression *> Others;
  for (GlobalVariable &Each : Source.globals())
    if (!Moved.contains(&Each))
      Each.getDebugInfo(Others);
  DenseSet<Metadata *> IsOthers(from_range, Others);
  for (DICompileUnit *Unit : Source.debug_compile_units()) {
    SmallVector<Metadata *> Listed;
    for (DIGlobalVariableExpression *Each : Unit->getGlobalVariables())
      if (!IsOthers.contains(Each))
        Listed.push_back(Each);
    Unit->replaceGlobalVariables(MDTuple::get(Source.getContext(), Listed));
  }
}

/// Clang emits an inline function after the first kernel that calls it, so its
/// place would tell of other parts.
static void sortFunctions(std::vector<GlobalValue *> &Moved) {
  std::vector<GlobalValue *> Functions;
  copy_if(Moved, std::back_inserter(Functions), IsaPred<Function>);
  erase_if(Moved, IsaPred<Function>);
  sort(Functions, [](const GlobalValue *A, const GlobalValue *B) {
    return A->getName() < B->getName();
  });
  append_range(Moved, Functions);
}

/// The members that have a name in the link, and so get their linkage only once
/// every source has been moved.
using NamedMembers = std::vector<std::pair<std::string, Role>>;

static Error moveMembers(LazyModule Source, const PartSource &Wanted,
                         PartOf Whole, IRMover &Mover, NamedMembers &Named) {
  std::vector<GlobalValue *> Moved, Kept;
  for (const Member &Each : Wanted.Members) {
    GlobalValue *Value = Moved.emplace_back(Source.Globals[Each.Index]);
    if (Each.As == Role::Pooled)
      markForPool(*cast<GlobalVariable>(Value));
    if (!Value->hasLocalLinkage() && !Value->hasAppendingLinkage())
      Named.emplace_back(Value->getName(), Each.As);
    if (Each.IsKept)
      Kept.push_back(Value);
    if (auto *F = dyn_cast<Function>(Value); F && Each.HasOtherCallers)
      F->addFnAttr(HasOtherCallers);
    if (Each.As == Role::Value || Each.As == Role::Declared)
      cast<GlobalVariable>(Value)->eraseMetadata(LLVMContext::MD_dbg);
    if (Each.As == Role::Declared)
      cast<GlobalVariable>(Value)->setInitializer(
          PoisonValue::get(Value->getValueType()));
  }
  // A local that only metadata refers to would be moved as well.
  DenseSet<GlobalValue *> IsMoved(from_range, Moved);
  for (GlobalValue *Each : Source.Globals)
    if (Each->hasLocalLinkage() && !IsMoved.contains(Each))
      Each->setLinkage(GlobalValue::ExternalLinkage);

  if (Whole == PartOf::Compile)
    sortFunctions(Moved);
  listKept(*Source.IR, Kept, Moved);
  if (!Wanted.IsHome)
    trimDebugInfo(*Source.IR, Moved);
  else if (Whole == PartOf::Compile)
    unlistOthersVariables(*Source.IR, IsMoved);
  for (StringRef Name : {"llvm.module.flags", "omp_offload.info"})
    if (NamedMDNode *Node = Source.IR->getNamedMetadata(Name))
      Source.IR->eraseNamedMetadata(Node);
  return Mover.move(std::move(Source.IR), Moved, nullptr,
                    /*IsPerformingImport=*/false);
}

static void giveLinkage(GlobalValue &Value, Role As, PartOf Whole) {
  bool IsLinked = Whole == PartOf::Link;
  if (IsLinked && Value.hasLinkOnceLinkage())
    Value.setLinkage(
        GlobalValue::getWeakLinkage(Value.hasLinkOnceODRLinkage()));
  if (IsLinked && !Value.hasGlobalUnnamedAddr())
    Value.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  LLVMContext &Context = Value.getContext();
  switch (As) {
  case Role::Exported:
  case Role::Pooled:
    break;
  case Role::Private:
    if (IsLinked)
      Value.setLinkage(GlobalValue::InternalLinkage);
    break;
  case Role::Copy:
    Value.getParent()
        ->getOrInsertNamedMetadata(CopiesList)
        ->addOperand(
            MDNode::get(Context, MDString::get(Context, Value.getName())));
    break;
  case Role::Value:
    Value.setLinkage(GlobalValue::AvailableExternallyLinkage);
    break;
  case Role::Declared:
    cast<GlobalVariable>(Value).setInitializer(nullptr);
    Value.setLinkage(GlobalValue::ExternalLinkage);
    break;
  }
}

/// Removes what tells of the inputs' other code: the numbers in the names of
/// types and strings, and what only metadata refers to.
static void forgetNeighbours(Module &M) {
  for (GlobalObject &Each : make_early_inc_range(M.global_objects())) {
    // Each symbol has one definition, and a linker would fold private copies.
    Each.setComdat(nullptr);
#if LLVM_VERSION_MAJOR >= 23
    // That of a private symbol is a hash of its number and its source's name.
    Each.setMetadata("guid", nullptr);
#endif
    Each.removeDeadConstantUsers();
    if (Each.isDeclaration() && Each.use_empty())
      Each.eraseFromParent();
    else if (auto *Variable = dyn_cast<GlobalVariable>(&Each);
             Variable && Variable->isConstant() && Each.hasPrivateLinkage())
      Each.setName("");
  }
  M.getComdatSymbolTable().clear();
  for (StructType *Type : M.getIdentifiedStructTypes())
    Type->setName("");
  if (NamedMDNode *Annotations = M.getNamedMetadata("nvvm.annotations")) {
    SmallVector<MDNode *> All(Annotations->operands());
    Annotations->clearOperands();
    for (MDNode *Each : All)
      if (Each->getNumOperands() && Each->getOperand(0))
        Annotations->addOperand(Each);
    if (!Annotations->getNumOperands())
      Annotations->eraseFromParent();
  }
}

/// Has the linker keep only one of the copies that parts have of a variable.
static void groupCopies(Module &M) {
  std::optional<unsigned> Unmerged =
      TargetRules::ofTriple(M.getTargetTriple())->Traits.UnmergedAddressSpace;
  for (GlobalVariable &Each : M.globals())
    if (Unmerged && Each.hasLinkOnceLinkage() &&
        Each.getAddressSpace() != *Unmerged)
      Each.setComdat(M.getOrInsertComdat(Each.getName()));
}

PartModule::PartModule() : Context(std::make_unique<LLVMContext>()) {}
PartModule::PartModule(PartModule &&) noexcept = default;
PartModule::~PartModule() = default;

Expected<PartModule>
PartModule::gather(const Part &Recipe, StringRef Flags,
                   function_ref<Expected<StringRef>(uint32_t)> Read,
                   PartOf Whole) {
  PartModule Made;
  Made.Context->enableDebugTypeODRUniquing();
  if (Error E = parseFlags(Flags, *Made.Context).moveInto(Made.IR))
    return E;
  Made.IR->setSourceFileName("part");
  IRMover Mover(*Made.IR);
  NamedMembers Named;
  for (const PartSource &Wanted : Recipe.Sources) {
    Expected<StringRef> Bytes = Read(Wanted.File);
    if (!Bytes)
      return Bytes.takeError();
    Expected<LazyModule> Source = LazyModule::open(*Bytes, *Made.Context);
    if (!Source)
      return Source.takeError();
    if (Error E = moveMembers(std::move(*Source), Wanted, Whole, Mover, Named))
      return E;
  }
  for (const auto &[Name, As] : Named)
    giveLinkage(*Made.IR->getNamedValue(Name), As, Whole);
  poolLiterals(*Made.IR);
  forgetNeighbours(*Made.IR);
  if (Whole == PartOf::Compile)
    groupCopies(*Made.IR);
  return Made;
}

std::string PartModule::text() const {
  std::string Text;
  raw_string_ostream Out(Text);
  IR->print(Out, nullptr, /*ShouldPreserveUseListOrder=*/true);
  return Text;
}

Expected<std::string> PartModule::bitcode() const {
  std::string Problems;
  if (raw_string_ostream Out(Problems); verifyModule(*IR, &Out))
    return createStringError("its code is not valid: " + Problems);
  SmallVector<char, 0> Bytes;
  BitcodeWriter Writer(Bytes);
  Writer.writeModule(*IR, /*ShouldPreserveUseListOrder=*/true);
  Writer.writeStrtab();
  return std::string(Bytes.begin(), Bytes.end());
}

} // namespace offload
