#include "driver/frontend/BackendWarnings.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

std::optional<BackendWarning> BackendWarning::of(const DiagnosticInfo &Info) {
  const auto *Failure = dyn_cast<DiagnosticInfoOptimizationFailure>(&Info);
  if (!Failure || !Failure->isEnabled())
    return std::nullopt;
  BackendWarning Made{Failure->getFunction().getName().str(),
                      Failure->getPassName().str(), Failure->getMsg()};
  if (Failure->isLocationAvailable()) {
    StringRef File;
    Failure->getLocation(File, Made.Line, Made.Column);
    Made.File = File;
    std::string Path = Failure->getAbsolutePath();
    if (StringRef Folder = Path; Folder.consume_back(File))
      Made.Folder = Folder;
  }
  return Made;
}

bool isUnwantedRemark(const DiagnosticInfo &Info) {
  const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
  return Remark && !Remark->isEnabled();
}

static DiagnosticLocation placeOf(const BackendWarning &Warning,
                                  const Function &Where) {
  if (Warning.File.empty())
    return {};
  LLVMContext &Context = Where.getContext();
  DIFile *File = DIFile::get(Context, Warning.File, Warning.Folder);
  return DebugLoc(DILocation::get(
      Context, Warning.Line, Warning.Column,
      DILexicalBlockFile::get(Context, Where.getSubprogram(), File, 0)));
}

bool warnAgain(Module &M, const BackendWarnings &Warnings) {
  for (const BackendWarning &Each : Warnings)
    if (const Function *Where = M.getFunction(Each.Function);
        !Where || Where->isDeclaration() ||
        (!Each.File.empty() && !Where->getSubprogram()))
      return false;
  for (const BackendWarning &Each : Warnings) {
    const Function &Where = *M.getFunction(Each.Function);
    DiagnosticInfoOptimizationFailure Warning(
        Each.Pass.c_str(), "", placeOf(Each, Where), &Where.getEntryBlock());
    M.getContext().diagnose(Warning << Each.Text);
  }
  return true;
}

} // namespace offload
