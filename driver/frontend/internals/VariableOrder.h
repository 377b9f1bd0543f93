// Clang emits the static device variables that only the host uses in the order
// of their addresses in its own memory, so its output differs from run to run.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_VARIABLEORDER_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_VARIABLEORDER_H

#include <memory>

namespace clang {
class ASTConsumer;
class ASTContext;
class CodeGenerator;
class FrontendAction;
} // namespace clang

namespace offload {

/// Defines them by name. Call this just before the generator finishes.
void orderHostOnlyVariables(clang::ASTContext &Context,
                            clang::CodeGenerator &Generator);

/// A consumer that makes that call, to go ahead of \p Generator.
std::unique_ptr<clang::ASTConsumer>
variableOrderer(clang::CodeGenerator &Generator);

/// \p Action, which generates code, with that call added.
std::unique_ptr<clang::FrontendAction>
withVariableOrder(std::unique_ptr<clang::FrontendAction> Action);

} // namespace offload

#endif
