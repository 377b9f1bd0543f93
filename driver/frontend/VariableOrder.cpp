#include "driver/frontend/VariableOrder.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

void orderHostOnlyVariables(ASTContext &Context, CodeGenerator &Generator) {
  if (!Context.getLangOpts().CUDAIsDevice ||
      Context.getDiagnostics().hasErrorOccurred())
    return;
  std::map<std::string, const VarDecl *> ByName;
  for (const VarDecl *Each : Context.CUDADeviceVarODRUsedByHost)
    if (std::string Name = Generator.GetMangledName(Each).str();
        !Generator.GetModule()->getNamedValue(Name))
      ByName[Name] = Each;
  if (ByName.size() < 2)
    return;
  for (const VarDecl *Each : llvm::make_second_range(ByName)) {
    Generator.GetAddrOfGlobal(Each, /*isForDefinition=*/false);
    Generator.HandleTopLevelDecl(DeclGroupRef(const_cast<VarDecl *>(Each)));
  }
}

std::unique_ptr<FrontendAction>
withVariableOrder(std::unique_ptr<FrontendAction> Action) {
  struct Orderer : MultiplexConsumer {
    Orderer(std::unique_ptr<ASTConsumer> Inner, CodeGenerator &Generator)
        : MultiplexConsumer(std::move(Inner)), Generator(Generator) {}
    void HandleTranslationUnit(ASTContext &Context) override {
      orderHostOnlyVariables(Context, Generator);
      MultiplexConsumer::HandleTranslationUnit(Context);
    }
    CodeGenerator &Generator;
  };
  struct Wrapper : WrapperFrontendAction {
    using WrapperFrontendAction::WrapperFrontendAction;
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                   StringRef Name) override {
      auto Inner = WrapperFrontendAction::CreateASTConsumer(Compiler, Name);
      if (!Inner)
        return nullptr;
      return std::make_unique<Orderer>(
          std::move(Inner),
          *static_cast<CodeGenAction &>(*WrappedAction).getCodeGenerator());
    }
  };
  return std::make_unique<Wrapper>(std::move(Action));
}

} // namespace offload
