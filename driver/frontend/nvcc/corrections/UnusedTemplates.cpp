// Clang checks more in a template's body than nvcc does before it is
// instantiated.

#include "driver/frontend/nvcc/corrections/Rules.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace offload {

const FunctionDecl *templateToBlame(const Diagnostic &Error,
                                    const CompilerInstance &Compiler) {
  const Sema &S = Compiler.getSema();
  const FunctionDecl *Function = S.getCurFunctionDecl();
  // nvcc's device pass does not read such a body at all.
  bool NvccChecks =
      Error.getID() < diag::DIAG_START_SEMA ||
      Error.getID() >= diag::DIAG_START_ANALYSIS ||
      llvm::is_contained<unsigned>(
          {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
           diag::err_unknown_typename, diag::err_unknown_typename_suggest},
          Error.getID());
  return Function && Function->isDependentContext() &&
                 (S.getLangOpts().CUDAIsDevice || !NvccChecks) &&
                 S.CodeSynthesisContexts.empty()
             ? Function
             : nullptr;
}

TokenEdits editsForUnused(const FunctionDecl &Template,
                          const CompilerInstance &Compiler) {
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Template.getBody());
  auto IsInstance = [&](const Decl *Each) {
    const auto *Function = dyn_cast<FunctionDecl>(Each);
    return Function && Function->getTemplateInstantiationPattern() == &Template;
  };
  if (!Body ||
      llvm::any_of(Compiler.getSema().DeclsToCheckForDeferredDiags, IsInstance))
    return {};
  // The errors may have hidden an instantiation. It would fail this assertion.
  return {{identifyToken(Body->getLBracLoc(), Compiler.getSourceManager()),
           "@ static_assert(false, \"\"); #"}};
}

} // namespace offload
