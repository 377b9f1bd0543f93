// The extensions of C++ that nvcc has, and Clang does not.

#include "driver/frontend/nvcc/corrections/Rules.h"
#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace offload {

void Rules::correctExtension() {
  switch (Said.getID()) {
  case diag::err_typecheck_pointer_arith_void_type:
  case diag::err_typecheck_pointer_arith_function_type:
    return pass(range(0), StringRef(spelling(Where)).ends_with("=")
                              ? "moved"
                              : "bytewise");
  case diag::err_sizeof_alignof_incomplete_or_sizeless_type:
    if (QualType::getFromOpaquePtr(argument(DiagnosticsEngine::ak_qualtype))
            ->isVoidType() &&
        llvm::is_contained({"sizeof", "alignof"}, spelling(Where))) {
      edit(range(0).getBegin(), "@ typename __offload::Sized<");
      edit(range(0).getEnd(), ">::Type @");
    }
    return;
  case diag::err_variable_object_no_init:
    return initializeArray();
  case diag::warn_cannot_pass_non_pod_arg_to_vararg:
  case diag::warn_non_pod_vararg_with_format_string:
    return edit(Where, "__offload::Variadic() = __offload::Copy() = @");
  // In C++03, these were null pointers.
  case diag::err_typecheck_comparison_of_pointer_integer:
    for (unsigned Side : {0, 1})
      if (range(Side).getBegin() == range(Side).getEnd() &&
          llvm::is_contained({"false", "'\\0'"},
                             spelling(range(Side).getBegin())))
        pass(range(1 - Side), "number");
    return;
  default:
    return;
  }
}

/// Those that GCC refuses, or that only device code needs.
void Rules::correctDeviceExtension() {
  switch (Said.getID()) {
  case diag::err_codegen_unsupported:
    if (Said.getArgStdStr(0) == "non-scalar arg to printf")
      edit(Where, llvm::StringSwitch<StringRef>(spelling(Where))
                      .Case("std", "__offload")
                      .Case("::", "__offload @")
                      .Default("__offload::@"));
    return;
  case diag::warn_return_missing_expr:
  case diag::err_block_return_missing_expr:
    return edit(Where, "@ {}");
  case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
    pass(range(0), "number");
    return pass(range(1), "number");
  case diag::err_bad_reinterpret_cast_small_int:
    if (spelling(Where) != "reinterpret_cast")
      return pass(range(1), "truncated");
    edit(Where, "static_cast");
    return pass(range(1), "Truncated");
  default:
    return;
  }
}

/// Makes "T a[n] = {1}" into "T a[n], *unused = elements(a) = (T[]){1}".
void Rules::initializeArray() {
  const VarDecl *Array = nullptr;
  for (const Decl *Each : Compiler.getSema().CurContext->noload_decls())
    if (const auto *Variable = dyn_cast<VarDecl>(Each);
        Variable && Variable->getType()->isVariableArrayType())
      Array = Variable;
  if (!Array || !Array->getType().isTrivialType(Array->getASTContext()))
    return;
  SourceLocation End = Array->getTypeSourceInfo()->getTypeLoc().getEndLoc();
  bool HasSign = spelling(after(End)) == "=";
  SourceLocation Value = HasSign ? after(after(End)) : after(End);
  bool IsList = spelling(Value) == "{";
  if (!Sources.isPointWithin(Where, Array->getLocation(), End) ||
      (!IsList && !StringRef(spelling(Value)).ends_with("\"")))
    return;

  // Rows of variable length can only be given their first element. No element
  // has its value until all are computed.
  std::string First = Array->getNameAsString();
  unsigned Depth = 0;
  for (QualType Row = Array->getType();
       Row->isArrayType() && Row->isVariablyModifiedType();
       Row = Row->castAsArrayTypeUnsafe()->getElementType(), ++Depth)
    First += "[0]";
  if (scan(Value, [&](StringRef Word) {
        return Word == Array->getName() || (Depth > 1 && Word == ",");
      }).isValid())
    return;

  edit(Array->getLocation(), "@");
  edit(End, llvm::formatv("@, *__offload_{0} __attribute__((unused)) = "
                          "__offload::elements(&{1}, sizeof {0}){2}",
                          Array->getName(), First, HasSign ? "" : "="));
  edit(after(End), "@");
  if (IsList && spelling(after(Value)) != "}")
    edit(Value, "(__remove_reference_t(decltype(" + First + "))[])@");
}

} // namespace offload
