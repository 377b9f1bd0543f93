// An object from Clang's older HIP driver has no entry table. Its constructor
// passes each device name to the runtime, so those are the strings that the
// constructor refers to.

#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/EntryTable.h"
#include "runtime-glue/HostEntries.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

using Entries = std::vector<HostEntry>;

/// The second is inlined into the first when Clang optimizes.
static constexpr StringLiteral Registrars[] = {"__hip_module_ctor",
                                               "__hip_register_globals"};

static Error readModuleCalls(Module &M, Entries &Found) {
  constexpr unsigned NameArgument = 3;
  for (StringRef Registrar : Registrars) {
    Function *Body = M.getFunction(Registrar);
    if (!Body)
      continue;
    if (Error E = Body->materialize())
      return E;
    for (const Instruction &Each : instructions(*Body)) {
      const auto *Call = dyn_cast<CallBase>(&Each);
      StringRef Name;
      if (!Call || Call->arg_size() <= NameArgument + 2 ||
          !getConstantStringInfo(Call->getArgOperand(NameArgument), Name))
        continue;
      HostEntry &Entry =
          Found.emplace_back(HostEntry{object::OFK_HIP, 0, 0, Name.str()});
      StringRef Callee = Call->getCalledOperand()->getName();
      bool IsManaged = Callee == "__hipRegisterManagedVar";
      if (!IsManaged && Callee != "__hipRegisterVar")
        continue;
      Entry.Flags = IsManaged ? EntryManaged : EntryGlobal;
      if (const auto *Size = dyn_cast<ConstantInt>(
              Call->getArgOperand(NameArgument + (IsManaged ? 1 : 2))))
        Entry.Size = Size->getZExtValue();
    }
  }
  return Error::success();
}

/// The strings that the functions named \p Functions refer to.
static Expected<SetVector<StringRef>>
stringsUsedBy(const ElfFile &File, ArrayRef<StringLiteral> Functions) {
  using Section = ElfFile::Section;
  SetVector<StringRef> Names;
  for (const ElfFile::Sym &Body : File.symbols()) {
    if (!is_contained(Functions, File.name(Body)))
      continue;
    if (Error E = File.forEachRelocation(
            [&](const Section *Code) { return Code == File.sectionOf(Body); },
            [&](const Section *, const ElfFile::Relocation &Place) {
              const ElfFile::Sym &Symbol = File.symbolOf(Place);
              const Section *Text = File.sectionOf(Symbol);
              if (Place.r_offset - Body.st_value >= Body.st_size || !Text ||
                  !(Text->sh_flags & ELF::SHF_STRINGS))
                return;
              // Beside a symbol, an addend only corrects for the instruction.
              bool IsOffset = Symbol.getType() == ELF::STT_SECTION;
              Names.insert(stringAt(File.contents(*Text),
                                    IsOffset ? uint64_t(Place.r_addend)
                                             : uint64_t(Symbol.st_value)));
            }))
      return E;
  }
  return Names;
}

Expected<Entries> readCudaRegistrationCalls(const ElfFile &File) {
  Expected<SetVector<StringRef>> Names =
      stringsUsedBy(File, StringLiteral("__cuda_register_globals"));
  if (!Names)
    return Names.takeError();
  StringMap<const ElfFile::Section *> Variables;
  for (const ElfFile::Sym &Symbol : File.symbols())
    if (Symbol.getType() == ELF::STT_OBJECT)
      Variables[File.name(Symbol)] = File.sectionOf(Symbol);
  Entries Found;
  for (StringRef Name : *Names) {
    const ElfFile::Section *Home = Variables.lookup(withoutCompilationID(Name));
    Found.push_back({.Kind = object::OFK_Cuda,
                     .Name = Name.str(),
                     .IsEmptyVariable = Home != nullptr,
                     .IsReadOnly = Home && !(Home->sh_flags & ELF::SHF_WRITE)});
  }
  return Found;
}

static Error readObjectCalls(const ElfFile &File, Entries &Found) {
  StringMap<uint64_t> Sizes;
  StringSet<> Globals;
  for (const ElfFile::Sym &Symbol : File.symbols()) {
    Sizes.try_emplace(File.name(Symbol), Symbol.st_size);
    for (const std::string &Kernel : kernelsOfStub(File.name(Symbol)))
      Sizes[Kernel] = 0;
    if (Symbol.isExternal())
      Globals.insert(File.name(Symbol));
  }
  SetVector<StringRef> Names;
  if (Error E = stringsUsedBy(File, Registrars).moveInto(Names))
    return E;

  // A sanitizer adds strings of its own, and pads the variables.
  bool Padded = Sizes.contains("__asan_init");
  for (StringRef Name : Names) {
    StringRef Shadow = withoutCompilationID(Name);
    if (!Sizes.contains(Shadow))
      continue;
    HostEntry &Entry = Found.emplace_back(
        HostEntry{object::OFK_HIP, EntryGlobal, 0, Name.str(), {Shadow.str()}});
    if (std::string Value = (Shadow + ManagedSuffix).str();
        Sizes.contains(Value)) {
      Entry.Flags = EntryManaged;
      Entry.Shadows.push_back(Value);
    }
    Entry.Size = Padded ? 0 : Sizes[Entry.Shadows.back()];
    if (!Globals.contains(Shadow))
      Entry.Shadows.clear();
  }
  return Error::success();
}

Expected<Entries> readRegistrationCalls(StringRef Bytes) {
  Entries Found;
  if (isBitcode(Bytes)) {
    if (Error E = inspectBitcode(
            Bytes, [&](Module &M) { return readModuleCalls(M, Found); }))
      return E;
  } else if (ElfFile::recognizes(Bytes)) {
    Expected<ElfFile> File = ElfFile::open(Bytes);
    if (Error E = File ? readObjectCalls(*File, Found) : File.takeError())
      return E;
  }
  return Found;
}

} // namespace offload
