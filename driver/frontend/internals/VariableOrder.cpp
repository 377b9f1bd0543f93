#include "driver/frontend/internals/VariableOrder.h"
#include "driver/cache/FileWatch.h"
#include "driver/frontend/internals/Admission.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

void orderHostOnlyVariables(ASTContext &Context, CodeGenerator &Generator) {
  if (!Context.getLangOpts().CUDAIsDevice ||
      Context.getDiagnostics().hasErrorOccurred())
    return;
  const llvm::Module &M = *Generator.GetModule();
  std::map<std::string, const VarDecl *> ByName;
  for (const VarDecl *Each : Context.CUDADeviceVarODRUsedByHost)
    ByName[Generator.GetMangledName(Each).str()] = Each;
  // Those that device code has named keep the order in which it did.
  std::vector<const VarDecl *> Undefined;
  for (const llvm::GlobalVariable &Global : M.globals())
    if (auto Named = ByName.extract(Global.getName().str());
        Named && Global.isDeclaration())
      Undefined.push_back(Named.mapped());
  llvm::append_range(Undefined, llvm::make_second_range(ByName));
  if (Undefined.size() < 2)
    return;
  if (FileWatch Own(nullptr); !admit(PrivateFeature::VariableOrder))
    return;
  // To queue them would not do: Clang puts its own list ahead of the queue each
  // time that one deferred function needs another.
  auto &Language = const_cast<LangOptions &>(Context.getLangOpts());
  bool EmittedAll = Language.EmitAllDecls;
  Language.EmitAllDecls = true;
  for (const VarDecl *Each : Undefined) {
    Generator.GetAddrOfGlobal(Each, /*isForDefinition=*/false);
    Generator.HandleTopLevelDecl(DeclGroupRef(const_cast<VarDecl *>(Each)));
  }
  Language.EmitAllDecls = EmittedAll;
}

} // namespace offload
