#include "wrapper/edit/TableEdits.h"
#include "runtime-glue/EntryTable.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "wrapper/output/ObjectCopy.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"
#include <map>

using namespace llvm;

namespace offload {

using Section = ElfFile::Section;

static bool isEntry(const User *Value) {
  if (const auto *Global = dyn_cast<GlobalValue>(Value))
    return Global->getSection() == EntrySection;
  return isa<Constant>(Value) && all_of(Value->users(), isEntry);
}

/// The relocations of the entry table, if it is in one piece and they are of
/// the plain kind.
static const Section *editableRelocations(const ElfFile &File) {
  const Section *Found = nullptr;
  for (const Section &Header : File.sections()) {
    if (Header.sh_info >= File.sections().size() ||
        !(Header.sh_flags & ELF::SHF_INFO_LINK) ||
        File.name(File.sections()[Header.sh_info]) != EntrySection)
      continue;
    if (Found || Header.sh_type != ELF::SHT_RELA)
      return nullptr;
    Found = &Header;
  }
  return Found;
}

static Error findUses(const ElfFile &File, Strings &Used) {
  std::map<std::pair<const Section *, uint64_t>, const ElfFile::Sym *> ByEnd;
  bool CanEdit = editableRelocations(File);
  for (const ElfFile::Sym &Symbol : File.symbols()) {
    if (!Symbol.isExternal() || Symbol.getType() != ELF::STT_OBJECT)
      continue;
    ByEnd[{File.sectionOf(Symbol), Symbol.st_value + Symbol.st_size}] = &Symbol;
    if (!CanEdit)
      Used.push_back(File.name(Symbol).str());
  }
  return File.forEachRelocation(
      [&](const Section *Target) {
        return Target && (Target->sh_flags & ELF::SHF_ALLOC) &&
               File.name(*Target) != EntrySection;
      },
      [&](const Section *, const ElfFile::Relocation &Place) {
        const ElfFile::Sym *Symbol = &File.symbolOf(Place);
        // -fno-semantic-interposition refers to a variable by its section.
        if (Symbol->getType() == ELF::STT_SECTION) {
          bool FromNext =
              Place.getType(/*isMips64EL=*/false) == ELF::R_X86_64_PC32;
          uint64_t Offset = Place.r_addend + (FromNext ? 4 : 0);
          auto At = ByEnd.upper_bound({File.sectionOf(*Symbol), Offset});
          if (At != ByEnd.end() && At->first.first == File.sectionOf(*Symbol) &&
              At->second->st_value <= Offset)
            Symbol = At->second;
        }
        if (Symbol->isExternal() && Symbol->getType() == ELF::STT_OBJECT)
          Used.push_back(File.name(*Symbol).str());
      });
}

Expected<Strings> variablesInUse(StringRef Object) {
  Strings Used;
  if (isBitcode(Object)) {
    if (Error E = inspectBitcode(Object, [&](Module &M) {
          Error Broken = M.materializeAll();
          for (const GlobalVariable &Global : M.globals())
            if (!all_of(Global.users(), isEntry))
              Used.push_back(Global.getName().str());
          return Broken;
        }))
      return E;
    return Used;
  }
  Expected<ElfFile> File = ElfFile::open(Object);
  if (Error E = File ? findUses(*File, Used) : File.takeError())
    return E;
  return Used;
}

template <class Part> static MutableArrayRef<Part> partsOf(StringRef Bytes) {
  return {reinterpret_cast<Part *>(const_cast<char *>(Bytes.data())),
          Bytes.size() / sizeof(Part)};
}

/// Closes up the table and its relocations in place, and blanks the names.
static void compactTable(const ElfFile &File, const StringSet<> &Variables) {
  const Section &Places = *editableRelocations(File);
  const Section &Table = File.sections()[Places.sh_info];
  auto Entries = partsOf<StoredEntry>(File.contents(Table));
  auto Relocations = partsOf<ElfFile::Relocation>(File.contents(Places));

  std::vector<bool> Dropped(Entries.size());
  for (const ElfFile::Relocation &Place : Relocations) {
    size_t Index = Place.r_offset / sizeof(StoredEntry);
    if (Place.r_offset % sizeof(StoredEntry) != offsetof(StoredEntry, Name) ||
        Index >= Entries.size())
      continue;
    StringRef Name = File.stringOf(Place);
    Dropped[Index] = Variables.contains(Name);
    if (Dropped[Index])
      fill(partsOf<char>(Name), 0);
  }

  // How far each entry, and the table's end, moves down.
  std::vector<uint64_t> Shift = {0};
  for (size_t Index = 0; Index < Entries.size(); ++Index) {
    Entries[Index - Shift.back() / sizeof(StoredEntry)] = Entries[Index];
    Shift.push_back(Shift.back() + (Dropped[Index] ? sizeof(StoredEntry) : 0));
  }
  auto IndexAt = [&](uint64_t Offset) {
    return std::min<size_t>(Offset / sizeof(StoredEntry), Entries.size());
  };
  Dropped.push_back(true);
  File.editRelocations(&Table, [&](ElfFile::Relocation &Place) {
    size_t Index = IndexAt(Place.r_offset);
    Place.r_offset -= Shift[Index];
    return !Dropped[Index];
  });
  for (const ElfFile::Sym &Symbol : File.symbols())
    if (File.sectionOf(Symbol) == &Table)
      ElfFile::edit(Symbol).st_value -= Shift[IndexAt(Symbol.st_value)];
  ElfFile::edit(Table).sh_size -= Shift.back();
}

Expected<std::string> removeEntries(StringRef Object,
                                    ArrayRef<std::string> Variables) {
  Strings Symbols;
  for (const std::string &Name : Variables)
    append_values(Symbols, EntrySymbolPrefix.str() + Name, Name);
  if (isBitcode(Object))
    return editBitcode(Object, [&](Module &M) {
      for (const std::string &Name : Symbols) {
        if (GlobalVariable *Global = M.getNamedGlobal(Name)) {
          Global->removeDeadConstantUsers();
          if (Global->use_empty())
            Global->eraseFromParent();
        }
      }
    });

  std::string Bytes = Object.str();
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  compactTable(*File, StringSet<>(from_range, Variables));
  return copyObject(Bytes,
                    {.LocalSymbols = Symbols, .UnneededSymbols = Symbols});
}

Expected<std::string> makeTableWritable(StringRef Object) {
  if (isBitcode(Object))
    return editBitcode(Object, [](Module &M) {
      for (GlobalVariable &Global : M.globals())
        if (Global.getSection() == EntrySection)
          Global.setConstant(false);
    });
  std::string Bytes = Object.str();
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  for (const Section &Header : File->sections())
    if (File->name(Header) == EntrySection)
      ElfFile::edit(Header).sh_flags |= ELF::SHF_WRITE;
  return Bytes;
}

} // namespace offload
