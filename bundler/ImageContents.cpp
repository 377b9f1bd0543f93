#include "bundler/ImageContents.h"
#include "bundler/CudaFatBinary.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

using Kernels = std::vector<KernelFacts>;

static constexpr std::pair<StringLiteral, StringLiteral> Formats[] = {
    {"unknown", "bin"},      {"cubin", "cubin"},       {"ptx", "ptx"},
    {"nvidia-ir", "fatbin"}, {"code-object", "hsaco"}, {"bitcode", "bc"},
    {"elf", "elf"},          {"spir-v", "spv"}};

StringRef formatName(ImageFormat Format) {
  return Formats[static_cast<size_t>(Format)].first;
}

StringRef formatExtension(ImageFormat Format) {
  return Formats[static_cast<size_t>(Format)].second;
}

ImageFormat formatOf(StringRef Bytes) {
  constexpr size_t Machine = offsetof(ELF::Elf64_Ehdr, e_machine);
  if (Bytes.starts_with(ELF::ElfMagic) && Bytes.size() >= Machine + 2) {
    uint16_t Number = support::endian::read16le(Bytes.data() + Machine);
    return Number == ELF::EM_AMDGPU ? ImageFormat::CodeObject
           : Number == ELF::EM_CUDA ? ImageFormat::Cubin
                                    : ImageFormat::Elf;
  }
  if (isBitcode(Bytes))
    return ImageFormat::Bitcode;
  if (identify_magic(Bytes) == file_magic::spirv_object)
    return ImageFormat::SpirV;
  return ptxTarget(Bytes).empty() ? ImageFormat::Unknown : ImageFormat::Ptx;
}

bool isKernel(const Function &F) {
  return F.hasKernelCallingConv() ||
         (F.getName().starts_with(TargetRegionPrefix) && !F.hasLocalLinkage());
}

static Expected<ImageFacts> describeBitcode(StringRef Bytes) {
  ImageFacts Facts{.IsRelocatable = true};
  if (Error E = inspectBitcode(Bytes, [&](const Module &M) {
        Facts.Target.Triple = M.getTargetTriple().str();
        for (const Function &F : M)
          if (Facts.Target.Arch.empty())
            Facts.Target.Arch =
                F.getFnAttribute("target-cpu").getValueAsString();
        return Error::success();
      }))
    return E;
  return Facts;
}

Expected<ImageFacts> describeImage(StringRef Bytes) {
  ImageFormat Format = formatOf(Bytes);
  if (Format == ImageFormat::Bitcode)
    return describeBitcode(Bytes);
  if (Format == ImageFormat::Ptx)
    return ImageFacts{
        {.Triple = TargetRules::ofKind(object::OFK_Cuda).Traits.Triple.str(),
         .Arch = ("compute_" + ptxTarget(Bytes).substr(3)).str()}};
  if (Format != ImageFormat::Cubin && Format != ImageFormat::CodeObject)
    return ImageFacts();
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  return Format == ImageFormat::Cubin ? describeCubin(*File)
                                      : describeCodeObject(*File);
}

/// Opening a file reads its table of sections, which need not come last: a
/// cubin ends in its table of segments. NVIDIA's own kinds of section can have
/// a size and no contents.
static bool isWhole(const ElfFile &File) {
  return File.segments().size() == File.header().e_phnum &&
         all_of(File.sections(), [&](const ElfFile::Section &Header) {
           return Header.sh_type != ELF::SHT_PROGBITS ||
                  File.contents(Header).size() == Header.sh_size;
         });
}

static bool isWhole(StringRef Bytes) {
  if (isFatBinary(Bytes))
    return !errorToBool(consumeFatBinary(Bytes).takeError());
  if (!ElfFile::recognizes(Bytes) || formatOf(Bytes) != ImageFormat::Cubin)
    return !Bytes.empty();
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Bytes));
  return File && isWhole(*File);
}

Expected<StringRef> readToolOutput(StringRef Path, FileBytes &Memory) {
  Expected<StringRef> Bytes = Memory.read(Path);
  if (Bytes && !isWhole(*Bytes))
    return createStringError("the tool that wrote '" + Path +
                             "' reported success, but the file is cut short");
  return Bytes;
}

static Expected<Kernels> readBitcodeKernels(StringRef Bytes) {
  Kernels Found;
  if (Error E = inspectBitcode(Bytes, [&](const Module &M) {
        for (const Function &F : M)
          if (!F.isDeclaration() && isKernel(F))
            Found.push_back({F.getName().str()});
        return Error::success();
      }))
    return E;
  return Found;
}

static Kernels readTargetRegions(const ElfFile &File) {
  Kernels Found;
  for (const ElfFile::Sym &Symbol : File.symbols())
    if (Symbol.getType() == ELF::STT_FUNC && Symbol.isExternal() &&
        File.sectionOf(Symbol) &&
        File.name(Symbol).starts_with(TargetRegionPrefix))
      Found.push_back(
          {.Name = File.name(Symbol).str(), .Code = File.contents(Symbol)});
  return Found;
}

Expected<Kernels> readKernels(StringRef Bytes) {
  ImageFormat Format = formatOf(Bytes);
  if (Format == ImageFormat::Bitcode)
    return readBitcodeKernels(Bytes);
  if (Format == ImageFormat::Ptx)
    return readPtxKernels(Bytes);
  if (!Bytes.starts_with(ELF::ElfMagic))
    return Kernels();
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (Error E = File ? File->checkNames() : File.takeError())
    return E;
  if (!isWhole(*File))
    return createStringError("the image is cut short");
  Expected<Kernels> Found =
      Format == ImageFormat::Cubin        ? readCubinKernels(*File)
      : Format == ImageFormat::CodeObject ? readCodeObjectKernels(*File)
                                          : readTargetRegions(*File);
  if (!Found)
    return Found;
  // Aliases account for some overlap.
  uint64_t Total = 0;
  for (const KernelFacts &Kernel : *Found)
    Total += Kernel.Code.value_or("").size();
  if (Total > 16 * Bytes.size())
    return createStringError("its kernels overlap");
  return Found;
}

} // namespace offload
