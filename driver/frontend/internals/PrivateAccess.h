// The smaller uses of what Clang and LLVM keep private. This folder holds every
// such use, and is the only one that is compiled without access control.
// docs/architecture.md has the list to check on a move to another LLVM.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_PRIVATEACCESS_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_PRIVATEACCESS_H

#include "support/LLVM.h"

namespace clang {
class ASTContext;
class CompilerInstance;
class DiagnosticsEngine;
class Expr;
class NestedNameSpecifierLoc;
class PragmaNamespace;
class Preprocessor;
class SourceLocation;
class SourceManager;
} // namespace clang

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace offload {

/// The counter that numbers .str.1, .str.2 and so on. Bitcode does not hold it,
/// and a backend that goes on from another number makes other names.
uint32_t &nameCounter(const llvm::Module &M);

/// Whether any symbol has been named after the compilation ID so far. A
/// preamble has none to give.
bool hasUsedCompilationID(const clang::ASTContext &Context);

/// The handlers of "#pragma \p Space". The public interface can add to them,
/// but not replace one of Clang's.
clang::PragmaNamespace &pragmasOf(clang::Preprocessor &PP, StringRef Space);

/// The qualifier of a name that a template has yet to resolve, or else null.
clang::NestedNameSpecifierLoc *qualifierOf(clang::Expr &Name);

using DiagnosticFilter = std::function<bool(unsigned ID, clang::SourceLocation,
                                            const clang::SourceManager &)>;

/// Drops each diagnostic that \p Filter is true for, unless a pragma asks for
/// it. The public interface only takes patterns of file names.
void suppressDiagnostics(clang::DiagnosticsEngine &Engine,
                         DiagnosticFilter Filter);

/// Lets that filter see \p ID again, after a pragma has just set its severity.
void keepFiltering(clang::DiagnosticsEngine &Engine, unsigned ID);

/// Gives a function from a device library the attributes that Clang does when
/// it links that library itself.
void adoptLibraryFunction(llvm::Function &F,
                          const clang::CompilerInstance &Compiler,
                          bool WillInternalize);

} // namespace offload

#endif
