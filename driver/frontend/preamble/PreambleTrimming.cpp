#include "driver/frontend/preamble/PreambleTrimming.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

using namespace clang;

namespace offload {

void forgetDiscardableRoots(Sema &Parsed) {
  Parsed.DeclsToCheckForDeferredDiags.remove_if([&](Decl *Each) {
    const auto *Function = dyn_cast<FunctionDecl>(Each);
    return Function && !Parsed.getLangOpts().OpenMP &&
           !Function->hasAttr<GNUInlineAttr>() &&
           isDiscardableGVALinkage(
               Parsed.Context.GetGVALinkageForFunction(Function));
  });
}

void recallRoot(Sema &Parsing, Decl *Declared) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Declared);
      Function && Function->isFromASTFile() &&
      Function->getTemplateSpecializationKind() ==
          TSK_ExplicitInstantiationDefinition)
    Parsing.DeclsToCheckForDeferredDiags.insert(Declared);
}

static bool isLibrarys(const Decl &Declared);

static bool isLibrarys(QualType Written) {
  const Type &Bare = *Written.getCanonicalType();
  if (QualType Pointee = Bare.getPointeeType();
      !Pointee.isNull() && !Bare.isMemberPointerType())
    return isLibrarys(Pointee);
  if (const TagDecl *Tag = Bare.getAsTagDecl())
    return isLibrarys(*Tag);
  return Bare.isBuiltinType();
}

static bool isLibrarys(ArrayRef<TemplateArgument> Args) {
  return llvm::all_of(Args, [](const TemplateArgument &Arg) {
    if (Arg.getKind() == TemplateArgument::Pack)
      return isLibrarys(Arg.pack_elements());
    if (Arg.getKind() == TemplateArgument::Integral)
      return isLibrarys(Arg.getIntegralType());
    return Arg.getKind() == TemplateArgument::Type &&
           isLibrarys(Arg.getAsType());
  });
}

static bool isLibrarys(const Decl &Declared) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&Declared);
      Class && !isLibrarys(Class->getTemplateArgs().asArray()))
    return false;
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declared);
      Function && Function->getTemplateSpecializationArgs() &&
      !isLibrarys(Function->getTemplateSpecializationArgs()->asArray()))
    return false;
  const DeclContext &Parent = *Declared.getDeclContext()->getRedeclContext();
  if (!Parent.isTranslationUnit())
    return isLibrarys(*cast<Decl>(&Parent));
  const auto *Space = dyn_cast<NamespaceDecl>(&Declared);
  return Space &&
         (Space->getName() == "std" || Space->getName() == "__gnu_cxx");
}

Instantiations takeLibraryInstantiations(Sema &Parsed) {
  Instantiations Taken;
  llvm::erase_if(Parsed.PendingInstantiations, [&](const auto &Each) {
    const auto *Function = dyn_cast<FunctionDecl>(Each.first);
    bool Takes =
        Parsed.getLangOpts().CUDAIsDevice && Function &&
        Parsed.CUDA().IdentifyTarget(Function) == CUDAFunctionTarget::Host &&
        Parsed.SourceMgr.isInSystemHeader(Function->getLocation()) &&
        isLibrarys(*Function);
    if (Takes)
      Taken.push_back(Each);
    return Takes;
  });
  return Taken;
}

void performOnly(Sema &Parsed, const Instantiations &Taken) {
  Parsed.PendingInstantiations.assign(Taken.begin(), Taken.end());
  // Clang has let go of this at the end of the file.
  Parsed.TUScope = Parsed.getCurScope();
  Parsed.PerformPendingInstantiations(/*LocalOnly=*/false, /*AtEndOfTU=*/false);
}

} // namespace offload
