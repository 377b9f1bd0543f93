#include "driver/frontend/nvcc/Spaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace offload {

/// An attribute that the source does not spell has no place in it.
template <class Attribute> static bool isWritten(const FunctionDecl &Function) {
  return llvm::any_of(
      Function.specific_attrs<Attribute>(), [](const Attr *Each) {
        return Each->getLocation().isValid() && !Each->isInherited();
      });
}

Spaces writtenSpaces(const FunctionDecl &Function) {
  return {isWritten<CUDAHostAttr>(Function),
          isWritten<CUDADeviceAttr>(Function)};
}

static void addDeclarations(Spaces &All, const FunctionDecl &Function,
                            bool WithFirst = true) {
  for (const FunctionDecl *Each : Function.redecls()) {
    if (!WithFirst && Each->isFirstDecl())
      continue;
    Spaces Own = writtenSpaces(*Each);
    All.Host |= Own.Host;
    All.Device |= Own.Device;
  }
}

/// Such as std::frexp(float, int *), where the toolkit has ::frexp.
static bool overloadsToolkit(const FunctionDecl &Function) {
  return Function.isInStdNamespace() && Function.getIdentifier() &&
         llvm::any_of(Function.getASTContext().getTranslationUnitDecl()->lookup(
                          Function.getDeclName()),
                      [](const NamedDecl *Each) {
                        const auto *Plain = dyn_cast<FunctionDecl>(Each);
                        Spaces Its;
                        if (Plain && Plain->isExternC())
                          addDeclarations(Its, *Plain);
                        return Its.Device;
                      });
}

Spaces spacesOf(const FunctionDecl &Function, bool IsRelaxed) {
  constexpr Spaces Both{true, true};
  if (Function.hasAttr<CUDAGlobalAttr>() ||
      (IsRelaxed && Function.isConstexpr()) ||
      !Function.getFirstDecl()->isUserProvided() ||
      Function.getMostRecentDecl()->isImplicit() ||
      Function.isReplaceableGlobalAllocationFunction() ||
      Function.isReservedGlobalPlacementOperator())
    return Both;
  Spaces Found;
  // The first declaration of a specialization is a copy of the template's.
  if (Function.getTemplateSpecializationKind() == TSK_ExplicitSpecialization)
    addDeclarations(Found, Function, /*WithFirst=*/false);
  if (Found.Host || Found.Device)
    return Found;
  addDeclarations(Found, Function);
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  if (Pattern)
    addDeclarations(Found, *Pattern);
  if (!Found.Host && !Found.Device)
    return Function.isConstexpr() || isLambdaCallOperator(&Function) ||
                   overloadsToolkit(Function)
               ? Both
               : Spaces{.Host = true};
  // A later declaration adds to the first, and without a mark that is the
  // host's.
  const FunctionDecl &First = *(Pattern ? *Pattern : Function).getFirstDecl();
  Found.Host |= !writtenSpaces(First).Device && !First.isImplicit() &&
                !First.getFriendObjectKind() &&
                !Function.isFunctionTemplateSpecialization();
  return Found;
}

bool replacesHostLibrary(const FunctionDecl &Function) {
  if (!Function.isExternC() &&
      !Function.isReplaceableGlobalAllocationFunction())
    return false;
  const FunctionDecl *Definition = Function.getDefinition();
  const FunctionDecl &First = *Function.getFirstDecl();
  return Definition && !writtenSpaces(*Definition).Device &&
         (First.isImplicit() ||
          Function.getASTContext().getSourceManager().isInSystemHeader(
              First.getLocation())) &&
         spacesOf(Function, /*IsRelaxed=*/false).Host;
}

bool isInHostCode(const CompilerInstance &Compiler, SourceLocation Where) {
  if (Compiler.getLangOpts().CUDAIsDevice || !Compiler.hasSema())
    return !Compiler.getLangOpts().CUDAIsDevice;
  const Sema &S = Compiler.getSema();
  const DeclContext *Scope = S.CurContext;
  // Some warnings for a lambda come just after its end.
  if (const auto &Ended = S.DeclsToCheckForDeferredDiags;
      !Ended.empty() && Where.isValid() && isa<CXXMethodDecl>(Ended.back()) &&
      isLambdaCallOperator(cast<CXXMethodDecl>(Ended.back())) &&
      S.SourceMgr.isPointWithin(Where, Ended.back()->getBeginLoc(),
                                Ended.back()->getEndLoc()))
    Scope = cast<DeclContext>(Ended.back());
  for (; Scope; Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope);
        Function && (Function->hasAttr<CUDAGlobalAttr>() ||
                     !spacesOf(*Function, /*IsRelaxed=*/false).Host))
      return false;
  return true;
}

} // namespace offload
