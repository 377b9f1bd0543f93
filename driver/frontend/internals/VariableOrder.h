// Clang emits the static device variables that only the host uses in the order
// of their addresses in its own memory, so its output differs from run to run.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_VARIABLEORDER_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_VARIABLEORDER_H

namespace clang {
class ASTContext;
class CodeGenerator;
} // namespace clang

namespace offload {

/// Defines them by name. Call this just before the generator finishes.
void orderHostOnlyVariables(clang::ASTContext &Context,
                            clang::CodeGenerator &Generator);

} // namespace offload

#endif
