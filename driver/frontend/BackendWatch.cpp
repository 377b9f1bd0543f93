#include "driver/frontend/BackendWatch.h"
#include "driver/cache/FileWatch.h"
#include "driver/frontend/ModuleBytes.h"
#include "support/process/Fork.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/ScopedPrinter.h"
#include "llvm/Support/VirtualOutputBackend.h"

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
      Watch.Warnings.push_back({Failure->getFunction().getName().str(),
                                Failure->getPassName().str(),
                                Failure->getMsg()});
    else
      Watch.SaidMore |= !Remark || Remark->isEnabled();
    uint64_t Before = bytesPrinted();
    bool Handled = Clangs->handleDiagnostics(Info);
    Watch.Printed += bytesPrinted() - Before;
    return Handled;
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

/// Takes the first file that Clang creates, and allows no second.
struct BackendWatch::Output : vfs::OutputBackend {
  struct File : vfs::OutputFileImpl {
    explicit File(SmallVectorImpl<char> &Bytes) : Stream(Bytes) {}
    Error keep() override { return Error::success(); }
    Error discard() override { return Error::success(); }
    raw_pwrite_stream &getOS() override { return Stream; }

    raw_svector_ostream Stream;
  };

  explicit Output(BackendWatch &Watch) : Watch(Watch) {}

  IntrusiveRefCntPtr<OutputBackend> cloneImpl() const override {
    return makeIntrusiveRefCnt<Output>(Watch);
  }
  Expected<std::unique_ptr<vfs::OutputFileImpl>>
  createFileImpl(StringRef Path, std::optional<vfs::OutputConfig>) override {
    FileWatch Own(nullptr);
    if (std::exchange(Watch.HasOutput, true))
      Watch.Observer.giveUp("it also writes '" + Path + "'");
    return std::make_unique<File>(Watch.Code);
  }

  BackendWatch &Watch;
};

/// Clang then finds their places in the source as it is now.
static void warnAgain(Module &M, const BackendWarnings &Warnings,
                      CompileObserver &Observer) {
  for (const BackendWarning &Each : Warnings) {
    const Function *Place = M.getFunction(Each.Function);
    if (!Place || Place->isDeclaration())
      Observer.giveUp("a kept warning is not for this code");
    DiagnosticInfoOptimizationFailure Warning(
        Each.Pass.c_str(), "", DiagnosticLocation(), &Place->getEntryBlock());
    M.getContext().diagnose(Warning << Each.Text);
  }
}

BackendWatch::BackendWatch(clang::CompilerInstance &Compiler,
                           CompileObserver &Observer)
    : Compiler(Compiler), Observer(Observer) {
  Compiler.setOutputManager(makeIntrusiveRefCnt<Output>(*this));
  beforePasses(Compiler, [this](Module &M) { startPasses(M); });
}

void BackendWatch::startPasses(Module &M) {
  FileWatch Own(nullptr);
  M.getContext().setDiagnosticHandler(std::make_unique<Listener>(M, *this));
  Printed = bytesPrinted();
  Observer.beginBackend();
  Observer.Found.NamesFolder = Observer.namesFolder(
      M.getNamedMetadata("llvm.dbg.cu"), [&] { return to_string(M); });
  // The passes may have read a file as they were set up.
  std::optional<BackendWarnings> Kept =
      usedFiles() ? std::nullopt
                  : Observer.restoreBackend([&] { return saveModule(M); });
  if (!Kept)
    return;
  warnAgain(M, *Kept, Observer);
  Compiler.printDiagnosticStats();
  if (Compiler.getDiagnostics().hasErrorOccurred())
    Observer.fail();
  Observer.finish("", std::nullopt);
}

void BackendWatch::end() { SaidMore |= Printed != bytesPrinted(); }

void BackendWatch::finish() const {
  if (!HasOutput)
    Observer.giveUp("it writes its output in another way");
  StringRef Made(Code.data(), Code.size());
  // As with .incbin.
  Observer.Found.ReadsComments |= usedFiles();
  if (SaidMore || usedFiles())
    Observer.finish(Made, std::nullopt);
  Observer.finish(Made, Warnings);
}

} // namespace offload
