#include "driver/frontend/BackendWatch.h"
#include "driver/frontend/ModuleBytes.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace llvm;

namespace offload {

/// A pragma can silence a warning, and is no part of the module.
struct BackendWatch::Listener : DiagnosticHandler {
  Listener(Module &M, BackendWatch &Watch)
      : Clangs(M.getContext().getDiagnosticHandler()), Watch(Watch) {
    for (const Function &Each : M)
      if (!Each.isDeclaration())
        Functions.insert(Each.getName());
  }

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
    const auto *Failure = dyn_cast<DiagnosticInfoOptimizationFailure>(&Info);
    if (Failure && Failure->isEnabled() && !Failure->isLocationAvailable() &&
        Functions.contains(Failure->getFunction().getName()))
      append_values(Watch.Warnings, Failure->getFunction().getName().str(),
                    Failure->getPassName().str(), Failure->getMsg());
    else
      Watch.SaidMore |= !Remark || Remark->isEnabled();
    return Clangs->handleDiagnostics(Info);
  }
  bool isAnalysisRemarkEnabled(StringRef Pass) const override {
    return Clangs->isAnalysisRemarkEnabled(Pass);
  }
  bool isMissedOptRemarkEnabled(StringRef Pass) const override {
    return Clangs->isMissedOptRemarkEnabled(Pass);
  }
  bool isPassedOptRemarkEnabled(StringRef Pass) const override {
    return Clangs->isPassedOptRemarkEnabled(Pass);
  }
  bool isAnyRemarkEnabled() const override {
    return Clangs->isAnyRemarkEnabled();
  }

  std::unique_ptr<DiagnosticHandler> Clangs;
  BackendWatch &Watch;
  StringSet<> Functions;
};

/// Clang then finds their places in the source as it is now.
static void warnAgain(Module &M, ArrayRef<StringRef> Warnings) {
  for (; Warnings.size() >= 3; Warnings = Warnings.drop_front(3)) {
    std::string Pass = Warnings[1].str();
    DiagnosticInfoOptimizationFailure Warning(
        Pass.c_str(), "", DiagnosticLocation(),
        &M.getFunction(Warnings[0])->getEntryBlock());
    M.getContext().diagnose(Warning << Warnings[2]);
  }
}

BackendWatch::BackendWatch(clang::CompilerInstance &Compiler,
                           CompileObserver &Observer,
                           std::function<void()> Conclude)
    : Observer(Observer) {
  beforePasses(Compiler, [this, &Observer,
                          Conclude = std::move(Conclude)](Module &M) {
    M.getContext().setDiagnosticHandler(std::make_unique<Listener>(M, *this));
    if (includesFiles(M)) {
      Observer.Found.Files.Doubt = "its inline assembly includes a file";
      return;
    }
    Observer.examine(M.getNamedMetadata("llvm.dbg.cu"),
                     [&] { return to_string(M); });
    if (auto Kept = Observer.restoreBackend([&] { return saveModule(M); })) {
      warnAgain(M, unpack(*Kept));
      Conclude();
      Observer.finish(std::nullopt);
    }
    FilesBefore = Observer.Found.Files.size();
  });
}

void BackendWatch::finish() const {
  if (SaidMore || FilesBefore != Observer.Found.Files.size())
    Observer.finish(std::nullopt);
  Observer.finish(packStrings(Warnings));
}

} // namespace offload
