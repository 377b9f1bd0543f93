// What is a constant to nvcc, and not in standard C++.

#include "driver/frontend/nvcc/corrections/Rules.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Lookup.h"

using namespace clang;

namespace offload {

void Rules::correctConstant() {
  const auto *Variable = dyn_cast_or_null<VarDecl>(
      static_cast<NamedDecl *>(argument(DiagnosticsEngine::ak_nameddecl)));
  switch (Said.getID()) {
  case diag::err_cuda_vla:
    return explainLength();
  case diag::err_lambda_impcap:
    if (Variable)
      makeConstexpr(*Variable);
    return;
  case diag::note_constexpr_ltor_non_constexpr:
    if (Variable)
      makeConstexpr(*Variable);
    [[fallthrough]];
  case diag::note_constexpr_this:
  case diag::note_constexpr_function_param_value_unknown:
  case diag::note_constexpr_var_init_non_constant:
    return forgetObject(Variable);
  case diag::note_constexpr_invalid_function:
    if (spelling(Where) == "strlen")
      edit(Where, "__builtin_strlen");
    return;
  default:
    return;
  }
}

void Rules::makeConstexpr(const VarDecl &Variable) {
  if (!Variable.getType()->isRealFloatingType() ||
      !Variable.getType().isConstQualified() || Variable.isConstexpr() ||
      !Variable.hasInit() || Variable.isStaticDataMember() ||
      isa<ParmVarDecl>(Variable))
    return;
  SourceLocation Type = Variable.getTypeSpecStartLoc();
  edit(Type, "constexpr @");
  // It holds for all variables of the declaration, and may fail at any.
  for (const Decl *Each : Variable.getLexicalDeclContext()->noload_decls())
    if (const auto *Other = dyn_cast<VarDecl>(Each);
        Other && Other->getTypeSpecStartLoc() == Type)
      edit(Other->getLocation(), "@");
}

/// The member \p Name of an object of the type \p Object, or null.
static const NamedDecl *findMember(Sema &S, QualType Object, StringRef Name) {
  CXXRecordDecl *Class =
      Object.isNull() ? nullptr : Object->getAsCXXRecordDecl();
  LookupResult Found(S, &S.Context.Idents.get(Name), {},
                     Sema::LookupMemberName);
  Found.suppressDiagnostics();
  return Class && Class->hasDefinition() && S.LookupQualifiedName(Found, Class)
             ? Found.getRepresentativeDecl()
             : nullptr;
}

/// nvcc does not evaluate the object of a static member. Without a \p Variable,
/// that is *this or one of its members.
void Rules::forgetObject(const VarDecl *Variable) {
  Sema &S = Compiler.getSema();
  std::string Access = spelling(after(Where));
  QualType Object = Variable ? Variable->getType() : S.getCurrentThisType();
  if (Object.isNull() || (Access != "." && Access != "->"))
    return;
  if (!Variable && spelling(Where) != "this") {
    const auto *Field = dyn_cast_or_null<FieldDecl>(
        findMember(S, Object->getPointeeType(), spelling(Where)));
    if (!Field)
      return;
    Object = Field->getType();
  }
  Object = Object.getNonReferenceType();
  const NamedDecl *Member =
      findMember(S, Access == "." ? Object : Object->getPointeeType(),
                 spelling(after(after(Where))));
  if (Member && !Member->isCXXInstanceMember())
    edit(Where, Access == "." ? "__offload::object<decltype(@)>()"
                              : "(&__offload::object<decltype(*@)>())");
}

/// The notes on why an array's length is no constant belong to a warning, which
/// may be off.
void Rules::explainLength() {
  const ASTContext &Context = Compiler.getASTContext();
  const Expr *Length = nullptr;
  for (const Type *Each : Context.getTypes())
    if (const auto *Array = dyn_cast<VariableArrayType>(Each))
      if (const Expr *Its = Array->getSizeExpr();
          Its && Sources.isBeforeInTranslationUnit(Where, Its->getBeginLoc()) &&
          (!Length || !Sources.isBeforeInTranslationUnit(Length->getBeginLoc(),
                                                         Its->getBeginLoc())))
        Length = Its;
  SmallVector<PartialDiagnosticAt> Notes;
  Expr::EvalResult Result;
  Result.Diag = &Notes;
  if (Length && !Length->isValueDependent())
    Length->EvaluateAsConstantExpr(Result, Context);
  for (const auto &[At, Note] : Notes)
    llvm::append_range(Edits, Rules({Said.getDiags(), At, Note.getDiagID(),
                                     *Note.getStorage(), ""},
                                    Compiler)
                                  .Edits);
}

} // namespace offload
