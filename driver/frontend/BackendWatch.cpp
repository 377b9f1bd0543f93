#include "driver/frontend/BackendWatch.h"
#include "driver/frontend/ModuleBytes.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {
namespace {

/// A pragma can silence a warning, and is no part of the module.
struct Listener : DiagnosticHandler {
  Listener(std::unique_ptr<DiagnosticHandler> Clangs, bool &Spoke)
      : Clangs(std::move(Clangs)), Spoke(Spoke) {}

  bool handleDiagnostics(const DiagnosticInfo &Info) override {
    const auto *Remark = dyn_cast<DiagnosticInfoOptimizationBase>(&Info);
    Spoke |= !Remark || Remark->isEnabled();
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
  bool &Spoke;
};

} // namespace

BackendWatch::BackendWatch(clang::CompilerInstance &Compiler,
                           CompileObserver &Observer,
                           std::function<void()> Conclude)
    : Observer(Observer) {
  beforePasses(
      Compiler, [this, &Observer, Conclude = std::move(Conclude)](Module &M) {
        LLVMContext &Context = M.getContext();
        Context.setDiagnosticHandler(
            std::make_unique<Listener>(Context.getDiagnosticHandler(), Spoke));
        if (includesFiles(M)) {
          Observer.Found.Files.Doubt = "its inline assembly includes a file";
          return;
        }
        if (Observer.restoreBackend([&] { return saveModule(M); })) {
          Conclude();
          Observer.finish(/*BackendIsPure=*/false);
        }
        FilesBefore = Observer.Found.Files.size();
      });
}

void BackendWatch::finish() const {
  Observer.finish(!Spoke && FilesBefore == Observer.Found.Files.size());
}

} // namespace offload
