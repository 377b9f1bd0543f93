#include "driver/frontend/internals/VariableOrder.h"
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

std::unique_ptr<ASTConsumer> variableOrderer(CodeGenerator &Generator) {
  struct Orderer : ASTConsumer {
    explicit Orderer(CodeGenerator &Generator) : Generator(Generator) {}
    void HandleTranslationUnit(ASTContext &Context) override {
      orderHostOnlyVariables(Context, Generator);
    }
    CodeGenerator &Generator;
  };
  return std::make_unique<Orderer>(Generator);
}

std::unique_ptr<FrontendAction>
withVariableOrder(std::unique_ptr<FrontendAction> Action) {
  struct Wrapper : WrapperFrontendAction {
    using WrapperFrontendAction::WrapperFrontendAction;
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                   StringRef Name) override {
      auto Inner = WrapperFrontendAction::CreateASTConsumer(Compiler, Name);
      if (!Inner)
        return nullptr;
      std::vector<std::unique_ptr<ASTConsumer>> Both;
      Both.push_back(variableOrderer(
          *static_cast<CodeGenAction &>(*WrappedAction).getCodeGenerator()));
      Both.push_back(std::move(Inner));
      return std::make_unique<MultiplexConsumer>(std::move(Both));
    }
  };
  return std::make_unique<Wrapper>(std::move(Action));
}

} // namespace offload
