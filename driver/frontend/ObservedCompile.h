// Compiles a source as Clang would, but into memory, and shares the parse with
// other architectures on the way.

#ifndef OFFLOAD_DRIVER_FRONTEND_OBSERVEDCOMPILE_H
#define OFFLOAD_DRIVER_FRONTEND_OBSERVEDCOMPILE_H

#include "driver/frontend/BackendWatch.h"
#include "driver/frontend/sharing/Sharing.h"
#include "clang/Frontend/FrontendAction.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace offload {

class DependencyList;

class ObservedCompile : public clang::WrapperFrontendAction {
public:
  /// \p Prepare is applied to the compiler of each other pass.
  ObservedCompile(clang::CompilerInstance &Compiler, ArrayRef<std::string> Args,
                  ArrayRef<OtherPass> OtherPasses, CompileObserver &Observer,
                  OtherPassSetup Prepare = {});

  [[noreturn]] void run();

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, StringRef Name) override;
  void ExecuteAction() override;
  /// The whole source has been parsed.
  virtual void endParse(clang::ASTContext &Context);
  clang::CodeGenerator &generator() const;

  clang::CompilerInstance &Compiler;
  CompileObserver &Observer;
  Sharing Others;
  /// Null if there is no dependency file.
  std::shared_ptr<DependencyList> Dependencies;

private:
  struct Listener;
  void shareParse(clang::ASTContext &Context);

  BackendWatch Backend;
  std::string FirstName;
};

} // namespace offload

#endif
