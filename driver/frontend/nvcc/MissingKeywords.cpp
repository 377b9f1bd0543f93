// nvcc reads a template's dependent names when it is instantiated, so it often
// needs no 'typename' or 'template'. Clang reports an error, and in some places
// then goes on as if the keyword were there. There it need not report it.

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

bool suppliesMissingKeyword(unsigned ID, SourceLocation Where,
                            const SourceManager &Sources) {
  return ID == diag::err_missing_dependent_template_keyword ||
         (ID == diag::err_typename_missing && isMeasured(Where, Sources));
}

} // namespace offload
