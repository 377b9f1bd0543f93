// Gives the host's symbols for kernels and device variables the names, linkage
// and visibility that they have with nvcc.

#include "driver/frontend/Frontend.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "driver/toolchain/PassSettings.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Decl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {
namespace {

class HostSymbols : public SourceRepair {
public:
  explicit HostSymbols(CompilerInstance &Compiler)
      : HasStaticStubs(hasSetting(Compiler, StaticStubsSetting)),
        Hides(hasSetting(Compiler, HiddenEntitiesSetting)) {}

private:
  void afterModule(CodeGenerator &Generator, llvm::Module &M) override {
    for (llvm::GlobalObject &Symbol : M.global_objects()) {
      const auto *Source = dyn_cast_or_null<NamedDecl>(
          Generator.GetDeclForMangledName(Symbol.getName()));
      if (!Source || Symbol.isDeclaration() || Symbol.hasLocalLinkage())
        continue;
      const auto *Function = dyn_cast<FunctionDecl>(Source);
      if (Function ? !Function->hasAttr<CUDAGlobalAttr>()
                   : !Source->hasAttr<CUDADeviceAttr>() &&
                         !Source->hasAttr<CUDAConstantAttr>())
        continue;
      // Each source has its own copy of the kernel, which reads that source's
      // static variables.
      if (HasStaticStubs && Function && Function->isTemplateInstantiation()) {
        Symbol.setComdat(nullptr);
        Symbol.setLinkage(llvm::GlobalValue::InternalLinkage);
      } else if (Hides &&
                 !Source->getLinkageAndVisibility().isVisibilityExplicit()) {
        Symbol.setVisibility(llvm::GlobalValue::HiddenVisibility);
      }
    }
  }

  bool HasStaticStubs, Hides;
};

} // namespace

OwnedRepair hostSymbols(CompilerInstance &Compiler) {
  return std::make_unique<HostSymbols>(Compiler);
}

} // namespace offload
