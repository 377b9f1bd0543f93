#include "wrapper/compile/SelfContained.h"
#include "bundler/files/Bitcode.h"
#include "bundler/files/ElfFile.h"
#include "wrapper/partition/InlineAssembly.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral NeedsLibraries = "a list of libraries";

static Error checkModule(const Module &M) {
  if (!M.getModuleInlineAsm().empty())
    return createStringError("assembly outside any function");
  if (const NamedMDNode *List = M.getNamedMetadata("llvm.dependent-libraries");
      List && List->getNumOperands())
    return createStringError(NeedsLibraries);
  DenseSet<const InlineAsm *> Seen;
  for (const Function &F : M) {
    for (const Instruction &Each : instructions(F)) {
      const auto *Call = dyn_cast<CallBase>(&Each);
      const auto *Assembly =
          Call ? dyn_cast<InlineAsm>(Call->getCalledOperand()) : nullptr;
      if (Assembly && Seen.insert(Assembly).second)
        if (Error E = proveInert(*Assembly, M.getTargetTriple()).takeError())
          return E;
    }
  }
  return Error::success();
}

static Error checkBitcode(StringRef Bytes) {
  auto Modules = getBitcodeModuleList({Bytes, ""});
  if (!Modules)
    return Modules.takeError();
  for (BitcodeModule &Each : *Modules) {
    LLVMContext Context;
    Expected<std::unique_ptr<Module>> M = Each.parseModule(Context);
    if (Error E = M ? checkModule(**M) : M.takeError())
      return E;
  }
  return Error::success();
}

Error proveSelfContained(StringRef Bytes) {
  if (isBitcode(Bytes))
    return checkBitcode(Bytes);
  Expected<ElfFile> Object = ElfFile::open(Bytes);
  if (errorToBool(Object.takeError()) || !Object->isRelocatable())
    return createStringError("neither bitcode nor an object");
  for (const ElfFile::Section &Each : Object->sections())
    if (Each.sh_type == ELF::SHT_LLVM_DEPENDENT_LIBRARIES && Each.sh_size)
      return createStringError(NeedsLibraries);
  return Error::success();
}

} // namespace offload
