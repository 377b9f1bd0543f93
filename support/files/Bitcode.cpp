#include "support/files/Bitcode.h"
#include "llvm/Analysis/ModuleSummaryAnalysis.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

bool isBitcode(StringRef Bytes) {
  return identify_magic(Bytes) == file_magic::bitcode;
}

Error inspectBitcode(StringRef Bytes, function_ref<Error(Module &)> Read) {
  // ThinLTO's split units put two modules into a file.
  auto Modules = getBitcodeModuleList(MemoryBufferRef(Bytes, ""));
  if (!Modules)
    return Modules.takeError();
  for (BitcodeModule &Each : *Modules) {
    LLVMContext Context;
    // Only an importer is spared the debug information.
    auto M = Each.getLazyModule(Context, /*ShouldLazyLoadMetadata=*/true,
                                /*IsImporting=*/true);
    if (Error E = M ? Read(**M) : M.takeError())
      return E;
  }
  return Error::success();
}

Expected<std::string> editBitcode(StringRef Bytes,
                                  function_ref<void(Module &)> Edit) {
  auto Modules = getBitcodeModuleList(MemoryBufferRef(Bytes, ""));
  if (!Modules)
    return Modules.takeError();
  LLVMContext Context;
  // The writer looks at the modules again for the symbol table.
  std::vector<std::unique_ptr<Module>> Edited;
  SmallVector<char, 0> Out;
  BitcodeWriter Writer(Out);
  for (BitcodeModule &Each : *Modules) {
    BitcodeLTOInfo Info{};
    if (Error E = Each.getLTOInfo().moveInto(Info))
      return E;
    if (Error E = Each.parseModule(Context).moveInto(Edited.emplace_back()))
      return E;
    Module &M = *Edited.back();
    Edit(M);
#if LLVM_VERSION_MAJOR >= 23
    // A symbol that has been renamed would keep the GUID of its old name.
    for (GlobalObject &Symbol : M.global_objects())
      if (!Symbol.hasLocalLinkage() && !Symbol.isDeclaration())
        Symbol.reassignGUID();
#endif
    ProfileSummaryInfo Profile(M);
    std::optional<ModuleSummaryIndex> Summary;
    if (Info.HasSummary)
      Summary.emplace(buildModuleSummaryIndex(M, nullptr, &Profile));
    Writer.writeModule(M, /*ShouldPreserveUseListOrder=*/true,
                       Summary ? &*Summary : nullptr, Info.IsThinLTO);
  }
  Writer.writeSymtab();
  Writer.writeStrtab();
  return std::string(Out.begin(), Out.end());
}

Expected<std::string> withFreshGUIDs(StringRef Code) {
  if (LLVM_VERSION_MAJOR < 23 || !isBitcode(Code))
    return Code.str();
  return editBitcode(Code, [](Module &) {});
}

} // namespace offload
