#include "bundler/Symbols.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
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
    Symbols.push_back({.Name = Sym.getName().str(),
                       .Defined = !Sym.isUndefined(),
                       .Global = Sym.isGlobal() && !Sym.isFormatSpecific(),
                       .Weak = Sym.isWeak() || Sym.isFormatSpecific(),
                       .Section = Sym.getSectionName().str()});
  return Symbols;
}

Expected<std::vector<Symbol>> readSymbols(StringRef Bytes) {
  MemoryBufferRef Buffer(Bytes, "");
  if (identify_magic(Bytes) == file_magic::bitcode)
    return readBitcodeSymbols(Buffer);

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

Error takeDefiners(ArrayRef<StringRef> Files, ArrayRef<std::string> Names,
                   std::vector<bool> &Taken) {
  std::vector<std::vector<Symbol>> Symbols(Files.size());
  StringMap<size_t> FirstDefiner;
  for (size_t Index = 0; Index < Files.size(); ++Index) {
    if (Error E = readSymbols(Files[Index]).moveInto(Symbols[Index]))
      return createFileError(Names[Index], std::move(E));
    for (const Symbol &Sym : Symbols[Index])
      if (Sym.isExported())
        FirstDefiner.try_emplace(Sym.Name, Index);
  }

  StringSet<> Defined;
  std::vector<StringRef> Needed;
  auto Take = [&](size_t Index) {
    Taken[Index] = true;
    for (const Symbol &Sym : Symbols[Index]) {
      if (Sym.isExported())
        Defined.insert(Sym.Name);
      else if (Sym.isNeeded())
        Needed.emplace_back(Sym.Name);
    }
  };
  for (size_t Index = 0; Index < Files.size(); ++Index)
    if (Taken[Index])
      Take(Index);
  for (size_t Next = 0; Next < Needed.size(); ++Next) {
    auto Definer = FirstDefiner.find(Needed[Next]);
    if (Definer != FirstDefiner.end() && !Defined.contains(Needed[Next]))
      Take(Definer->second);
  }
  return Error::success();
}

} // namespace offload
