#include "driver/frontend/BackendWatch.h"
#include "driver/cache/FileWatch.h"
#include "driver/frontend/ModuleBytes.h"
#include "support/process/Fork.h"
#include "wrapper/partition/Unit.h"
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
    std::optional<BackendWarning> Warning = BackendWarning::of(Info);
    if (Warning && Functions.contains(Warning->Function))
      Watch.Warnings.push_back(std::move(*Warning));
    else
      Watch.SaidMore |= !isUnwantedRemark(Info);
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
  bool IsHeavy = isHeavy(M);
  // The passes may have read a file as they were set up.
  if (usedFiles() && IsHeavy)
    Observer.giveUp("its passes read a file");
  std::optional<BackendWarnings> Kept =
      usedFiles()
          ? std::nullopt
          : Observer.restoreBackend([&] { return saveModule(M); }, IsHeavy);
  if (!Kept)
    return;
  if (!warnAgain(M, *Kept))
    Observer.giveUp("a kept warning is not for this code");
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
  if (SaidMore || usedFiles())
    Observer.finish(Made, std::nullopt);
  Observer.finish(Made, Warnings);
}

} // namespace offload
