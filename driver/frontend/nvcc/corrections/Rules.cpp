#include "driver/frontend/nvcc/corrections/Rules.h"
#include "driver/frontend/nvcc/Spaces.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Lookup.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace offload {
namespace {

class Rules {
public:
  Rules(const Diagnostic &Said, const CompilerInstance &Compiler)
      : Said(Said), Where(Said.getLocation()), Compiler(Compiler),
        Sources(Compiler.getSourceManager()) {}

  TokenEdits apply() {
    correctName();
    correctExtension();
    correctConstant();
    if (!isInHostCode(Compiler, Where))
      correctDeviceCode();
    return std::move(Edits);
  }

private:
  void correctName();
  void correctExtension();
  void correctConstant();
  void correctDeviceCode();
  void explainLength();
  void initializeArray();
  std::string findScope() const;
  bool repeatsParameters(SourceRange Brackets) const;

  void edit(SourceLocation Token, const Twine &Text) {
    if (Token.isValid())
      Edits.push_back({identifyToken(Token, Sources), Text.str()});
  }
  void pass(SourceRange Operand, StringRef Function) {
    edit(Operand.getBegin(), "__offload::" + Function + "(@");
    edit(Operand.getEnd(), "@)");
  }
  /// Invalid if there is no such range.
  SourceRange range(unsigned Index) const {
    return Index < Said.getNumRanges() ? Said.getRange(Index).getAsRange()
                                       : SourceRange();
  }
  /// The first of that kind, or null.
  void *argument(DiagnosticsEngine::ArgumentKind Kind) const {
    for (unsigned Index = 0; Index < Said.getNumArgs(); ++Index)
      if (Said.getArgKind(Index) == Kind)
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        return reinterpret_cast<void *>(Said.getRawArg(Index));
    return nullptr;
  }
  std::string spelling(SourceLocation Token) const {
    SmallString<32> Buffer;
    return Lexer::getSpelling(Sources.getSpellingLoc(Token), Buffer, Sources,
                              Compiler.getLangOpts())
        .str();
  }
  bool comesBefore(SourceLocation First, tok::TokenKind Kind) const {
    std::optional<Token> Next = Lexer::findNextToken(
        Sources.getSpellingLoc(First), Sources, Compiler.getLangOpts());
    return Next && Next->is(Kind);
  }
  /// The first token from \p Start on, within its statement, that \p IsWanted.
  SourceLocation scan(SourceLocation Start, decltype(Lexer::findNextToken) Step,
                      llvm::function_ref<bool(StringRef)> IsWanted) const {
    SourceLocation First = Sources.getSpellingLoc(Start), At = First;
    while (!IsWanted(spelling(At))) {
      std::optional<Token> Next =
          Step(At, Sources, Compiler.getLangOpts(), false);
      if (!Next || Next->isOneOf(tok::semi, tok::l_brace, tok::eof))
        return {};
      At = Next->getLocation();
    }
    return Start.getLocWithOffset(
        int(Sources.getFileOffset(At) - Sources.getFileOffset(First)));
  }

  const Diagnostic &Said;
  SourceLocation Where;
  const CompilerInstance &Compiler;
  const SourceManager &Sources;
  TokenEdits Edits;
};

} // namespace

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
  return Brackets.getEnd() ==
         scan(Brackets.getBegin(), Lexer::findNextToken, [](StringRef Word) {
           return Word != "<" && Word != "," && !isValidAsciiIdentifier(Word);
         });
}

/// Names in templates, which nvcc looks up later or more widely than Clang.
void Rules::correctName() {
  switch (Said.getID()) {
  case diag::err_typename_missing:
    return edit(Where, "typename @");
  case diag::err_template_kw_missing: {
    // It may point at the name's qualifier.
    const auto *Name = static_cast<IdentifierInfo *>(
        argument(DiagnosticsEngine::ak_identifierinfo));
    return edit(
        scan(Where, Lexer::findNextToken,
             [&](StringRef Word) { return !Name || Word == Name->getName(); }),
        "template @");
  }
  // x.f<N>(y) has been read as two comparisons.
  case diag::err_bound_member_function:
  case diag::err_ovl_unresolvable:
    if (SourceLocation End = range(0).getEnd();
        End.isValid() && comesBefore(End, tok::less))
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
    return edit(scan(Where, Lexer::findPreviousToken,
                     [](StringRef Word) {
                       return Word == "class" || Word == "struct";
                     }),
                "typename");
  default:
    return;
  }
}

/// GCC's extensions.
void Rules::correctExtension() {
  switch (Said.getID()) {
  case diag::err_typecheck_pointer_arith_void_type:
  case diag::err_typecheck_pointer_arith_function_type:
    return pass(range(0), "bytewise");
  case diag::err_sizeof_alignof_incomplete_or_sizeless_type:
    if (QualType::getFromOpaquePtr(argument(DiagnosticsEngine::ak_qualtype))
            ->isVoidType() &&
        spelling(Where) == "sizeof") {
      edit(range(0).getBegin(), "@ typename __offload::Sized<");
      edit(range(0).getEnd(), ">::Type @");
    }
    return;
  case diag::err_variable_object_no_init:
    return initializeArray();
  case diag::warn_cannot_pass_non_pod_arg_to_vararg:
  case diag::warn_non_pod_vararg_with_format_string:
    return edit(Where, "__offload::Variadic() = @");
  // In C++03, these were null pointers.
  case diag::err_typecheck_comparison_of_pointer_integer:
    for (SourceRange Side : {range(0), range(1)})
      if (Side.isValid() && Side.getBegin() == Side.getEnd() &&
          llvm::is_contained({"false", "'\\0'"}, spelling(Side.getBegin())))
        edit(Side.getBegin(), "0");
    return;
  default:
    return;
  }
}

/// Makes "T a[n] = {1}" into "T a[n], *unused = Elements(a) = {1}".
void Rules::initializeArray() {
  const VarDecl *Array = nullptr;
  for (const Decl *Each : Compiler.getSema().CurContext->noload_decls())
    if (const auto *Variable = dyn_cast<VarDecl>(Each);
        Variable && Variable->getType()->isVariableArrayType())
      Array = Variable;
  if (!Array || !Array->getType().isTrivialType(Array->getASTContext()))
    return;
  SourceLocation End = Array->getTypeSourceInfo()->getTypeLoc().getEndLoc();
  if (!Sources.isPointWithin(Where, Array->getLocation(), End))
    return;
  edit(Array->getLocation(), "@");
  edit(End, llvm::formatv(
                "@, *__offload_{0} __attribute__((unused)) = "
                "__offload::Elements<__remove_all_extents(decltype({0})), "
                "__array_rank(decltype({0}))>({0}, sizeof {0}){1}",
                Array->getName(), comesBefore(End, tok::l_brace) ? "=" : ""));
}

/// What is a constant to nvcc.
void Rules::correctConstant() {
  const auto *Variable = dyn_cast_or_null<VarDecl>(
      static_cast<NamedDecl *>(argument(DiagnosticsEngine::ak_nameddecl)));
  switch (Said.getID()) {
  case diag::err_cuda_vla:
    return explainLength();
  case diag::err_lambda_impcap:
  case diag::note_constexpr_ltor_non_constexpr:
    if (Variable && Variable->getType()->isRealFloatingType() &&
        Variable->getType().isConstQualified() && !Variable->isConstexpr() &&
        Variable->hasInit() && !Variable->isStaticDataMember() &&
        !isa<ParmVarDecl>(Variable))
      return edit(Variable->getTypeSpecStartLoc(), "constexpr @");
    if (Said.getID() == diag::err_lambda_impcap)
      return;
    [[fallthrough]];
  // nvcc does not evaluate the object of a static member.
  case diag::note_constexpr_this:
  case diag::note_constexpr_function_param_value_unknown:
  case diag::note_constexpr_var_init_non_constant:
    if (comesBefore(Where, tok::period))
      edit(Where, "__offload::object<decltype(@)>()");
    else if (comesBefore(Where, tok::arrow))
      edit(Where, "(&__offload::object<decltype(*@)>())");
    return;
  case diag::note_constexpr_invalid_function:
    if (spelling(Where) == "strlen")
      edit(Where, "__builtin_strlen");
    return;
  default:
    return;
  }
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
    llvm::append_range(Edits, editsFor({Said.getDiags(), At, Note.getDiagID(),
                                        *Note.getStorage(), ""},
                                       Compiler));
}

/// What is likely to be a mistake, and what GCC refuses in host code.
void Rules::correctDeviceCode() {
  switch (Said.getID()) {
  case diag::err_codegen_unsupported:
    if (Said.getArgStdStr(0) == "non-scalar arg to printf")
      edit(Where, llvm::StringSwitch<StringRef>(spelling(Where))
                      .Case("std", "__offload")
                      .Case("::", "__offload @")
                      .Default("__offload::@"));
    return;
  case diag::warn_return_missing_expr:
    return edit(Where, "@ {}");
  case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
    pass(range(0), "number");
    return pass(range(1), "number");
  case diag::err_bad_reinterpret_cast_small_int:
    if (spelling(Where) == "reinterpret_cast")
      edit(Where, "static_cast");
    return pass(range(1), "Truncated");
  default:
    return;
  }
}

TokenEdits editsFor(const Diagnostic &Said, const CompilerInstance &Compiler) {
  return Rules(Said, Compiler).apply();
}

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
