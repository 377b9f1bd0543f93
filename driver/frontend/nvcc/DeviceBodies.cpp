// What nvcc does with the bodies of device functions, and Clang does not.
//
// - Its host pass does not look into them, so they may use what only device
//   passes declare.
// - It runs no constructor for a __shared__ variable in one.
// - It returns from one that lacks its return statement.

#include "driver/frontend/Frontend.h"
#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/nvcc/Spaces.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/ParsedAttr.h"
#include "clang/Sema/Sema.h"
#include "llvm/IR/Function.h"

using namespace clang;

namespace offload {

/// Marks a local variable until its function is complete, so that Clang does
/// not check its constructor.
static constexpr llvm::StringLiteral SharedLater = "offload-shared";

namespace {

/// nvcc.h defines __shared__ as this. Clang's own refuses an extern variable
/// that is not an array.
struct SharedAttribute : ParsedAttrInfo {
  SharedAttribute() {
    static constexpr Spelling Names[] = {
        {ParsedAttr::AS_GNU, "offload_shared"}};
    Spellings = Names;
  }

  AttrHandling handleDeclAttribute(Sema &S, Decl *Declared,
                                   const ParsedAttr &Given) const override {
    auto *Variable = dyn_cast<VarDecl>(Declared);
    if (!Variable || isa<ParmVarDecl>(Variable))
      return AttributeApplied;
    if (!Variable->isLocalVarDecl() || Variable->hasExternalStorage()) {
      Variable->addAttr(CUDASharedAttr::Create(S.Context, Given.getRange()));
      return AttributeApplied;
    }
    Variable->setStorageClass(SC_Static);
    Variable->dropAttr<CUDADeviceAttr>();
    Variable->addAttr(AnnotateAttr::CreateImplicit(
        S.Context, SharedLater, nullptr, 0, Given.getRange()));
    return AttributeApplied;
  }
};

class DeviceBodies : public SourceRepair {
public:
  explicit DeviceBodies(CompilerInstance &Compiler)
      : Compiler(Compiler), OnDevice(Compiler.getLangOpts().CUDAIsDevice) {
    Compiler.getFrontendOpts().SkipFunctionBodies = !OnDevice;
  }

private:
  bool shouldSkipFunctionBody(Decl *Declared) override;
  bool HandleTopLevelDecl(DeclGroupRef) override;
  void beforeModule(CodeGenerator &Generator) override;
  void complete(FunctionDecl &Function) const;

  CompilerInstance &Compiler;
  bool OnDevice;
  /// Their bodies have been skipped, and they need one for their stubs.
  std::vector<FunctionDecl *> Kernels;
  /// The device functions that other sources can name.
  std::vector<const FunctionDecl *> Exported;
  /// How many of Sema's definitions have been completed.
  size_t Seen = 0;
};

} // namespace

static const ParsedAttrInfoRegistry::Add<SharedAttribute>
    SharedSpelling("offload-shared", "");

/// Clang does not ask about a constexpr function, or one whose type is deduced.
bool DeviceBodies::shouldSkipFunctionBody(Decl *Declared) {
  FunctionDecl *Function = Declared->getAsFunction();
  // A device variable may only have those that are empty.
  if (!Function || isa<CXXConstructorDecl, CXXDestructorDecl>(Function))
    return false;
  if (Function->hasAttr<CUDAGlobalAttr>())
    Kernels.push_back(Function);
  else if (spacesOf(*Function, /*IsRelaxed=*/false).Host)
    return false;
  else if (!Function->isTemplated() && !Function->isInlined() &&
           Function->isExternallyVisible())
    Exported.push_back(Function);
  return true;
}

/// Host code that nvcc has compiled may take their addresses.
void DeviceBodies::beforeModule(CodeGenerator &Generator) {
  for (const FunctionDecl *Each : Exported)
    if (auto *Stub = dyn_cast<llvm::Function>(
            Generator.GetAddrOfGlobal(Each, /*isForDefinition=*/false));
        Stub && !Each->isInlined()) {
      Stub->addFnAttr(ExportedAttribute);
      // Clang leaves -fvisibility out of a mere declaration.
      if (Each->getVisibility() == HiddenVisibility)
        Stub->setVisibility(llvm::GlobalValue::HiddenVisibility);
    }
}

void DeviceBodies::complete(FunctionDecl &Function) const {
  ASTContext &Context = Function.getASTContext();
  for (Decl *Local : Function.decls()) {
    const auto *Mark = Local->getAttr<AnnotateAttr>();
    if (!Mark || Mark->getAnnotation() != SharedLater)
      continue;
    Local->addAttr(CUDASharedAttr::Create(Context, Mark->getRange()));
    Local->dropAttrs<AnnotateAttr, CUDADeviceAttr>();
    if (const Expr *Value = cast<VarDecl>(Local)->getInit();
        Value && !isa<CXXConstructExpr>(Value->IgnoreImplicit()))
      Context.getDiagnostics().Report(Local->getLocation(),
                                      diag::err_shared_var_init);
  }
  if (!Function.isTemplated()) {
    forgetAlignmentOfCopies(Function);
    if (OnDevice)
      restrictParameters(Function);
  }
  // -fno-strict-return does this, unless the result has a destructor.
  if (const auto *Body = dyn_cast_or_null<CompoundStmt>(Function.getBody());
      Body && OnDevice && Function.getReturnType().isDestructedType() &&
      !isa_and_nonnull<ReturnStmt>(Body->body_back()))
    Function.setHasImplicitReturnZero(true);
}

bool DeviceBodies::HandleTopLevelDecl(DeclGroupRef) {
  const auto &Definitions = Compiler.getSema().DeclsToCheckForDeferredDiags;
  for (; Seen < Definitions.size(); ++Seen)
    if (auto *Function = dyn_cast<FunctionDecl>(Definitions[Seen]))
      complete(*Function);
  for (FunctionDecl *Kernel : std::exchange(Kernels, {})) {
    Kernel->setHasSkippedBody(false);
    Kernel->setBody(CompoundStmt::Create(Kernel->getASTContext(), {}, {},
                                         Kernel->getEndLoc(),
                                         Kernel->getEndLoc()));
  }
  return true;
}

OwnedRepair deviceBodies(CompilerInstance &Compiler) {
  return std::make_unique<DeviceBodies>(Compiler);
}

} // namespace offload
