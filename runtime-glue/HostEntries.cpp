#include "runtime-glue/HostEntries.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/EntryTable.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

using Entries = std::vector<HostEntry>;
using Section = ElfFile::Section;

/// OpenMP's "requires" directive travels as an entry too.
static bool namesSymbol(const HostEntry &Entry) {
  constexpr uint32_t Requires = 0x10;
  return Entry.Kind != object::OFK_None &&
         (Entry.Kind != object::OFK_OpenMP || !(Entry.Flags & Requires));
}

static HostEntry withoutNames(const StoredEntry &Stored) {
  return {.Kind = static_cast<OffloadKind>(Stored.Kind.value()),
          .Flags = Stored.Flags,
          .Size = Stored.Size,
          .Layout = static_cast<uint32_t>(Stored.Data >> LayoutNoteShift)};
}

static Expected<ArrayRef<StoredEntry>> asEntries(StringRef Table) {
  if (Table.size() % sizeof(StoredEntry))
    return createStringError("its entry table has " + Twine(Table.size()) +
                             " bytes, which is no multiple of " +
                             Twine(sizeof(StoredEntry)));
  return ArrayRef(reinterpret_cast<const StoredEntry *>(Table.data()),
                  Table.size() / sizeof(StoredEntry));
}

static Error readObjectTable(const ElfFile &File, StringRef Name,
                             Entries &Found) {
  DenseMap<const Section *, size_t> First;
  for (const Section &Header : File.sections()) {
    if (File.name(Header) != Name)
      continue;
    Expected<ArrayRef<StoredEntry>> Table = asEntries(File.contents(Header));
    if (!Table)
      return Table.takeError();
    First[&Header] = Found.size();
    append_range(Found, map_range(*Table, withoutNames));
  }
  DenseSet<std::pair<const Section *, uint64_t>> EmptyVariables;
  for (const ElfFile::Sym &Symbol : File.symbols())
    if (Symbol.getType() == ELF::STT_OBJECT && !Symbol.st_size)
      EmptyVariables.insert({File.sectionOf(Symbol), Symbol.st_value});
  return File.forEachRelocation(
      [&](const Section *Target) { return First.contains(Target); },
      [&](const Section *Target, const ElfFile::Relocation &Place) {
        if (Place.r_offset >= File.contents(*Target).size())
          return;
        HostEntry &Entry =
            Found[First[Target] + Place.r_offset / sizeof(StoredEntry)];
        const ElfFile::Sym &Symbol = File.symbolOf(Place);
        uint64_t Field = Place.r_offset % sizeof(StoredEntry);
        if (Field == offsetof(StoredEntry, Address) && !Entry.Size)
          Entry.IsEmptyVariable = EmptyVariables.contains(
              {File.sectionOf(Symbol), Symbol.st_value + Place.r_addend});
        if (const Section *Home = File.sectionOf(Symbol);
            Home && Field == offsetof(StoredEntry, Address) && Entry.Size)
          Entry.IsReadOnly = !(Home->sh_flags & ELF::SHF_WRITE) ||
                             File.name(*Home).starts_with(".data.rel.ro");
        if (Field == offsetof(StoredEntry, Name))
          Entry.Name = File.stringOf(Place);
        else if (Symbol.isExternal())
          Entry.Shadows.push_back(File.name(Symbol).str());
      });
}

/// What a linked file holds from \p Address to the end of that section.
static StringRef bytesAt(const ElfFile &File, uint64_t Address) {
  for (const Section &Header : File.sections())
    if (StringRef Bytes = File.contents(Header);
        (Header.sh_flags & ELF::SHF_ALLOC) &&
        Address - Header.sh_addr < Bytes.size())
      return Bytes.drop_front(Address - Header.sh_addr);
  return "";
}

/// The addresses that the registration code walks. A linker script can have put
/// the table into another section.
static std::pair<uint64_t, uint64_t> tableBounds(const ElfFile &File,
                                                 StringRef TableName) {
  std::pair<uint64_t, uint64_t> Bounds;
  if (const Section *Table = File.findSection(TableName))
    Bounds = {Table->sh_addr, Table->sh_addr + Table->sh_size};
  for (const ElfFile::Sym &Symbol : File.symbols()) {
    if (Symbol.getType() == ELF::STT_FUNC || !Symbol.isDefined())
      continue;
    StringRef Name = File.name(Symbol);
    if (Name.consume_back(TableName) &&
        (Name == "__start_" || Name == "__stop_"))
      (Name == "__start_" ? Bounds.first : Bounds.second) = Symbol.st_value;
  }
  return Bounds;
}

static Error readLinkedTable(const ElfFile &File, StringRef Name,
                             Entries &Found) {
  auto [Begin, End] = tableBounds(File, Name);
  Expected<ArrayRef<StoredEntry>> Table =
      asEntries(bytesAt(File, Begin).take_front(End > Begin ? End - Begin : 0));
  if (!Table || Table->empty())
    return Table.takeError();
  std::vector<StoredEntry> Loaded = *Table;
  if (Error E = File.forEachRelocation(
          [](const Section *Target) { return !Target; },
          [&](const Section *, const ElfFile::Relocation &Place) {
            uint64_t Index = (Place.r_offset - Begin) / sizeof(StoredEntry);
            uint64_t Field = (Place.r_offset - Begin) % sizeof(StoredEntry);
            if (Index >= Loaded.size() || !Place.r_addend)
              return;
            if (Field == offsetof(StoredEntry, Name))
              Loaded[Index].Name = Place.r_addend;
            else if (Field == offsetof(StoredEntry, Address))
              Loaded[Index].Address = Place.r_addend;
          }))
    return E;
  for (const StoredEntry &Stored : Loaded) {
    HostEntry &Entry = Found.emplace_back(withoutNames(Stored));
    Entry.Name = stringAt(bytesAt(File, Stored.Name), 0);
    Entry.Address = Stored.Address;
  }
  return Error::success();
}

static void readModuleTable(const Module &M, Entries &Found) {
  for (const GlobalVariable &Global : M.globals()) {
    const auto *Fields = Global.hasInitializer()
                             ? dyn_cast<ConstantStruct>(Global.getInitializer())
                             : nullptr;
    if (Global.getSection() != EntrySection || !Fields ||
        Fields->getNumOperands() != size_t(EntryField::AuxAddress) + 1)
      continue;
    auto Field = [&](EntryField Which) {
      return Fields->getOperand(static_cast<unsigned>(Which))
          ->stripPointerCasts();
    };
    auto Number = [&](EntryField Which) {
      const auto *Value = dyn_cast<ConstantInt>(Field(Which));
      return Value ? Value->getZExtValue() : 0;
    };
    StringRef Name;
    getConstantStringInfo(Field(EntryField::Name), Name);
    HostEntry &Entry =
        Found.emplace_back(static_cast<OffloadKind>(Number(EntryField::Kind)),
                           static_cast<uint32_t>(Number(EntryField::Flags)),
                           Number(EntryField::Size), Name.str());
    Entry.Layout = Number(EntryField::Data) >> LayoutNoteShift;
    if (const auto *Shadow =
            dyn_cast<GlobalVariable>(Field(EntryField::Address))) {
      Entry.IsEmptyVariable = Shadow->getValueType()->isEmptyTy();
      Entry.IsReadOnly = Entry.Size && Shadow->isConstant();
    }
    for (EntryField Which : {EntryField::Address, EntryField::AuxAddress})
      if (const auto *Shadow = dyn_cast<GlobalValue>(Field(Which));
          Shadow && !Shadow->hasLocalLinkage())
        Entry.Shadows.push_back(Shadow->getName().str());
  }
}

Expected<Entries> readEntryTable(StringRef Bytes) {
  return readEntrySection(Bytes, EntrySection);
}

Expected<Entries> readEntrySection(StringRef Bytes, StringRef Name) {
  Entries Found;
  if (isBitcode(Bytes)) {
    if (Error E = inspectBitcode(Bytes, [&](const Module &M) {
          readModuleTable(M, Found);
          return Error::success();
        }))
      return E;
  } else if (ElfFile::recognizes(Bytes)) {
    Expected<ElfFile> File = ElfFile::open(Bytes);
    if (!File)
      return File.takeError();
    if (Error E = File->isRelocatable() ? readObjectTable(*File, Name, Found)
                                        : readLinkedTable(*File, Name, Found))
      return E;
  }
  erase_if(Found, std::not_fn(namesSymbol));
  return Found;
}

std::string describe(const HostEntry &Entry) {
  return (Entry.Size || Entry.IsEmptyVariable ? "variable " : "kernel ") +
         quotedName(Entry.Name);
}

} // namespace offload
