// Names in templates, which nvcc looks up later or more widely than Clang.

#include "driver/frontend/nvcc/corrections/Rules.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Lookup.h"

using namespace clang;

namespace offload {

/// The name of the innermost class or namespace that has the token as a member,
/// with its colons.
std::string Rules::findScope() const {
  Sema &S = Compiler.getSema();
  LookupResult Found(S, &S.Context.Idents.get(spelling(Where)), Where,
                     Sema::LookupOrdinaryName);
  Found.suppressDiagnostics();
  for (DeclContext *Each = S.CurContext; Each; Each = Each->getParent())
    if (isa<RecordDecl, NamespaceDecl>(Each) &&
        S.LookupQualifiedName(Found, Each))
      return cast<NamedDecl>(Each)->getName().str() + "::";
  return "::";
}

/// Whether there is nothing but names between these angle brackets.
bool Rules::repeatsParameters(SourceRange Brackets) const {
  return Brackets.getEnd() == scan(Brackets.getBegin(), [](StringRef Word) {
           return Word != "<" && Word != "," && !isValidAsciiIdentifier(Word);
         });
}

void Rules::correctName() {
  switch (Said.getID()) {
  case diag::err_typename_missing:
    return edit(Where, "typename @");
  case diag::err_template_kw_missing: {
    // It may point at the name's qualifier.
    const auto *Name = static_cast<IdentifierInfo *>(
        argument(DiagnosticsEngine::ak_identifierinfo));
    return edit(
        scan(Where,
             [&](StringRef Word) { return !Name || Word == Name->getName(); }),
        "template @");
  }
  // x.f<N>(y) has been read as two comparisons.
  case diag::err_bound_member_function:
  case diag::err_ovl_unresolvable:
    if (SourceLocation End = range(0).getEnd(); spelling(after(End)) == "<")
      edit(spelling(Where) == "operator" ? Where : End, "template @");
    return;
  case diag::err_found_in_dependent_base:
    if (!Compiler.getSema().getCurrentThisType().isNull())
      return edit(Where, "this->@");
    [[fallthrough]];
  // In "int n = n", nvcc does not yet see the parameter.
  case diag::err_param_default_argument_references_param:
    return edit(Where, findScope() + "@");
  // A template's definition repeats its parameters, as in f<T>. An attribute
  // that Clang does not know swallows them.
  case diag::err_function_template_partial_spec:
    if (repeatsParameters(range(0))) {
      edit(range(0).getBegin(), "[[__offload::repeated(");
      edit(range(0).getEnd(), ")]]");
    }
    return;
  // nvcc takes "class T::name" for a typedef too.
  case diag::err_tag_reference_non_tag:
    return edit(
        scan(
            Where,
            [](StringRef Word) { return Word == "class" || Word == "struct"; },
            Lexer::findPreviousToken),
        "typename");
  default:
    return;
  }
}

} // namespace offload
