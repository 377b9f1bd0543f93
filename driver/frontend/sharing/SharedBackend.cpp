// Compiles what another architecture's front end has handed over. It keeps the
// job's own options: Clang's way in for IR would lose those of the language,
// such as the contraction of floating-point operations.

#include "driver/cache/FileWatch.h"
#include "driver/frontend/BackendWatch.h"
#include "driver/frontend/DeviceLibraries.h"
#include "driver/frontend/ModuleBytes.h"
#include "driver/frontend/internals/PrivateAccess.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/CodeGen/BackendUtil.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {
namespace {

/// Only a compile that has the source can say where a problem is.
struct GivesUp : llvm::DiagnosticHandler {
  explicit GivesUp(CompileObserver &Observer) : Observer(Observer) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &Info) override {
    if (!isUnwantedRemark(Info))
      Observer.giveUp("the backend has a message, which needs the source");
    return true;
  }

  CompileObserver &Observer;
};

} // namespace

static bool linkLibrary(CompilerInstance &Compiler, llvm::Module &Into,
                        const CodeGenOptions::BitcodeFileToLink &How,
                        std::unique_ptr<llvm::Module> Library) {
  if (!Library)
    return false;
  for (llvm::Function &F : *Library)
    if (How.PropagateAttrs && !F.isIntrinsic())
      adoptLibraryFunction(F, Compiler, How.Internalize);
  return linkDeviceLibrary(Into, std::move(Library), How.LinkFlags,
                           How.Internalize);
}

void compileSharedParse(ArrayRef<std::string> Args, const SharedModule &Shared,
                        CompileObserver &Observer) {
  // The other compile has printed what there was to say of the options.
  struct Counter : DiagnosticConsumer {
    void setWarnings(unsigned Count) { NumWarnings = Count; }
  } Said;
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Args, Observer.Files, &Said);
  if (!Compiler || !Compiler->createTarget())
    Observer.giveUp("its options are wrong");
  Said.setWarnings(Shared.Warnings);
  if (Shared.HasLibraries)
    Compiler->getCodeGenOpts().LinkBitcodeFiles.clear();
  Compiler->setVerboseOutputStream(llvm::errs());
  BackendWatch Backend(*Compiler, Observer);

  bool Succeeded = runGuarded(*Compiler, [&] {
    FileWatch Clangs(&Observer.Found.Files);
    CodeGenOptions &Code = Compiler->getCodeGenOpts();
    llvm::LLVMContext Context;
    Context.setDiagnosticHandler(std::make_unique<GivesUp>(Observer));
    // For the functions that passes add.
    Context.setDefaultTargetCPU(Compiler->getTargetOpts().CPU);
    Context.setDefaultTargetFeatures(
        llvm::join(Compiler->getTargetOpts().Features, ","));
    // Clang opens the libraries first, which settles whose types are renamed.
    std::vector<std::unique_ptr<llvm::Module>> Libraries;
    for (const CodeGenOptions::BitcodeFileToLink &How : Code.LinkBitcodeFiles)
      Libraries.push_back(openDeviceLibrary(Compiler->getVirtualFileSystem(),
                                            How.Filename, Context));
    Context.setDiscardValueNames(true);
    std::unique_ptr<llvm::Module> M =
        llvm::expectedToOptional(
            loadModule(Shared.Module, Args.back(), Context))
            .value_or(nullptr);
    for (auto [How, Library] : llvm::zip(Code.LinkBitcodeFiles, Libraries))
      if (!M || !linkLibrary(*Compiler, *M, How, std::move(Library)))
        return false;

    frontend::ActionKind Action = Compiler->getFrontendOpts().ProgramAction;
    if (!M)
      return false;
    Backend.begin();
    emitBackendOutput(*Compiler, Code,
                      Compiler->getTarget().getDataLayoutString(), M.get(),
                      Action == frontend::EmitBC    ? Backend_EmitBC
                      : Action == frontend::EmitObj ? Backend_EmitObj
                                                    : Backend_EmitAssembly,
                      Observer.Files, Compiler->createDefaultOutputFile());
    Compiler->clearOutputFiles(/*EraseFiles=*/false);
    Backend.end();
    return !Said.getNumErrors() && Said.getNumWarnings() == Shared.Warnings;
  });
  if (!Succeeded)
    Observer.giveUp("the backend failed");
  Compiler->printDiagnosticStats();
  Backend.finish();
}

} // namespace offload
