#include "driver/frontend/internals/PrivateAccess.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"

namespace clang::CodeGen {
// libclang-cpp exports this, but its header is not installed.
// NOLINTNEXTLINE(misc-use-internal-linkage)
void mergeDefaultFunctionDefinitionAttributes(llvm::Function &,
                                              const CodeGenOptions &,
                                              const LangOptions &,
                                              const TargetOptions &,
                                              bool WillInternalize);
} // namespace clang::CodeGen

using namespace clang;

namespace offload {

uint32_t &nameCounter(const llvm::Module &M) {
  return const_cast<llvm::ValueSymbolTable &>(M.getValueSymbolTable())
      .LastUnique;
}

bool hasUsedCompilationID(const ASTContext &Context) {
  return !Context.CUIDHash.empty();
}

PragmaNamespace &pragmasOf(Preprocessor &PP, StringRef Space) {
  return *PP.PragmaHandlers->FindHandler(Space)->getIfNamespace();
}

NestedNameSpecifierLoc *qualifierOf(Expr &Name) {
  if (auto *Member = dyn_cast<DependentScopeDeclRefExpr>(&Name))
    return &Member->QualifierLoc;
  auto *Overloads = dyn_cast<UnresolvedLookupExpr>(&Name);
  return Overloads ? &Overloads->QualifierLoc : nullptr;
}

void suppressDiagnostics(DiagnosticsEngine &Engine, DiagnosticFilter Filter) {
  Engine.DiagSuppressionMapping = std::move(Filter);
}

void keepFiltering(DiagnosticsEngine &Engine, unsigned ID) {
  Engine.GetCurDiagState()->getOrAddMapping(ID).IsPragma = false;
}

void adoptLibraryFunction(llvm::Function &F, const CompilerInstance &Compiler,
                          bool WillInternalize) {
  CodeGen::mergeDefaultFunctionDefinitionAttributes(
      F, Compiler.getCodeGenOpts(), Compiler.getLangOpts(),
      Compiler.getTargetOpts(), WillInternalize);
}

} // namespace offload
