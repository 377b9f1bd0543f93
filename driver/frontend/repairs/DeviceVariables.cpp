// Keeps the device's variables and the host's stand-ins for them in step.
//
// Clang keeps a static variable on the device only if that pass sees host code
// use it, and a const one not even then. And the host's stand-in for a const
// variable has no value, although host code may read it.

#include "driver/frontend/Frontend.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "driver/frontend/targets/TargetFrontend.h"
#include "driver/toolchain/PassSettings.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

static constexpr llvm::StringLiteral ValueSuffix = ".host.value";

template <class Attribute> static bool isMarked(const VarDecl &Variable) {
  return llvm::any_of(Variable.specific_attrs<Attribute>(),
                      [](const Attr *Each) { return !Each->isImplicit(); });
}

namespace {

class DeviceVariables : public SourceRepair {
public:
  explicit DeviceVariables(CompilerInstance &Compiler)
      : Context(Compiler.getASTContext()),
        KeepsAll(hasSetting(Compiler, NvccSetting)) {}

private:
  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    for (Decl *Each : Group)
      visit(*Each);
    return true;
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *Member) override {
    visit(*Member);
  }
  void visit(Decl &Declared);
  void note(VarDecl &Variable);
  void beforeModule(CodeGenerator &Generator) override;
  void afterModule(CodeGenerator &, llvm::Module &M) override;

  ASTContext &Context;
  bool KeepsAll;
  llvm::SetVector<VarDecl *> Constants;
};

} // namespace

void DeviceVariables::visit(Decl &Declared) {
  if (auto *Variable = dyn_cast<VarDecl>(&Declared))
    note(*Variable);
  else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(Declared))
    for (Decl *Each : cast<DeclContext>(Declared).decls())
      visit(*Each);
}

void DeviceVariables::note(VarDecl &Variable) {
  bool IsInConstantSpace = isMarked<CUDAConstantAttr>(Variable);
  if ((!IsInConstantSpace && !isMarked<CUDADeviceAttr>(Variable)) ||
      Variable.hasAttr<CUDASharedAttr>() || Variable.isInvalidDecl() ||
      Variable.isTemplated())
    return;
  // Clang would define it in NVIDIA's 64 KiB of constant memory, and declare it
  // in global memory.
  if (!IsInConstantSpace && !Context.getLangOpts().HIP)
    Variable.dropAttr<CUDAConstantAttr>();
  if (Variable.isThisDeclarationADefinition() != VarDecl::Definition)
    return;
  bool IsConst = Variable.getType().isConstQualified();
  if (IsConst)
    Constants.insert(&Variable);
  if ((!IsConst || KeepsAll) && Context.mayExternalize(&Variable))
    Context.CUDADeviceVarODRUsedByHost.insert(&Variable);
}

void DeviceVariables::beforeModule(CodeGenerator &Generator) {
  for (VarDecl *Each : Constants) {
    if (Context.getLangOpts().CUDAIsDevice) {
      if (Each->isUsed())
        Context.CUDADeviceVarODRUsedByHost.insert(Each);
    } else if (Each->isUsed() && Each->hasInit() &&
               Each->hasConstantInitialization()) {
      // Only the generator can make a constant of an initializer.
      auto *Value = VarDecl::Create(Context, Context.getTranslationUnitDecl(),
                                    Each->getLocation(), Each->getLocation(),
                                    Each->getIdentifier(), Each->getType(),
                                    Each->getTypeSourceInfo(), SC_Static);
      Value->setInit(Each->getInit());
      Value->addAttr(NoDebugAttr::CreateImplicit(Context));
      Value->addAttr(NoDestroyAttr::CreateImplicit(Context));
      Value->addAttr(AsmLabelAttr::CreateImplicit(
          Context, (Generator.GetMangledName(Each) + ValueSuffix).str()));
      Generator.HandleTopLevelDecl(DeclGroupRef(Value));
      Generator.GetAddrOfGlobal(Value, /*isForDefinition=*/false);
    }
  }
}

/// Whether the host has all that \p Value points to.
static bool isSelfContained(const llvm::Constant &Value) {
  if (const auto *Global = dyn_cast<llvm::GlobalValue>(&Value))
    return !Global->isDeclaration();
  return llvm::all_of(Value.operand_values(), [](const llvm::Value *Each) {
    return isSelfContained(*cast<llvm::Constant>(Each));
  });
}

void DeviceVariables::afterModule(CodeGenerator &Generator, llvm::Module &M) {
  if (TargetFrontend::of(M.getTargetTriple()).hasAddressTable())
    for (const VarDecl *Each : Context.CUDADeviceVarODRUsedByHost)
      if (Context.mayExternalize(Each))
        if (auto *Kept = M.getNamedGlobal(Generator.GetMangledName(Each));
            Kept && !Kept->hasLocalLinkage())
          Kept->setVisibility(llvm::GlobalValue::ProtectedVisibility);
  for (llvm::GlobalVariable &Value : llvm::make_early_inc_range(M.globals())) {
    StringRef Name = Value.getName();
    if (!Name.consume_back(ValueSuffix))
      continue;
    llvm::GlobalVariable *StandIn = M.getNamedGlobal(Name);
    if (StandIn && !StandIn->isDeclaration() && Value.hasInitializer() &&
        isSelfContained(*Value.getInitializer()))
      StandIn->replaceInitializer(Value.getInitializer());
    if (Value.use_empty())
      Value.eraseFromParent();
  }
}

OwnedRepair deviceVariables(CompilerInstance &Compiler) {
  return std::make_unique<DeviceVariables>(Compiler);
}

} // namespace offload
