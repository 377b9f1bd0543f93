// Lists what a host module registers, and reports what the device code lacks.

#include "driver/frontend/Frontend.h"
#include "driver/frontend/InterfaceCheck.h"
#include "driver/frontend/repairs/SourceRepair.h"
#include "driver/toolchain/PassSettings.h"
#include "runtime-glue/EntryTable.h"
#include "runtime-glue/Runtime.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace clang;

namespace offload {

using Visitor = llvm::function_ref<void(const llvm::Value &Address,
                                        const llvm::Value &Name)>;

/// Finished code is registered by calls, and relocatable code by entries.
static void forEachRegistration(const llvm::Module &M, Visitor Visit) {
  for (const Runtime &Each : runtimes()) {
    const llvm::Function *Registrar =
        M.getFunction((Each.FunctionPrefix + "_register_globals").str());
    if (!Registrar)
      continue;
    for (const llvm::Instruction &Step : llvm::instructions(*Registrar))
      if (const auto *Call = dyn_cast<llvm::CallBase>(&Step);
          Call && Call->arg_size() > 3)
        Visit(*Call->getArgOperand(1), *Call->getArgOperand(3));
  }
  for (const llvm::GlobalVariable &Entry : M.globals())
    if (Entry.getSection().starts_with(EntrySection) && Entry.hasInitializer())
      if (const llvm::Constant *Fields = Entry.getInitializer();
          Fields->getNumOperands() > unsigned(EntryField::Name))
        Visit(*Fields->getOperand(unsigned(EntryField::Address)),
              *Fields->getOperand(unsigned(EntryField::Name)));
}

namespace {

class InterfaceReader : public SourceRepair {
public:
  InterfaceReader(CompilerInstance &Compiler, HostInterface &Interface)
      : Compiler(Compiler), Interface(Interface) {}

private:
  void afterModule(CodeGenerator &Generator, llvm::Module &M) override;
  void add(const ValueDecl &Source, StringRef Name, bool HostUses);
  void check(StringRef Path) const;

  CompilerInstance &Compiler;
  HostInterface &Interface;
  /// One for each entry.
  std::vector<const ValueDecl *> Sources;
};

} // namespace

void InterfaceReader::add(const ValueDecl &Source, StringRef Name,
                          bool HostUses) {
  auto SizeOf = [&](QualType Type) {
    return uint64_t(Source.getASTContext().getTypeInfo(Type).Width / 8);
  };
  const auto *Kernel = dyn_cast<FunctionDecl>(&Source);
  Registered Entry{Name.str(), Kernel != nullptr};
  if (Kernel) {
    for (const ParmVarDecl *Each : Kernel->parameters())
      if (uint64_t Size = SizeOf(Each->getType()))
        Entry.Sizes.push_back(Size);
  } else {
    const VarDecl *Variable = cast<VarDecl>(Source).getDefinition();
    // The device has a handle in place of a texture or a surface.
    if (!Variable || Variable->getType()->isCUDADeviceBuiltinTextureType() ||
        Variable->getType()->isCUDADeviceBuiltinSurfaceType())
      return;
    const RecordDecl *Record = Variable->getType()->getAsRecordDecl();
    // The runtime itself copies a managed variable, which has either mark.
    if (HostUses || Variable->hasAttr<HIPManagedAttr>() ||
        Variable->hasAttr<SectionAttr>())
      Entry.Sizes = {SizeOf(Variable->getType())};
    Entry.MayGrow = Entry.Sizes.empty() || !Entry.Sizes.front() ||
                    (Record && Record->hasFlexibleArrayMember());
  }
  Interface.Entries.push_back(std::move(Entry));
  Sources.push_back(&Source);
}

void InterfaceReader::check(StringRef Path) const {
  DiagnosticsEngine &Engine = Compiler.getDiagnostics();
  DiagnosticsEngine::Level Level = hasSetting(Compiler, OnlyWarnsSetting)
                                       ? DiagnosticsEngine::Warning
                                       : DiagnosticsEngine::Error;
  auto Embedded = Compiler.getVirtualFileSystem().getBufferForFile(Path);
  Expected<std::vector<Disagreement>> Found =
      Embedded ? findDisagreements(Interface, (*Embedded)->getBuffer())
               : llvm::errorCodeToError(Embedded.getError());
  if (!Found) {
    Engine.Report(Engine.getCustomDiagID(Level, "cannot check %0"))
        << toString(Found.takeError());
    return;
  }
  for (const auto &[Entry, Text] : *Found)
    Engine.Report(Sources[Entry]->getLocation(),
                  Engine.getCustomDiagID(
                      Level, "%select{variable|kernel}0 %q1 %2; let every pass "
                             "see the same definition and uses, whatever "
                             "__CUDA_ARCH__ and its like say"))
        << int(Interface.Entries[Entry].IsKernel) << Sources[Entry] << Text;
}

void InterfaceReader::afterModule(CodeGenerator &Generator, llvm::Module &M) {
  forEachRegistration(M, [&](const llvm::Value &Address,
                             const llvm::Value &Spelt) {
    const auto *Source = dyn_cast_or_null<ValueDecl>(
        Generator.GetDeclForMangledName(Address.getName()));
    // HIP registers a kernel by a variable that points to its stub.
    if (const auto *Handle = dyn_cast<llvm::GlobalVariable>(&Address);
        !Source && Handle && Handle->hasInitializer())
      Source = dyn_cast_or_null<ValueDecl>(
          Generator.GetDeclForMangledName(Handle->getInitializer()->getName()));
    if (StringRef Name; Source && llvm::getConstantStringInfo(&Spelt, Name))
      add(*Source, Name, /*HostUses=*/Address.hasNUsesOrMore(2));
  });
  // Clang then embeds no finished image, and so need not wait for it.
  if (Interface.Entries.empty())
    return;
  const CodeGenOptions &Code = Compiler.getCodeGenOpts();
  if (!Code.CudaGpuBinaryFileName.empty())
    check(Code.CudaGpuBinaryFileName);
  for (const std::string &Path : Code.OffloadObjects)
    check(Path);
}

OwnedRepair hostInterface(CompilerInstance &Compiler,
                          HostInterface &Interface) {
  return std::make_unique<InterfaceReader>(Compiler, Interface);
}

} // namespace offload
