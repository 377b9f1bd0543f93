// After some errors Clang goes on just as nvcc does without one, as if a
// missing 'template' were there. It need not report those, and the pass needs
// no second round of corrections/.

#include "driver/frontend/nvcc/Preprocessing.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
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

bool recoversAsNvccDoes(unsigned ID, SourceLocation Where,
                        const SourceManager &Sources) {
  return ID == diag::err_missing_dependent_template_keyword ||
         (ID == diag::err_typename_missing && isMeasured(Where, Sources)) ||
         (ID == diag::err_alignas_underaligned &&
          followsClassKey(Where, Sources));
}

} // namespace offload
