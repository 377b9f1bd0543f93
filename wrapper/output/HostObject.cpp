#include "wrapper/output/HostObject.h"
#include "bundler/OffloadPackage.h"
#include "runtime-glue/Registration.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offload {

/// A linker marks a program as protected only if all of its objects are. On
/// other processors, the added instructions do nothing.
static void protectControlFlow(Module &M) {
  const Triple &Host = M.getTargetTriple();
  if (!Host.isOSBinFormatELF())
    return;
  if (Host.isX86())
    for (StringRef Flag : {"cf-protection-branch", "cf-protection-return"})
      M.addModuleFlag(Module::Min, Flag, 1);
  if (!Host.isAArch64())
    return;
  for (StringRef Flag : {"branch-target-enforcement", "sign-return-address",
                         "guarded-control-stack"}) {
    M.addModuleFlag(Module::Min, Flag, 1);
    for (Function &F : M)
      F.addFnAttr(Flag, Flag == "sign-return-address" ? "non-leaf" : "");
  }
}

static Expected<std::string> buildObject(StringRef HostTriple, HostForm As,
                                         function_ref<Error(Module &)> Fill) {
  Triple Host(Triple::normalize(HostTriple));
  std::string Problem;
  const Target *Backend = TargetRegistry::lookupTarget(Host, Problem);
  if (!Backend)
    return createStringError(Problem);
  TargetOptions Options;
  Options.UseInitArray = true;
  std::unique_ptr<TargetMachine> Machine(
      Backend->createTargetMachine(Host, "", "", Options, Reloc::PIC_));

  LLVMContext Context;
  Module M("offload.wrapper", Context);
  M.setTargetTriple(Host);
  M.setDataLayout(Machine->createDataLayout());
  M.setPICLevel(PICLevel::BigPIC);
  if (Error E = Fill(M))
    return E;
  protectControlFlow(M);

  SmallString<0> Bytes;
  raw_svector_ostream Out(Bytes);
  if (As == HostForm::Text)
    M.print(Out, nullptr);
  if (As == HostForm::Bitcode)
    WriteBitcodeToFile(M, Out);
  if (As != HostForm::Object)
    return std::string(Bytes);
  legacy::PassManager Passes;
  if (Machine->addPassesToEmitFile(Passes, Out, nullptr,
                                   CodeGenFileType::ObjectFile,
                                   /*DisableVerify=*/false))
    return createStringError("cannot write objects for " + Host.str());
  Passes.run(M);
  return std::string(Bytes);
}

Expected<std::string> wrapImages(ArrayRef<DeviceImage> Images,
                                 const WrapOptions &Options) {
  // LLVM counts the bytes of one piece of a section in 32 bits.
  constexpr uint64_t Largest = (4ULL << 30) - (1 << 20);
  uint64_t Total = 0;
  for (const DeviceImage &Image : Images)
    Total += Image.Bytes.size();
  if (Total > Largest)
    return createStringError("the device images have " + Twine(Total >> 20) +
                             " MiB, and one link holds " +
                             Twine(Largest >> 20) +
                             "; use --offload-compress or fewer architectures, "
                             "or divide the code among shared libraries");

  return buildObject(Options.HostTriple, Options.As, [&](Module &M) {
    if (Images.empty())
      return Error(Error::success());
    Expected<EntryTable> Entries = emitEntryTable(M);
    if (!Entries)
      return Entries.takeError();
    // An ELF symbol gets the strictest visibility that any object gives it. A
    // weak reference takes no member from an archive.
    auto Restrict = [&](ArrayRef<std::string> Names, StringRef Directive) {
      for (StringRef Name : Names)
        M.appendModuleInlineAsm(
            (".weak \"" + Name + "\"\n" + Directive + " \"" + Name + "\"")
                .str());
    };
    Restrict(Options.ProtectedSymbols, ".protected");
    Restrict(Options.HiddenSymbols, ".hidden");
    std::vector<DeviceImage> OpenMP;
    for (const DeviceImage &Image : Images) {
      if (Image.Target.Kind == object::OFK_OpenMP)
        OpenMP.push_back(Image);
      else if (const Runtime *Gpu = runtimeFor(Image.Target.Kind))
        emitGpuRegistration(M, *Entries, *Gpu, Image.Bytes,
                            {Options.MostEntries, Options.SharedSymbols,
                             Options.NvccModules, Options.IsAllNvcc,
                             Options.LoadsOnDemand});
      else
        return createStringError("cannot register " + Image.Target.str());
    }
    // Tools look for images in the package section, but in an object a later
    // link would take them for relocatable code.
    if (!OpenMP.empty())
      emitOpenMPRegistration(
          M, *Entries, OpenMP,
          Options.Relocatable ? runtimeFor(object::OFK_OpenMP)->ImageSection
                              : PackageSection,
          /*SharesTable=*/OpenMP.size() < Images.size(),
          M.getTargetTriple().isOSBinFormatELF() ? Options.Variables
                                                 : OpenMPVariables());
    return Error(Error::success());
  });
}

Expected<std::string> embedImages(ArrayRef<DeviceImage> Images,
                                  StringRef HostTriple) {
  return buildObject(HostTriple, HostForm::Object, [&](Module &M) {
    embedBufferInModule(M, MemoryBufferRef(writePackage(Images), ""),
                        PackageSection,
                        Align(object::OffloadBinary::getAlignment()));
    return Error::success();
  });
}

} // namespace offload
