// The attributes of NVIDIA's headers that Clang drops: each takes effect, or is
// an error.

#include "driver/frontend/repairs/DeviceRepairs.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/Attr.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

static void complain(DiagnosticsEngine &Engine, SourceLocation Where,
                     const Twine &Text) {
  Engine.Report(Where, Engine.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << Text.str();
}

/// Adds the numbers in \p List, which is written as (x, y, z).
static void flatten(Expr *List, SmallVectorImpl<Expr *> &Numbers) {
  auto *Pair = dyn_cast<BinaryOperator>(List->IgnoreParens());
  if (!Pair || !Pair->isCommaOp())
    return Numbers.push_back(List->IgnoreParens());
  flatten(Pair->getLHS(), Numbers);
  flatten(Pair->getRHS(), Numbers);
}

namespace {

struct CudaAttribute : ParsedAttrInfo {
  bool acceptsLangOpts(const LangOptions &Language) const override {
    return Language.CUDA && !Language.HIP;
  }
};

/// Their numbers may depend on a template's arguments. An annotation is the one
/// attribute with free arguments that Clang instantiates.
struct LaunchAttribute : CudaAttribute {
  LaunchAttribute() {
    static constexpr Spelling Names[] = {{ParsedAttr::AS_GNU, "maxnreg"},
                                         {ParsedAttr::AS_GNU, "block_size"}};
    Spellings = Names;
    NumArgs = OptArgs = 1;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *Function,
                                   const ParsedAttr &Given) const override {
    if (!S.getLangOpts().CUDAIsDevice)
      return AttributeApplied;
    for (unsigned Index = 0; Index < Given.getNumArgs(); ++Index) {
      SmallVector<Expr *> Numbers;
      if (Given.isArgExpr(Index))
        flatten(Given.getArgAsExpr(Index), Numbers);
      StringRef Name = Given.getAttrName()->isStr("maxnreg") ? "nvvm.maxnreg"
                       : Index ? "nvvm.cluster_dim"
                               : "nvvm.reqntid";
      if (Attr *Made = S.CreateAnnotationAttr(
              Given, (AnnotationPrefix + Name).str(), Numbers))
        Function->addAttr(Made);
    }
    return AttributeApplied;
  }
};

struct FunctionAttribute : CudaAttribute {
  FunctionAttribute() {
    static constexpr Spelling Names[] = {
        {ParsedAttr::AS_GNU, "nv_pure"},
        {ParsedAttr::AS_GNU, "nv_weak"},
        {ParsedAttr::AS_GNU, "nv_weak_odr"},
        {ParsedAttr::AS_GNU, "nv_linkonce_odr"},
        {ParsedAttr::AS_GNU, "nv_register_params"},
        {ParsedAttr::AS_GNU, "tile_global"},
        {ParsedAttr::AS_GNU, "tile"},
        // These two tune the code, and do not change what it does.
        {ParsedAttr::AS_GNU, "nv_inline_hint"},
        {ParsedAttr::AS_GNU, "local_maxnreg"}};
    Spellings = Names;
    OptArgs = 1;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *Declared,
                                   const ParsedAttr &Given) const override {
    StringRef Name = Given.getAttrName()->getName();
    const auto *Function = dyn_cast<FunctionDecl>(Declared);
    if (!S.getLangOpts().CUDAIsDevice || !Function)
      return AttributeApplied;
    if (Name.contains("tile"))
      complain(S.getDiagnostics(), Given.getLoc(),
               "tile functions are not supported");
    else if (Name.contains("register_params"))
      complain(
          S.getDiagnostics(), Given.getLoc(),
          "nvcc accepts this calling convention, and LLVM does not have it");
    else if (Name.contains("pure") && !Function->getReturnType()->isVoidType())
      Declared->addAttr(PureAttr::CreateImplicit(S.Context));
    else if ((Name.contains("weak") || Name.contains("linkonce")) &&
             !Function->isInlineSpecified() && !Function->isStatic())
      Declared->addAttr(WeakAttr::CreateImplicit(S.Context));
    return AttributeApplied;
  }
};

/// Clang knows __cluster_dims__, and hands it on only for AMD's GPUs.
class KernelAttributes : public SourceRepair {
  void afterModule(CodeGenerator &Generator, llvm::Module &M) override {
    for (llvm::Function &Kernel : M) {
      const Decl *Source =
          Kernel.hasKernelCallingConv()
              ? Generator.GetDeclForMangledName(Kernel.getName())
              : nullptr;
      const auto *Given =
          Source ? Source->getAttr<CUDAClusterDimsAttr>() : nullptr;
      if (!Given)
        continue;
      SmallVector<std::string> Sizes;
      for (const Expr *Each : {Given->getX(), Given->getY(), Given->getZ()})
        Sizes.push_back(llvm::utostr(
            Each ? Each->EvaluateKnownConstInt(Source->getASTContext())
                       .getZExtValue()
                 : 1));
      Kernel.addFnAttr("nvvm.cluster_dim", llvm::join(Sizes, ","));
    }
  }
};

} // namespace

static const ParsedAttrInfoRegistry::Add<LaunchAttribute>
    Launches("offload-launch", "");
static const ParsedAttrInfoRegistry::Add<FunctionAttribute>
    Functions("offload-function", "");

OwnedRepair kernelAttributes() { return std::make_unique<KernelAttributes>(); }

} // namespace offload
