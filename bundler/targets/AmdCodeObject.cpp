// Reads AMD code objects. From version 3 on, notes describe the kernels. Before
// that, each kernel's symbol names a header that lies in front of its code.

#include "bundler/ImageContents.h"
#include "support/LLVMVersions.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/MsgPackReader.h"

using namespace llvm;
using namespace llvm::ELF;
using support::endian::read16le;
using support::endian::read32le;

namespace offload {

using Kernels = std::vector<KernelFacts>;

static std::vector<StringRef> findNotes(const ElfFile &File, StringRef Owner,
                                        uint32_t Type) {
  std::vector<StringRef> Found;
  // The first assemblers did not give the section its type.
  const ElfFile::Section *Notes = File.findSection(".note");
  DataExtractor Data = littleEndianReader(Notes ? File.contents(*Notes) : "");
  DataExtractor::Cursor At(0);
  while (At && !Data.eof(At)) {
    uint32_t NameSize = Data.getU32(At), Size = Data.getU32(At),
             Kind = Data.getU32(At);
    StringRef Name = Data.getBytes(At, alignTo(NameSize, 4));
    StringRef Content = Data.getBytes(At, Size);
    if (At && Kind == Type && Name.rtrim('\0') == Owner)
      Found.push_back(Content);
    At.seek(std::min(alignTo(At.tell(), 4), Data.size()));
  }
  consumeError(At.takeError());
  return Found;
}

/// LLVM's function for this does not survive an unknown number.
static StringRef processorName(unsigned Machine) {
  static constexpr StringLiteral Names[] = {"gfx600",
                                            "gfx601",
                                            "gfx700",
                                            "gfx701",
                                            "gfx702",
                                            "gfx703",
                                            "gfx704",
                                            "",
                                            "gfx801",
                                            "gfx802",
                                            "gfx803",
                                            "gfx810",
                                            "gfx900",
                                            "gfx902",
                                            "gfx904",
                                            "gfx906",
                                            "gfx908",
                                            "gfx909",
                                            "gfx90c",
                                            "gfx1010",
                                            "gfx1011",
                                            "gfx1012",
                                            "gfx1030",
                                            "gfx1031",
                                            "gfx1032",
                                            "gfx1033",
                                            "gfx602",
                                            "gfx705",
                                            "gfx805",
                                            "gfx1035",
                                            "gfx1034",
                                            "gfx90a",
                                            "",
                                            "gfx1100",
                                            "gfx1013",
                                            "gfx1150",
                                            "gfx1103",
                                            "gfx1036",
                                            "gfx1101",
                                            "gfx1102",
                                            "gfx1200",
                                            "gfx1250",
                                            "gfx1151",
                                            "",
                                            "gfx942",
                                            "",
                                            "gfx1201",
                                            "gfx950",
                                            "",
                                            "gfx9-generic",
                                            "gfx10-1-generic",
                                            "gfx10-3-generic",
                                            "gfx11-generic",
                                            "gfx1152",
                                            "",
                                            "",
                                            "gfx1153",
                                            "gfx12-generic",
                                            "gfx1251",
                                            "",
                                            "",
                                            "",
                                            "",
                                            "gfx9-4-generic"};
  Machine -= EF_AMDGPU_MACH_AMDGCN_FIRST;
  return Machine < std::size(Names) ? Names[Machine] : "";
}

ImageFacts describeCodeObject(const ElfFile &File) {
  uint32_t Flags = File.header().e_flags;
  unsigned Version = File.header().e_ident[EI_ABIVERSION];
  std::string Arch = processorName(Flags & EF_AMDGPU_MACH).str();
  for (StringRef Isa : findNotes(File, "AMD", NT_AMD_HSA_ISA_VERSION))
    if (Isa.size() >= 16 &&
        (Arch.empty() || Version == ELFABIVERSION_AMDGPU_HSA_V2))
      Arch = "gfx" + utostr(read32le(Isa.data() + 4)) +
             utostr(read32le(Isa.data() + 8)) +
             utohexstr(read32le(Isa.data() + 12), /*LowerCase=*/true);
  auto AddSetting = [&](StringRef Name, unsigned Mask, unsigned On,
                        unsigned Off) {
    if ((Flags & Mask) == On || (Flags & Mask) == Off)
      Arch += (":" + Name + ((Flags & Mask) == On ? "+" : "-")).str();
  };
  if (Version >= ELFABIVERSION_AMDGPU_HSA_V4) {
    AddSetting("sramecc", EF_AMDGPU_FEATURE_SRAMECC_V4,
               EF_AMDGPU_FEATURE_SRAMECC_ON_V4,
               EF_AMDGPU_FEATURE_SRAMECC_OFF_V4);
    AddSetting("xnack", EF_AMDGPU_FEATURE_XNACK_V4,
               EF_AMDGPU_FEATURE_XNACK_ON_V4, EF_AMDGPU_FEATURE_XNACK_OFF_V4);
  }
  return {{.Triple = amdRules().Traits.Triple.str(),
           .Arch = Arch.empty() ? "generic" : Arch},
          File.isRelocatable()};
}

static void setFigure(KernelFacts &Kernel, StringRef Key, uint64_t Value) {
  if (Key == ".vgpr_count")
    Kernel.Registers = Value;
  else if (Key == ".sgpr_count")
    Kernel.ScalarRegisters = Value;
  else if (Key == ".vgpr_spill_count" || Key == ".sgpr_spill_count")
    Kernel.Spills = Kernel.Spills.value_or(0) + Value;
  else if (Key == ".private_segment_fixed_size")
    Kernel.Stack = Value;
  else if (Key == ".group_segment_fixed_size")
    Kernel.Shared = Value;
}

/// LLVM's document class would end the process over a key that is a list.
static Error readMetadata(StringRef Note, Kernels &Found) {
  // The maps and lists that are open: the note, its kernels, and one kernel.
  struct Level {
    uint64_t Left;
    bool IsMap;
    StringRef Key;
  };
  SmallVector<Level> Open;
  msgpack::Reader Items(Note);
  do {
    msgpack::Object Item;
    if (!expectedToOptional(Items.read(Item)).value_or(false))
      return createStringError("the code object's metadata is damaged");
    bool IsText = Item.Kind == msgpack::Type::String;
    bool IsKey =
        !Open.empty() && Open.back().Left-- % 2 == 0 && Open.back().IsMap;
    bool InKernels = Open.size() >= 2 && Open[0].Key == "amdhsa.kernels";
    if (IsKey)
      Open.back().Key = IsText ? Item.Raw : "";
    if (InKernels && Open.size() == 2) {
      if (!Found.empty() && Found.back().Name.empty())
        return createStringError("a kernel in the metadata has no name");
      Found.emplace_back();
    }
    if (InKernels && Open.size() == 3 && !IsKey && !Found.empty()) {
      if (IsText && Open[2].Key == ".name")
        Found.back().Name = Item.Raw;
      if (Item.Kind == msgpack::Type::UInt || Item.Kind == msgpack::Type::Int)
        setFigure(Found.back(), Open[2].Key, Item.UInt);
    }
    if (InKernels && Open.size() >= 4 && Open[2].Key == ".args" &&
        !Found.empty()) {
      // The runtime passes the hidden ones, after the others.
      std::vector<uint64_t> &Sizes = Found.back().Parameters;
      if (Open.size() == 4)
        Sizes.emplace_back();
      else if (!IsKey && !Sizes.empty() && Open[4].Key == ".size" &&
               Item.Kind == msgpack::Type::UInt)
        Sizes.back() = Item.UInt;
      else if (!IsKey && !Sizes.empty() && Open[4].Key == ".value_kind" &&
               IsText && Item.Raw.starts_with("hidden_"))
        Sizes.pop_back();
    }
    bool IsMap = Item.Kind == msgpack::Type::Map;
    if (IsMap || Item.Kind == msgpack::Type::Array)
      Open.push_back({IsMap ? 2 * Item.Length : Item.Length, IsMap});
    while (!Open.empty() && !Open.back().Left)
      Open.pop_back();
  } while (!Open.empty());
  return Error::success();
}

/// Version 1 has segments of its own, and its symbols' values are offsets in
/// their sections even once it is linked.
static bool hasEarlySegments(const ElfFile &File) {
  constexpr uint32_t FirstLoad = PT_LOOS, LastLoad = PT_LOOS + 3;
  return any_of(File.segments(), [](const object::ELF64LE::Phdr &Segment) {
    return Segment.p_type >= FirstLoad && Segment.p_type <= LastLoad;
  });
}

static Expected<Kernels> readEarlyKernels(const ElfFile &File) {
  // Places in amd_kernel_code_t.
  constexpr size_t Entry = 16, Private = 60, Group = 64, Sgprs = 84, Vgprs = 86,
                   HeaderSize = 256;
  bool HasOffsets = hasEarlySegments(File);
  Kernels Found;
  for (const ElfFile::Sym &Symbol : File.symbols()) {
    const ElfFile::Section *Home = File.sectionOf(Symbol);
    if (Symbol.getType() != STT_AMDGPU_HSA_KERNEL || !Home)
      continue;
    uint64_t Offset =
        Symbol.st_value - (HasOffsets ? 0 : Home->sh_addr.value());
    if (Offset >= File.contents(*Home).size())
      return createStringError("kernel '" + File.name(Symbol) +
                               "' is outside its section");
    StringRef Bytes = File.contents(*Home).drop_front(Offset);
    KernelFacts &Kernel = Found.emplace_back(File.name(Symbol).str());
    Kernel.Code = Bytes.take_front(Symbol.st_size);
    if (Bytes.size() < HeaderSize ||
        read32le(Bytes.data() + Entry) < HeaderSize ||
        read32le(Bytes.data()) > 1)
      continue;
    Kernel.Registers = read16le(Bytes.data() + Vgprs);
    Kernel.ScalarRegisters = read16le(Bytes.data() + Sgprs);
    Kernel.Stack = read32le(Bytes.data() + Private);
    Kernel.Shared = read32le(Bytes.data() + Group);
    Kernel.Code = Kernel.Code->substr(read32le(Bytes.data() + Entry));
  }
  return Found;
}

Expected<Kernels> readCodeObjectKernels(const ElfFile &File) {
  Kernels Found;
  for (StringRef Note : findNotes(File, "AMDGPU", NT_AMDGPU_METADATA))
    if (Error E = readMetadata(Note, Found))
      return E;
  if (Found.empty())
    return readEarlyKernels(File);
  DenseMap<StringRef, KernelFacts *> ByName;
  for (KernelFacts &Kernel : Found)
    ByName[Kernel.Name] = &Kernel;
  for (const ElfFile::Sym &Symbol : File.symbols())
    if (KernelFacts *Kernel = ByName.lookup(File.name(Symbol)))
      Kernel->Code = File.contents(Symbol);
  return Found;
}

} // namespace offload
