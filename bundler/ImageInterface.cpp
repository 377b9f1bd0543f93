#include "bundler/ImageInterface.h"
#include "bundler/ImageContents.h"
#include "support/files/Archives.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "support/files/Symbols.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace offload {

static void readModule(const Module &M, ImageInterface &Found) {
  const DataLayout &Layout = M.getDataLayout();
  for (const GlobalVariable &Each : M.globals())
    if (!Each.isDeclaration())
      Found.Variables[Each.getName()] = {
          Layout.getTypeAllocSize(Each.getValueType())};
  for (const Function &Kernel : M) {
    if (Kernel.isDeclaration() || !isKernel(Kernel))
      continue;
    std::vector<uint64_t> &Sizes = Found.Kernels[Kernel.getName()];
    for (const Argument &Each : Kernel.args()) {
      Type *InMemory = Each.getPointeeInMemoryValueType();
      Sizes.push_back(
          Layout.getTypeAllocSize(InMemory ? InMemory : Each.getType()));
    }
  }
}

static Error readFinishedCode(StringRef Bytes, ImageInterface &Found) {
  Expected<std::vector<KernelFacts>> Kernels = readKernels(Bytes);
  if (!Kernels)
    return Kernels.takeError();
  for (KernelFacts &Each : *Kernels)
    Found.Kernels[Each.Name] = std::move(Each.Parameters);
  Expected<std::vector<Symbol>> Symbols = formatOf(Bytes) == ImageFormat::Ptx
                                              ? readPtxVariables(Bytes)
                                              : readSymbols(Bytes);
  if (!Symbols)
    return Symbols.takeError();
  for (const Symbol &Each : *Symbols)
    if (Each.Defined)
      Found.Variables[Each.Name] = {Each.Size};
  return Error::success();
}

Expected<std::optional<ImageInterface>> readInterface(StringRef Bytes) {
  using enum ImageFormat;
  ImageFormat Format = formatOf(Bytes);
  if (!is_contained({Cubin, Ptx, CodeObject, Bitcode}, Format))
    return std::nullopt;
  ImageInterface Found;
  if (Error E = Format != Bitcode ? readFinishedCode(Bytes, Found)
                                  : inspectBitcode(Bytes, [&](const Module &M) {
                                      readModule(M, Found);
                                      return Error::success();
                                    }))
    return E;
  // Some formats list a parameter of no size, and some do not.
  for (auto &Each : Found.Kernels)
    erase(Each.second, 0);
  Found.PadsVariables = any_of(Found.Variables.keys(), [](StringRef Name) {
    return Name.starts_with("__odr_asan_gen_");
  });
  return Found;
}

static Error addExports(StringRef Bytes, Exports &Found) {
  Expected<std::vector<KernelFacts>> Kernels = readKernels(Bytes);
  if (!Kernels)
    return Kernels.takeError();
  for (const KernelFacts &Each : *Kernels)
    Found.Kernels.insert(
        formatv("{0}, with parameters of [{1}] bytes", Each.Name,
                make_range(Each.Parameters.begin(), Each.Parameters.end())));
  auto AddVariable = [&](StringRef Name, uint64_t Size) {
    Found.Variables.insert(formatv("{0}, of {1} bytes", Name, Size));
  };
  if (formatOf(Bytes) == ImageFormat::Ptx) {
    for (const Symbol &Each : readPtxVariables(Bytes))
      if (Each.isExported())
        AddVariable(Each.Name, Each.Size);
    return Error::success();
  }
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  for (const ElfFile::Sym &Each : File->symbols())
    if (Each.isDefined() && Each.isExternal() &&
        Each.getType() != ELF::STT_FUNC &&
        Each.getVisibility() != ELF::STV_HIDDEN && Each.st_size)
      AddVariable(File->name(Each), Each.st_size);
  return Error::success();
}

Expected<Exports> listExports(StringRef Bytes) {
  FileBytes Memory;
  std::vector<ArchiveMember> Members = {{.Bytes = Bytes}};
  if (isArchive(Bytes))
    if (Error E = readArchive("", Bytes, Memory).moveInto(Members))
      return E;
  Exports Found;
  for (const ArchiveMember &Each : Members)
    if (Error E = addExports(Each.Bytes, Found))
      return E;
  return Found;
}

} // namespace offload
