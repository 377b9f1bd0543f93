// Clang's action for a compile, with the repairs that need the syntax tree.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_REPAIREDACTION_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_REPAIREDACTION_H

#include "driver/frontend/InterfaceCheck.h"
#include "clang/Frontend/FrontendAction.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace offload {

class SourceRepair;

class RepairedAction : public clang::WrapperFrontendAction {
public:
  /// A host pass fills \p Interface once its module is finished.
  RepairedAction(clang::CompilerInstance &Compiler, HostInterface &Interface);

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, StringRef Name) override;
  /// Called for each declaration at the top level.
  virtual void poll() {}
  /// The whole source has been parsed, and the generator is about to finish.
  virtual void endParse(clang::ASTContext &Context);
  /// For a caller that has finished the generator itself.
  void afterModule();
  /// Only for an action that makes code.
  clang::CodeGenerator &generator() const;

  clang::CompilerInstance &Compiler;

private:
  struct Listener;

  HostInterface &Interface;
  bool MakesCode;
  std::vector<SourceRepair *> Repairs;
};

} // namespace offload

#endif
