#include "support/files/ElfFile.h"

using namespace llvm;
using namespace llvm::ELF;

namespace offload {

StringRef stringAt(StringRef Table, uint64_t Offset) {
  return Table.substr(Offset).split('\0').first;
}

bool ElfFile::recognizes(StringRef Bytes) {
  return Bytes.starts_with("\177ELF\2\1");
}

Expected<ElfFile> ElfFile::open(StringRef Bytes) {
  if (!recognizes(Bytes))
    return createStringError("not a 64-bit little-endian ELF file");
  auto File = object::ELF64LEFile::create(Bytes);
  if (!File)
    return File.takeError();
  ElfFile Opened(std::move(*File));
  if (Error E = Opened.readTables())
    return E;
  return Opened;
}

Error ElfFile::readTables() {
  if (Error E = File.sections().moveInto(Sections))
    return E;
  if (Error E = File.getSectionStringTable(Sections).moveInto(SectionNames))
    return E;
  const Section *Table = nullptr;
  for (const Section &Header : Sections) {
    if (Header.sh_type == SHT_SYMTAB ||
        (Header.sh_type == SHT_DYNSYM && !Table))
      Table = &Header;
    if (Header.sh_type == SHT_SYMTAB_SHNDX)
      if (Error E = File.getSHNDXTable(Header).moveInto(ExtendedIndexes))
        return E;
  }
  if (!Table)
    return Error::success();
  if (Error E = File.symbols(Table).moveInto(Symbols))
    return E;
  return File.getStringTableForSymtab(*Table).moveInto(SymbolNames);
}

ElfFile ElfFile::stripped() const {
  ElfFile Copy = *this;
  Copy.Symbols = {};
  Copy.ExtendedIndexes = {};
  for (const Section &Header : Sections) {
    if (Header.sh_type != SHT_DYNSYM)
      continue;
    consumeError(File.symbols(&Header).moveInto(Copy.Symbols));
    consumeError(
        File.getStringTableForSymtab(Header).moveInto(Copy.SymbolNames));
  }
  return Copy;
}

ArrayRef<object::ELF64LE::Phdr> ElfFile::segments() const {
  return expectedToOptional(File.program_headers())
      .value_or(object::ELF64LE::PhdrRange());
}

bool ElfFile::isRelocatable() const {
  return File.getHeader().e_type == ET_REL;
}

Error ElfFile::checkNames() const {
  constexpr uint64_t TimesFileSize = 16;
  uint64_t Total = 0;
  auto Overflows = [&](const auto &Named) {
    Total += name(Named).size();
    return Total > TimesFileSize * File.getBufSize();
  };
  if (any_of(Sections, Overflows) || any_of(Symbols, Overflows))
    return createStringError("its names come to more than " +
                             Twine(TimesFileSize) + " times its size");
  return Error::success();
}

StringRef ElfFile::name(const Section &Header) const {
  return stringAt(SectionNames, Header.sh_name);
}

StringRef ElfFile::name(const Sym &Symbol) const {
  return stringAt(SymbolNames, Symbol.st_name);
}

StringRef ElfFile::contents(const Section &Header) const {
  if (Header.sh_type == SHT_NOBITS)
    return "";
  return StringRef(reinterpret_cast<const char *>(File.base()),
                   File.getBufSize())
      .substr(Header.sh_offset, Header.sh_size);
}

StringRef ElfFile::contents(const Sym &Symbol) const {
  const Section *Home = sectionOf(Symbol);
  return Home ? contents(*Home).substr(Symbol.st_value - Home->sh_addr,
                                       Symbol.st_size)
              : "";
}

const ElfFile::Section *ElfFile::findSection(StringRef Name) const {
  const Section *Found = find_if(
      Sections, [&](const Section &Header) { return name(Header) == Name; });
  return Found == Sections.end() ? nullptr : Found;
}

const object::ELF64LE::Word *ElfFile::extendedIndex(const Sym &Symbol) const {
  size_t Index = &Symbol - Symbols.data();
  return Index < ExtendedIndexes.size() ? &ExtendedIndexes[Index] : nullptr;
}

const ElfFile::Section *ElfFile::sectionOf(const Sym &Symbol) const {
  uint32_t Index = Symbol.st_shndx;
  // nvlink gives the section whose number is SHN_COMMON no extended index.
  bool IsNumber = Index == SHN_COMMON && Symbol.getType() == STT_FUNC;
  if (Index == SHN_XINDEX && extendedIndex(Symbol))
    Index = *extendedIndex(Symbol);
  else if (Index >= SHN_LORESERVE && !IsNumber)
    return nullptr;
  return Index != SHN_UNDEF && Index < Sections.size() ? &Sections[Index]
                                                       : nullptr;
}

const ElfFile::Sym &ElfFile::symbolOf(const Relocation &Place) const {
  static const Sym None = {};
  uint32_t Index = Place.getSymbol(/*isMips64EL=*/false);
  return Index < Symbols.size() ? Symbols[Index] : None;
}

StringRef ElfFile::stringOf(const Relocation &Pointer) const {
  const Sym &Symbol = symbolOf(Pointer);
  const Section *Text = sectionOf(Symbol);
  return Text ? stringAt(contents(*Text), Symbol.st_value + Pointer.r_addend)
              : "";
}

Expected<std::vector<ElfFile::Relocation>>
ElfFile::relocations(const Section &Header) const {
  if (Header.sh_type == SHT_ANDROID_RELA)
    return File.android_relas(Header);
  if (Header.sh_type == SHT_CREL) {
    auto Both = File.crels(Header);
    if (!Both)
      return Both.takeError();
    return std::move(Both->second);
  }
  if (Header.sh_type == SHT_RELA) {
    auto Plain = File.relas(Header);
    if (!Plain)
      return Plain.takeError();
    return Plain->vec();
  }
  auto Short = File.rels(Header);
  if (!Short)
    return Short.takeError();
  std::vector<Relocation> Widened(Short->size());
  for (auto [From, To] : zip(*Short, Widened)) {
    To.r_offset = From.r_offset;
    To.r_info = From.r_info;
  }
  return Widened;
}

Error ElfFile::forEachRelocation(
    function_ref<bool(const Section *)> Wanted,
    function_ref<void(const Section *, const Relocation &)> Visit) const {
  for (const Section &Header : Sections) {
    if (!is_contained({SHT_RELA, SHT_REL, SHT_CREL, SHT_ANDROID_RELA},
                      Header.sh_type.value()))
      continue;
    bool IsDynamic = Header.sh_flags & SHF_ALLOC;
    if (!IsDynamic && Header.sh_info >= Sections.size())
      return createStringError("'" + name(Header) + "' relocates no section");
    const Section *Target = IsDynamic ? nullptr : &Sections[Header.sh_info];
    if (!Wanted(Target))
      continue;
    Expected<std::vector<Relocation>> Places = relocations(Header);
    if (!Places)
      return Places.takeError();
    for (const Relocation &Place : *Places)
      Visit(Target, Place);
  }
  return Error::success();
}

void ElfFile::editRelocations(const Section *Target,
                              function_ref<bool(Relocation &)> Keep) const {
  for (const Section &Header : Sections) {
    if ((Header.sh_type != SHT_RELA && Header.sh_type != SHT_REL) ||
        (Target && Header.sh_info != Target - Sections.data()))
      continue;
    // The short form is the long one without its last field.
    size_t Size = Header.sh_type == SHT_RELA ? sizeof(Relocation)
                                             : sizeof(object::ELF64LE::Rel);
    StringRef Bytes = contents(Header);
    size_t Kept = 0;
    for (size_t At = 0; At + Size <= Bytes.size(); At += Size) {
      Relocation Place = {};
      std::memcpy(static_cast<void *>(&Place), Bytes.bytes_begin() + At, Size);
      if (!Keep(Place))
        continue;
      std::memcpy(&edit(Bytes.bytes_begin()[Kept]), &Place, Size);
      Kept += Size;
    }
    edit(Header).sh_size = Kept;
  }
}

} // namespace offload
