#include "wrapper/compile/SelfContained.h"
#include "support/files/Archives.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "wrapper/partition/InlineAssembly.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral NeedsLibraries = "a list of libraries";

static Attempt<> checkModule(const Module &M) {
  if (!M.getModuleInlineAsm().empty())
    return decline("assembly outside any function");
  if (const NamedMDNode *List = M.getNamedMetadata("llvm.dependent-libraries");
      List && List->getNumOperands())
    return decline(NeedsLibraries);
  DenseSet<const InlineAsm *> Seen;
  for (const Function &F : M) {
    for (const Instruction &Each : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&Each);
      const auto *Assembly =
          Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
      if (Assembly && Seen.insert(Assembly).second)
        if (auto Words = proveInert(*Assembly, M.getTargetTriple()); !Words)
          return Words.declined();
    }
  }
  return Success();
}

static Attempt<> checkBitcode(StringRef Bytes) {
  auto Modules = getBitcodeModuleList({Bytes, ""});
  if (!Modules)
    return decline(Modules.takeError());
  for (BitcodeModule &Each : *Modules) {
    LLVMContext Context;
    Expected<std::unique_ptr<Module>> M = Each.parseModule(Context);
    if (Attempt<> Done = M ? checkModule(**M) : decline(M.takeError()); !Done)
      return Done;
  }
  return Success();
}

static Attempt<> checkArchive(StringRef Bytes) {
  FileBytes Memory;
  Expected<std::vector<ArchiveMember>> Members = readArchive("", Bytes, Memory);
  if (!Members)
    return decline(Members.takeError());
  for (const ArchiveMember &Each : *Members)
    if (Attempt<> Done = Each.Path.empty() ? proveSelfContained(Each.Bytes)
                                           : decline("members in other files");
        !Done)
      return Done;
  return Success();
}

Attempt<> proveSelfContained(StringRef Bytes) {
  if (isArchive(Bytes))
    return checkArchive(Bytes);
  if (isBitcode(Bytes))
    return checkBitcode(Bytes);
  Expected<ElfFile> Object = ElfFile::open(Bytes);
  if (errorToBool(Object.takeError()) || !Object->isRelocatable())
    return decline("neither bitcode nor an object");
  for (const ElfFile::Section &Each : Object->sections())
    if (Each.sh_type == ELF::SHT_LLVM_DEPENDENT_LIBRARIES && Each.sh_size)
      return decline(NeedsLibraries);
  return Success();
}

} // namespace offload
