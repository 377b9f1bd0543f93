// Holds the host linker's output against the shared libraries that it uses.

#include "runtime-glue/DeviceNames.h"
#include "support/files/ElfFile.h"
#include "wrapper/verify/Verification.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace offload {

/// The OpenMP variables that the device code of \p File uses. Those that a
/// library has bound to its own host copy do not count.
static Strings variablesUsedBy(const ElfFile &File, bool IsLibrary) {
  DenseSet<uint64_t> Bindable;
  Strings Names;
  for (const ElfFile::Sym &Symbol : File.symbols()) {
    StringRef Name = File.name(Symbol);
    if (!Symbol.isDefined() || !Name.consume_front(VariableUserPrefix))
      continue;
    if (IsLibrary && Bindable.empty())
      consumeError(File.forEachRelocation(
          [](const ElfFile::Section *Target) { return !Target; },
          [&](const ElfFile::Section *, const ElfFile::Relocation &Place) {
            if (Place.getSymbol(/*isMips64EL=*/false))
              Bindable.insert(Place.r_offset);
          }));
    if (!IsLibrary || Bindable.contains(Symbol.st_value))
      Names.push_back(Name.str());
  }
  return Names;
}

/// Code that is not position-independent takes the address of a function's
/// entry in the PLT, and the undefined symbol then has that value. GNU ld and
/// lld refuse this for a protected function, but gold and mold do not.
static StringSet<> stubsWithOtherAddress(const ElfFile &Output) {
  StringSet<> Names;
  for (const ElfFile::Sym &Symbol : Output.symbols())
    if (Symbol.isUndefined() && Symbol.st_value &&
        !kernelsOfStub(Output.name(Symbol)).empty())
      Names.insert(Output.name(Symbol));
  return Names;
}

Strings verifyLibraries(const LinkContext &Link, StringRef Output,
                        StringRef OutputName) {
  std::optional<ElfFile> Own = expectedToOptional(ElfFile::open(Output));
  if (!Own || Own->isRelocatable())
    return {};
  Strings Problems;
  StringMap<std::string> Users;
  for (const std::string &Name : variablesUsedBy(*Own, Link.Line.Shared))
    Users[Name] = OutputName;
  StringSet<> Moved = stubsWithOtherAddress(Own->stripped());
  for (const OtherInput &Input : Link.Inputs.Others) {
    std::optional<ElfFile> Library =
        Input.Role == OtherInput::SharedLibrary
            ? expectedToOptional(ElfFile::open(Input.Bytes))
            : std::nullopt;
    if (!Library)
      continue;
    Library = Library->stripped();
    for (const std::string &Name :
         variablesUsedBy(*Library, /*IsLibrary=*/true))
      if (auto [First, IsNew] = Users.try_emplace(Name, Input.name()); !IsNew)
        Problems.push_back("OpenMP variable " + quotedName(Name) +
                           " is used by the device code of both '" +
                           First->second + "' and '" + Input.name() + "'; " +
                           TwoImagesCure.str());
    for (const ElfFile::Sym &Symbol : Library->symbols())
      if (Symbol.getVisibility() == ELF::STV_PROTECTED &&
          Moved.erase(Library->name(Symbol)))
        Problems.push_back(
            ("'" + OutputName + "' has its own address for kernel " +
             quotedName(kernelsOfStub(Library->name(Symbol)).front()) +
             " of '" + Input.name() +
             "', which would not be registered; compile the code that takes "
             "its address with -fPIC")
                .str());
  }
  return Problems;
}

} // namespace offload
