// Reads cubins and PTX.

#include "bundler/ImageContents.h"
#include "support/files/ElfFile.h"
#include "support/files/Symbols.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace llvm::ELF;
using support::endian::read16le;
using support::endian::read32le;

namespace offload {

using Kernels = std::vector<KernelFacts>;

/// Visits the records of .nv.info or .nv.compat, and says whether they were
/// whole. Each has a form, a name, and two bytes of its value or of its size.
static bool forEachAttribute(const ElfFile &File,
                             const ElfFile::Section *Header,
                             function_ref<void(uint8_t, StringRef)> Visit) {
  constexpr char Sized = 4;
  for (StringRef Rest = Header ? File.contents(*Header) : ""; !Rest.empty();) {
    size_t Size =
        Rest.size() >= 4 && Rest[0] == Sized ? read16le(Rest.data() + 2) : 0;
    if (Rest.size() < 4 + Size)
      return false;
    Visit(Rest[1], Rest[0] == Sized ? Rest.substr(4, Size) : Rest.substr(2, 2));
    Rest = Rest.drop_front(4 + Size);
  }
  return true;
}

ImageFacts describeCubin(const ElfFile &File) {
  constexpr uint8_t ForOneGPU = 9;
  uint32_t Flags = File.header().e_flags;
  bool IsOld = File.header().e_ident[EI_ABIVERSION] <= ELFABIVERSION_CUDA_V1;
  bool IsSpecific =
      Flags & (IsOld ? EF_CUDA_ACCELERATORS_V1 : EF_CUDA_ACCELERATORS);
  forEachAttribute(File, File.findSection(".nv.compat"),
                   [&](uint8_t Name, StringRef Value) {
                     IsSpecific |= Name == ForOneGPU && Value.starts_with("\1");
                   });
  return {{.Triple = nvidiaRules().Traits.Triple.str(),
           .Arch = "sm_" +
                   utostr((IsOld ? Flags : Flags >> EF_CUDA_SM_OFFSET) &
                          EF_CUDA_SM) +
                   (IsSpecific ? "a" : "")},
          File.isRelocatable()};
}

/// \p Header is a kernel's own .nv.info. The second form of a record is for
/// kernels with more than 4 KiB of parameters.
static std::vector<uint64_t> readParameters(const ElfFile &File,
                                            const ElfFile::Section *Header) {
  constexpr uint8_t Parameter = 0x17, WideParameter = 0x45;
  std::map<uint16_t, uint64_t> ByPlace;
  forEachAttribute(File, Header, [&](uint8_t Name, StringRef Value) {
    if ((Name == Parameter || Name == WideParameter) && Value.size() == 12)
      ByPlace[read16le(Value.data() + 4)] =
          Name == Parameter ? read32le(Value.data() + 8) >> 18
                            : read16le(Value.data() + 8);
  });
  auto Sizes = make_second_range(ByPlace);
  return {Sizes.begin(), Sizes.end()};
}

Expected<Kernels> readCubinKernels(const ElfFile &File) {
  constexpr uint8_t IsEntry = 0x10, StackSize = 0x12, RegisterCount = 0x2f;
  DenseMap<StringRef, uint64_t> SharedSizes;
  DenseMap<StringRef, const ElfFile::Section *> Details;
  for (const ElfFile::Section &Header : File.sections())
    if (StringRef Name = File.name(Header); Name.consume_front(".nv.shared."))
      SharedSizes[Name] = Header.sh_size;
    else if (Name.consume_front(".nv.info."))
      Details[Name] = &Header;

  Kernels Found;
  DenseMap<uint64_t, size_t> BySymbol;
  for (auto [Index, Symbol] : enumerate(File.symbols())) {
    const ElfFile::Section *Text = File.sectionOf(Symbol);
    if (Symbol.getType() != STT_FUNC || !(Symbol.st_other & IsEntry) || !Text)
      continue;
    BySymbol[Index] = Found.size();
    // Older cubins have the registers only here.
    Found.push_back({.Name = File.name(Symbol).str(),
                     .Registers = Text->sh_info >> 24,
                     .Stack = 0,
                     .Shared = SharedSizes.lookup(File.name(Symbol)),
                     .Code = File.contents(*Text),
                     .Parameters = readParameters(
                         File, Details.lookup(File.name(Symbol)))});
  }
  if (!forEachAttribute(File, File.findSection(".nv.info"),
                        [&](uint8_t Name, StringRef Value) {
                          auto At = BySymbol.find(
                              Value.size() == 8 ? read32le(Value.data()) : 0);
                          if (Value.size() != 8 || At == BySymbol.end())
                            return;
                          uint32_t Figure = read32le(Value.data() + 4);
                          if (Name == RegisterCount)
                            Found[At->second].Registers = Figure;
                          // Recursion leaves it unknown.
                          if (Name == StackSize)
                            Found[At->second].Stack =
                                Figure == UINT32_MAX ? std::nullopt
                                                     : std::optional(Figure);
                        }))
    return createStringError("the cubin's section .nv.info is truncated");
  return Found;
}

StringRef ptxTarget(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  bool HasVersion = false;
  for (StringRef Line : split(Text.take_front(1 << 16), '\n')) {
    Line = Line.trim();
    if (HasVersion && Line.consume_front(".target") &&
        Line.ltrim().starts_with("sm_"))
      return Line.ltrim().take_while(
          [](char C) { return isAlnum(C) || C == '_'; });
    HasVersion |= Line.starts_with(".version");
    if (!HasVersion && !Line.empty() && !Line.starts_with("//"))
      break;
  }
  return "";
}

/// Of a declaration such as ".global .align 4 .b8 table[16] = {1, 2};".
static Symbol readDeclaration(StringRef Text) {
  Symbol Declared{.Defined = true, .Size = 1};
  SmallVector<StringRef> Words;
  SplitString(Text.split('=').first, Words, " \t\r\n[];");
  for (StringRef Word : Words) {
    uint64_t Number = 0;
    if (Word == ".extern")
      Declared.Defined = false;
    else if (Word.starts_with(".") && to_integer(Word.substr(2), Number))
      Declared.Size *= Word[1] == 'v' ? Number : Number / 8;
    else if (!Declared.Name.empty() && to_integer(Word, Number))
      Declared.Size *= Number;
    else if (!Word.starts_with(".") && !isDigit(Word.front()))
      Declared.Name = Word;
  }
  return Declared;
}

std::vector<Symbol> readPtxVariables(StringRef Text) {
  std::vector<Symbol> Found;
  for (StringRef Line : split(Text, '\n')) {
    StringRef Rest = Line;
    for (StringRef Linkage : {".visible ", ".weak ", ".common ", ".extern "})
      Rest.consume_front(Linkage);
    if (Rest.starts_with(".global ") || Rest.starts_with(".const "))
      Found.push_back(readDeclaration(Line));
  }
  return Found;
}

Kernels readPtxKernels(StringRef Text) {
  Kernels Found;
  const char *Start = nullptr;
  int64_t Depth = 0;
  for (StringRef Whole : split(Text, '\n')) {
    StringRef Line = Whole.split("//").first, Rest = Line.ltrim();
    std::ignore = Rest.consume_front(".visible") || Rest.consume_front(".weak");
    if (Rest = Rest.ltrim(); Rest.consume_front(".entry")) {
      Start = Line.begin();
      Depth = 0;
      Found.push_back({Rest.split('(').first.trim().str()});
    }
    if (size_t At = Line.find(".param "); Start && !Depth && At != Line.npos)
      for (StringRef Each : split(Line.substr(At).split(')').first, ','))
        if (!Each.trim().empty())
          Found.back().Parameters.push_back(readDeclaration(Each).Size);
    Depth += static_cast<int64_t>(Line.count('{') - Line.count('}'));
    // A declaration ends without a body.
    if (Start && !Depth && Line.find_first_of("};") != StringRef::npos) {
      if (Line.contains('}'))
        Found.back().Code = StringRef(Start, Line.rtrim().end() - Start);
      Start = nullptr;
    }
  }
  erase_if(Found, [](const KernelFacts &Each) { return !Each.Code; });
  return Found;
}

} // namespace offload
