// Calls from one side's code to a function that only the other side has. nvcc
// refuses them, unless the caller is for both sides: a template may never take
// that path on this side. Such a call compiles, and traps.

#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/nvcc/Spaces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

/// Invalid if \p Code does not name \p Callee, as with a destructor.
static SourceLocation findUse(const Stmt *Code, const FunctionDecl &Callee) {
  if (!Code)
    return {};
  const Decl *Named = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(Code))
    Named = Call->getCalleeDecl();
  else if (const auto *Construction = dyn_cast<CXXConstructExpr>(Code))
    Named = Construction->getConstructor();
  if (declaresSameEntity(Named, &Callee))
    return cast<Expr>(Code)->getExprLoc();
  for (const Stmt *Each : Code->children())
    if (SourceLocation Found = findUse(Each, Callee); Found.isValid())
      return Found;
  return {};
}

/// Whether one of \p Pragmas stands right before a declaration of \p Caller.
static bool follows(const FunctionDecl &Caller,
                    ArrayRef<SourceLocation> Pragmas) {
  const SourceManager &Sources = Caller.getASTContext().getSourceManager();
  const FunctionDecl *Pattern = Caller.getTemplateInstantiationPattern();
  for (const FunctionDecl *Each : (Pattern ? *Pattern : Caller).redecls()) {
    auto [File, End] = Sources.getDecomposedExpansionLoc(Each->getLocation());
    for (SourceLocation Pragma : Pragmas) {
      auto [Its, Start] = Sources.getDecomposedExpansionLoc(Pragma);
      if (Its == File && Start <= End &&
          Sources.getBufferData(File).slice(Start, End).find_first_of(";}") ==
              StringRef::npos)
        return true;
    }
  }
  return false;
}

static void report(const FunctionDecl &Caller, const FunctionDecl &Callee,
                   bool IsRelaxed, ArrayRef<SourceLocation> Unchecked) {
  ASTContext &Context = Caller.getASTContext();
  DiagnosticsEngine &Engine = Context.getDiagnostics();
  Spaces Its = spacesOf(Caller, IsRelaxed);
  Spaces Written = writtenSpaces(Caller);
  bool IsKernel = Caller.hasAttr<CUDAGlobalAttr>();
  bool IsError = IsKernel || Its.isOneSided();
  // nvcc gives an unmarked function the side of its callers.
  if (!IsError &&
      ((!Written.Host && !Written.Device && !Caller.isOutOfLine()) ||
       Context.getSourceManager().isInSystemHeader(Caller.getLocation()) ||
       follows(Caller, Unchecked)))
    return;
  // The options and pragmas for this warning of Clang's hold for ours.
  DiagnosticsEngine::Level Level =
      IsError ? DiagnosticsEngine::Error
              : Engine.getDiagnosticLevel(
                    diag::warn_maybe_capture_bad_target_this_ptr,
                    Caller.getLocation());
  if (Level == DiagnosticsEngine::Ignored)
    return;
  SourceLocation Use = findUse(Caller.getBody(), Callee);
  Engine.Report(Use.isValid() ? Use : Caller.getLocation(),
                Engine.getCustomDiagID(
                    Level, "%select{__device__|__host__}0 function %1 is "
                           "called from %select{host|device}0 code in "
                           "%2%select{, which will trap if it gets there|}3"))
      << int(Context.getLangOpts().CUDAIsDevice) << &Callee << &Caller
      << IsError;
}

/// Clang calls these for printf and for builtins such as __builtin_strlen. The
/// host's functions of the same names are not meant.
static bool isSupplied(StringRef Name) {
  return llvm::is_contained({"vprintf", "abort", "bcmp", "memchr", "memcmp",
                             "strchr", "strcmp", "strlen", "strncmp"},
                            Name);
}

void checkCrossCalls(CodeGenerator &Generator, llvm::Module &M, bool IsRelaxed,
                     ArrayRef<SourceLocation> Unchecked) {
  auto SourceOf = [&](const llvm::Function &F) {
    return dyn_cast_or_null<FunctionDecl>(
        Generator.GetDeclForMangledName(F.getName()));
  };
  bool OnDevice = M.getTargetTriple().isGPU(), Any = false;
  for (llvm::Function &F : M)
    if (const FunctionDecl *Source = F.isDeclaration() ? SourceOf(F) : nullptr;
        Source && !spacesOf(*Source, IsRelaxed).has(OnDevice) &&
        !(OnDevice && isSupplied(F.getName()))) {
      F.addFnAttr(OtherSideAttribute);
      Any = true;
    }
  if (!Any)
    return;
  for (llvm::Function &F : M) {
    llvm::SmallSetVector<const llvm::Function *, 4> Callees;
    for (const llvm::Instruction &Each : llvm::instructions(F))
      if (const auto *Call = dyn_cast<llvm::CallBase>(&Each))
        if (const llvm::Function *Callee = Call->getCalledFunction();
            Callee && Callee->hasFnAttribute(OtherSideAttribute))
          Callees.insert(Callee);
    for (const llvm::Function *Callee : Callees)
      if (const FunctionDecl *Caller = SourceOf(F))
        report(*Caller, *SourceOf(*Callee), IsRelaxed, Unchecked);
  }
}

} // namespace offload
