#include "support/files/Symbols.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Object/IRObjectFile.h"
#include "llvm/Object/IRSymtab.h"

using namespace llvm;
using namespace llvm::object;

namespace offload {

static Expected<std::vector<Symbol>> readBitcodeSymbols(MemoryBufferRef Bytes) {
  Expected<IRSymtabFile> File = readIRSymtab(Bytes);
  if (!File)
    return File.takeError();
  std::vector<Symbol> Symbols;
  for (const irsymtab::Symbol &Sym : File->TheReader.symbols())
    Symbols.push_back(
        {.Name = Sym.getName().str(),
         .Defined = !Sym.isUndefined(),
         .Global = Sym.isGlobal() && !Sym.isFormatSpecific(),
         .Weak = Sym.isWeak() || Sym.isFormatSpecific(),
         .Hidden = Sym.getVisibility() == GlobalValue::HiddenVisibility,
         .Section = Sym.getSectionName().str(),
         .Retained = Sym.isUsed()});
  return Symbols;
}

static Expected<std::vector<Symbol>> readElfSymbols(StringRef Bytes) {
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  std::vector<Symbol> Symbols;
  Symbols.reserve(File->symbols().size());
  for (const ElfFile::Sym &Sym : File->symbols())
    if (Sym.st_name && Sym.getType() != ELF::STT_FILE &&
        Sym.getType() != ELF::STT_SECTION)
      Symbols.push_back({.Name = File->name(Sym).str(),
                         .Defined = Sym.isDefined(),
                         .Global = Sym.isExternal(),
                         .Weak = Sym.getBinding() == ELF::STB_WEAK,
                         .Hidden = Sym.getVisibility() == ELF::STV_HIDDEN,
                         .Size = Sym.st_size});
  return Symbols;
}

Expected<std::vector<Symbol>> readSymbols(StringRef Bytes) {
  MemoryBufferRef Buffer(Bytes, "");
  if (isBitcode(Bytes))
    return readBitcodeSymbols(Buffer);
  if (ElfFile::recognizes(Bytes))
    return readElfSymbols(Bytes);

  auto File = ObjectFile::createObjectFile(Buffer);
  if (!File)
    return File.takeError();
  std::vector<Symbol> Symbols;
  for (const SymbolRef &Sym : (*File)->symbols()) {
    StringRef Name;
    uint32_t Flags = 0;
    if (Error E = Sym.getName().moveInto(Name))
      return E;
    if (Error E = Sym.getFlags().moveInto(Flags))
      return E;
    if (Flags & SymbolRef::SF_FormatSpecific)
      continue;
    Symbols.push_back(
        {.Name = Name.str(),
         .Defined = !(Flags & SymbolRef::SF_Undefined),
         .Global = bool(Flags & SymbolRef::SF_Global),
         .Weak = bool(Flags & SymbolRef::SF_Weak),
         .Size = (*File)->isELF() ? ELFSymbolRef(Sym).getSize() : 0});
  }
  return Symbols;
}

ArrayRef<Symbol> SymbolCache::of(StringRef Bytes) {
  if (Bytes.empty())
    return {};
  auto [At, IsNew] = Files.try_emplace(Bytes.data());
  if (IsNew)
    consumeError(readSymbols(Bytes).moveInto(At->second));
  return At->second;
}

void takeDefiners(ArrayRef<StringRef> Files, SymbolCache &Symbols,
                  std::vector<bool> &Taken) {
  if (!is_contained(Taken, false))
    return;
  DenseSet<StringRef> Defined;
  std::vector<StringRef> Needed;
  auto Take = [&](size_t Index) {
    Taken[Index] = true;
    for (const Symbol &Sym : Symbols.of(Files[Index])) {
      if (Sym.isExported())
        Defined.insert(Sym.Name);
      else if (Sym.isNeeded())
        Needed.emplace_back(Sym.Name);
    }
  };
  for (size_t Index = 0; Index < Files.size(); ++Index)
    if (Taken[Index])
      Take(Index);
  if (all_of(Needed, [&](StringRef Name) { return Defined.contains(Name); }))
    return;

  DenseMap<StringRef, size_t> FirstDefiner;
  for (size_t Index = 0; Index < Files.size(); ++Index)
    if (!Taken[Index])
      for (const Symbol &Sym : Symbols.of(Files[Index]))
        if (Sym.isExported())
          FirstDefiner.try_emplace(Sym.Name, Index);
  for (size_t Next = 0; Next < Needed.size(); ++Next) {
    auto Definer = FirstDefiner.find(Needed[Next]);
    if (Definer != FirstDefiner.end() && !Defined.contains(Needed[Next]))
      Take(Definer->second);
  }
}

} // namespace offload
