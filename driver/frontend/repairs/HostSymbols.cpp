// Chooses the names, linkage and visibility of the host's symbols for kernels
// and device variables.

#include "driver/frontend/Frontend.h"
#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "driver/toolchain/PassSettings.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

/// C++ sources and nvcc's objects know a kernel's stub by the kernel's own
/// name. A definition keeps Clang's name too, for objects that use that.
static void nameAsNvcc(llvm::GlobalObject &Stub, StringRef Name) {
  if (Stub.isDeclaration())
    return Stub.setName(Name);
  if (Stub.hasLocalLinkage())
    return;
  auto *Alias = llvm::GlobalAlias::create(
      Stub.hasLinkOnceLinkage() ? llvm::GlobalValue::WeakODRLinkage
                                : Stub.getLinkage(),
      Name, &Stub);
  Alias->setVisibility(Stub.getVisibility());
  Alias->setDSOLocal(Stub.isDSOLocal());
}

namespace {

class HostSymbols : public SourceRepair {
public:
  explicit HostSymbols(CompilerInstance &Compiler) : Compiler(Compiler) {}

private:
  ASTMutationListener *GetASTMutationListener() override { return this; }
  void DeclarationMarkedUsed(const Decl *Used) override;
  bool isPrivate(const FunctionDecl &Kernel) const;
  void afterModule(CodeGenerator &Generator, llvm::Module &M) override;

  CompilerInstance &Compiler;
  /// Whether any code uses a device variable that can change.
  bool HasState = false;
};

} // namespace

static bool isDeviceVariable(const Decl &Declared) {
  return isa<VarDecl>(Declared) && !Declared.hasAttr<CUDASharedAttr>() &&
         (Declared.hasAttr<CUDADeviceAttr>() ||
          Declared.hasAttr<CUDAConstantAttr>());
}

void HostSymbols::DeclarationMarkedUsed(const Decl *Used) {
  HasState |= isDeviceVariable(*Used) &&
              !cast<VarDecl>(Used)->getType().isConstQualified();
}

/// Without relocatable code, each source has its own copy of a kernel template,
/// which uses that source's variables. If the sources shared one stub, all
/// would launch the same copy.
bool HostSymbols::isPrivate(const FunctionDecl &Kernel) const {
  if (hasSetting(Compiler, NvccSetting))
    return hasSetting(Compiler, StaticStubsSetting) &&
           Kernel.isTemplateInstantiation();
  // Other sources may rely on an explicit instantiation.
  return HasState && !Compiler.getLangOpts().GPURelocatableDeviceCode &&
         Kernel.getTemplateSpecializationKind() == TSK_ImplicitInstantiation;
}

void HostSymbols::afterModule(CodeGenerator &Generator, llvm::Module &M) {
  bool Hides = hasSetting(Compiler, HiddenEntitiesSetting);
  bool IsNvcc = hasSetting(Compiler, NvccSetting);
  for (llvm::GlobalObject &Symbol : M.global_objects()) {
    // HIP knows a kernel by a variable, which has the kernel's name.
    const auto *Source = dyn_cast_or_null<NamedDecl>(
        Generator.GetDeclForMangledName(Symbol.getName()));
    const auto *Kernel = dyn_cast_or_null<FunctionDecl>(Source);
    if (!Source || !(Kernel ? Kernel->hasAttr<CUDAGlobalAttr>()
                            : isDeviceVariable(*Source)))
      continue;
    if (!Symbol.isDeclaration() && Kernel && isPrivate(*Kernel)) {
      Symbol.setComdat(nullptr);
      Symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
    } else if (!Symbol.isDeclaration() && !Symbol.hasLocalLinkage() && Hides &&
               !Source->getLinkageAndVisibility().isVisibilityExplicit()) {
      Symbol.setVisibility(llvm::GlobalValue::HiddenVisibility);
    }
    if (!Kernel || !IsNvcc)
      continue;
    StringRef Name = Generator.GetMangledName(
        GlobalDecl(Kernel, KernelReferenceKind::Kernel));
    nameAsNvcc(Symbol, hasSetting(Compiler, GccSetting)
                           ? gccNameOf(*Kernel, Name)
                           : Name.str());
  }
}

OwnedRepair hostSymbols(CompilerInstance &Compiler) {
  return std::make_unique<HostSymbols>(Compiler);
}

} // namespace offload
