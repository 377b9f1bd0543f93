// Code that is clean with nvcc stays clean, also with -Werror. So Clang gives
// only the warnings that nvcc's front end or GCC would give for that code.

#include "driver/frontend/internals/PrivateAccess.h"
#include "driver/frontend/nvcc/Preprocessing.h"
#include "driver/frontend/nvcc/Spaces.h"
#include "driver/toolchain/NvccWarnings.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace offload {

/// GCC's preprocessor reads all code.
static constexpr llvm::StringLiteral ForAllCode =
    "#pragma-messages #warnings macro-redefined undef";
/// GCC gives these by default, or for the same option as Clang. It sees the
/// code as nvcc prints it, with parentheses and braces added.
static constexpr llvm::StringLiteral ForHostCode =
    "cast-qual float-conversion float-equal inaccessible-base invalid-offsetof "
    "multichar non-virtual-dtor sign-compare sizeof-array-argument "
    "suggest-override switch-enum unused-but-set-parameter unused-parameter";
/// GCC gives these with -Wall.
static constexpr llvm::StringLiteral ForWall =
    "comment delete-abstract-non-virtual-dtor "
    "delete-non-abstract-non-virtual-dtor format sizeof-pointer-div switch "
    "uninitialized unsequenced unused-value";
/// Clang makes errors of these, and nvcc compiles the code.
static constexpr llvm::StringLiteral Accepted =
    "address-of-temporary c++11-narrowing c++11-narrowing-const-reference "
    "elaborated-enum-class "
    "extraneous-template-head gnu-array-member-paren-init increment-bool "
    "init-priority-reserved invalid-constexpr invalid-gnu-asm-cast "
    "invalid-specialization missing-template-arg-list-after-template-kw "
    "parentheses register reserved-user-defined-literal";

namespace {
enum class Shown : uint8_t {
  Always,
  InHostCode,
  OutsideTemplates,
  AsUnusedVariable,
  Never
};
} // namespace

bool isAboutSource(unsigned ID) {
  return ID < diag::DIAG_START_DRIVER ||
         (ID >= diag::DIAG_START_LEX && ID < diag::DIAG_UPPER_LIMIT);
}

static Shown classify(unsigned ID, const DiagnosticsEngine &Engine) {
  DiagnosticIDs &IDs = *Engine.getDiagnosticIDs();
  if (!isAboutSource(ID) || !IDs.isWarningOrExtension(ID))
    return Shown::Always;
  StringRef Group = IDs.getWarningOptionForDiag(ID);
  auto IsIn = [&](StringRef Groups) {
    return llvm::is_contained(llvm::split(Groups, ' '), Group);
  };
  if (IDs.isDefaultMappingAsError(ID))
    return IsIn(Accepted) ? Shown::Never : Shown::Always;
  auto IsGiven = [&](StringRef Option) {
    return llvm::any_of(Engine.getDiagnosticOptions().Warnings,
                        [&](StringRef Name) {
                          Name.consume_front("error=");
                          return Name == Option;
                        });
  };
  if (IsIn("unused-variable unused-but-set-variable"))
    return Shown::AsUnusedVariable;
  // nvcc's own -Wreorder becomes this option.
  if (IsIn(ForAllCode) || (Group == "reorder-ctor" && IsGiven(Group)))
    return Shown::Always;
  if (llvm::any_of(nvccWarnings(),
                   [&](const auto &Each) { return Each.Group == Group; }))
    return Shown::OutsideTemplates;
  return IsIn(ForHostCode) ||
                 (IsIn(ForWall) && (IsGiven("all") || IsGiven(Group)))
             ? Shown::InHostCode
             : Shown::Never;
}

/// Whether nvcc may spare the unused variable at \p Where. It does if the
/// initializer has a call or another effect. It also counts += as a use, and a
/// variable that is named again after its initializer may have had one.
static bool mayBeSpared(const DeclContext &Scope, SourceLocation Where) {
  return llvm::any_of(Scope.noload_decls(), [&](const Decl *Each) {
    const auto *Variable = dyn_cast<VarDecl>(Each);
    return Variable && Variable->getLocation() == Where &&
           Variable->hasInit() &&
           (Variable->isReferenced() ||
            Variable->getInit()->HasSideEffects(Each->getASTContext()));
  });
}

static bool isHidden(Shown When, const CompilerInstance &Compiler,
                     SourceLocation Where) {
  if (When == Shown::Always || When == Shown::Never)
    return When == Shown::Never;
  if (When == Shown::InHostCode)
    return !isInHostCode(Compiler, Where);
  // A pragma asks without a place, and may be read before the end of a
  // template.
  if (Where.isInvalid() || !Compiler.hasSema() ||
      !Compiler.getSema().CurContext)
    return false;
  // nvcc does not warn of a template's code until it is instantiated.
  const DeclContext &Scope = *Compiler.getSema().CurContext;
  // GCC is silent in a system header, whoever instantiates its template.
  return Scope.isDependentContext() ||
         Compiler.getSourceManager().isInSystemHeader(Where) ||
         (When == Shown::AsUnusedVariable && mayBeSpared(Scope, Where));
}

void warnAsNvccDoes(CompilerInstance &Compiler) {
  suppressDiagnostics(
      Compiler.getDiagnostics(),
      [&Compiler, Known = llvm::DenseMap<unsigned, Shown>()](
          unsigned ID, SourceLocation Where, const SourceManager &) mutable {
        if (recoversAsNvccDoes(ID, Where, Compiler))
          return true;
        auto [Entry, IsNew] = Known.try_emplace(ID);
        if (IsNew)
          Entry->second = classify(ID, Compiler.getDiagnostics());
        return isHidden(Entry->second, Compiler, Where);
      });
}

} // namespace offload
