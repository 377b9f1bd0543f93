// Compiles a source as Clang would, but into memory, and shares the parse with
// other architectures on the way.

#ifndef OFFLOAD_DRIVER_FRONTEND_OBSERVEDCOMPILE_H
#define OFFLOAD_DRIVER_FRONTEND_OBSERVEDCOMPILE_H

#include "driver/frontend/BackendWatch.h"
#include "driver/frontend/repairs/RepairedAction.h"
#include "driver/frontend/sharing/Sharing.h"

namespace offload {

class Corrections;
class DependencyList;

class ObservedCompile : public RepairedAction {
public:
  /// \p Prepare is applied to the compiler of each other pass.
  ObservedCompile(clang::CompilerInstance &Compiler, ArrayRef<std::string> Args,
                  ArrayRef<OtherPass> OtherPasses, CompileObserver &Observer,
                  OtherPassSetup Prepare = {});

  /// Returns only if the source has errors.
  void run(Corrections &Corrected);

protected:
  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, StringRef Name) override;
  void ExecuteAction() override;
  void poll() override;
  void endParse(clang::ASTContext &Context) override;

  CompileObserver &Observer;
  Sharing Others;
  /// Null if there is no dependency file.
  std::shared_ptr<DependencyList> Dependencies;

private:
  void shareParse(clang::ASTContext &Context);

  BackendWatch Backend;
  std::string FirstName;
};

} // namespace offload

#endif
