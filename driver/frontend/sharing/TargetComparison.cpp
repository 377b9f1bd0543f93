#include "driver/frontend/sharing/TargetComparison.h"
#include "driver/frontend/ModuleBytes.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

static auto traitsOf(const TargetInfo &Target) {
  const llvm::StringMap<bool> &Features = Target.getTargetOpts().FeatureMap;
  return std::tuple(
      Target.hasFullBFloat16Type(), Target.hasBFloat16Type(),
      Target.hasFastHalfType(), Target.getMaxAtomicInlineWidth(),
      Target.getGridValue().GV_Warp_Size, Features.lookup("wavefrontsize32"),
      Features.lookup("clusters"), Features.lookup("gfx950-insts"),
      StringRef(Target.getDataLayoutString()));
}

bool haveSameTraits(const CompilerInstance &A, const CompilerInstance &B) {
  return traitsOf(A.getTarget()) == traitsOf(B.getTarget());
}

bool haveSameBuiltin(const CompilerInstance &A, const CompilerInstance &B,
                     unsigned ID) {
  const Builtin::Context &Builtins = A.getPreprocessor().getBuiltinInfo();
  if (Builtins.isAuxBuiltinID(ID))
    return true;
  auto Has = [&](const CompilerInstance &Each) {
    return Builtin::evaluateRequiredTargetFeatures(
        Builtins.getRequiredFeatures(ID),
        Each.getTarget().getTargetOpts().FeatureMap);
  };
  return Has(A) == Has(B) &&
         !llvm::is_contained(
             {"__builtin_amdgcn_processor_is", "__builtin_amdgcn_is_invocable"},
             Builtins.getName(ID));
}

std::optional<TrialCode> compileTrial(ArrayRef<std::string> Args) {
  IgnoringDiagConsumer Silence;
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, llvm::vfs::getRealFileSystem(), &Silence);
  if (!Compiler)
    return std::nullopt;
  // It reads no header, and writes no file.
  Compiler->getDiagnostics().setIgnoreAllWarnings(true);
  Compiler->getLangOpts().CUID.clear();
  Compiler->getPreprocessorOpts().Includes.clear();
  Compiler->getPreprocessorOpts().MacroIncludes.clear();
  Compiler->getHeaderSearchOpts().Verbose = false;
  Compiler->getDependencyOutputOpts() = {};
  CodeGenOptions &Code = Compiler->getCodeGenOpts();
  Code.LinkBitcodeFiles.clear();
  Code.PassBuilderCallbacks.clear();
  Code.DisableLLVMPasses = true;
  Code.setDebugInfo(llvm::codegenoptions::NoDebugInfo);
  FrontendInputFile &Input = Compiler->getFrontendOpts().Inputs.front();
  Input = {
      llvm::MemoryBufferRef(
          "extern \"C\" __attribute__((device)) void __trial() {}\n", "trial"),
      Input.getKind()};

  EmitLLVMOnlyAction Action;
  Compiler->ExecuteAction(Action);
  std::unique_ptr<llvm::Module> M = Action.takeModule();
  llvm::Function *Trial = M ? M->getFunction("__trial") : nullptr;
  if (!Trial)
    return std::nullopt;
  TrialCode Result;
  for (StringRef Name : TargetAttributes) {
    Result.Attributes.emplace_back(
        Trial->getFnAttribute(Name).getValueAsString());
    Trial->removeFnAttr(Name);
  }
  Result.Rest = saveModule(*M);
  return Result;
}

} // namespace offload
