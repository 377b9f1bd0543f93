// After some errors Clang goes on just as nvcc does without one, as if a
// missing 'template' were there. It need not report those, and the pass needs
// no second round of corrections/.

#include "driver/frontend/nvcc/Preprocessing.h"
#include "driver/frontend/nvcc/Spaces.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace offload {

/// Whether the qualified name at \p Where is all that sizeof or alignof is
/// given. Elsewhere Clang would drop the expression.
static bool isMeasured(SourceLocation Where, const SourceManager &Sources) {
  auto [File, Offset] = Sources.getDecomposedSpellingLoc(Where);
  StringRef Text = Sources.getBufferData(File);
  StringRef Before = Text.take_front(Offset).rtrim();
  llvm::Regex Operator(R"([^[:alnum:]_$](sizeof|alignof) *\($)");
  llvm::Regex Name(
      R"(^((decltype\([^()]*\)|[[:alnum:]_]+(<[^()<>]*>)?) *:: *)+)"
      R"([[:alnum:]_]+ *\))");
  return Operator.match(Before.take_back(100)) &&
         Name.match(Text.substr(Offset, 1000));
}

/// A class cannot be given less alignment than its members need, whereas a
/// variable could.
static bool followsClassKey(SourceLocation Where,
                            const SourceManager &Sources) {
  auto [File, Offset] = Sources.getDecomposedExpansionLoc(Where);
  return llvm::Regex("(^|[^[:alnum:]_$])(struct|class|union)$")
      .match(
          Sources.getBufferData(File).take_front(Offset).rtrim().take_back(7));
}

/// In device code, nvcc lets a case label bypass an initializer. Clang compiles
/// that as it does in C, unless a destructor is to run.
static bool allowsBypass(const CompilerInstance &Compiler,
                         SourceLocation Where) {
  return !isInHostCode(Compiler, Where) && Compiler.hasSema() &&
         llvm::none_of(Compiler.getSema().CurContext->noload_decls(),
                       [](const Decl *Each) {
                         const auto *Variable = dyn_cast<VarDecl>(Each);
                         return Variable && !isa<ParmVarDecl>(Variable) &&
                                Variable->getType()
                                    .getNonReferenceType()
                                    .isDestructedType();
                       });
}

bool recoversAsNvccDoes(unsigned ID, SourceLocation Where,
                        const CompilerInstance &Compiler) {
  const SourceManager &Sources = Compiler.getSourceManager();
  return ID == diag::err_missing_dependent_template_keyword ||
         (ID == diag::err_typename_missing && isMeasured(Where, Sources)) ||
         (ID == diag::err_alignas_underaligned &&
          followsClassKey(Where, Sources)) ||
         (ID == diag::err_switch_into_protected_scope &&
          allowsBypass(Compiler, Where));
}

} // namespace offload
