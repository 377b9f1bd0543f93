#include "wrapper/inputs/SeveredNamesakes.h"
#include "support/files/Symbols.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace offload {

void findSeveredNamesakes(ScannedInputs &Inputs) {
  if (Inputs.FatObjects.empty())
    return;
  SymbolCache Symbols;
  // For each alias, the first file that has it.
  DenseMap<StringRef, size_t> Aliases;
  for (const OtherInput &Input : Inputs.Others) {
    if (!Input.IsSevered)
      continue;
    DenseSet<StringRef> Local;
    for (const Symbol &Sym : Symbols.of(Input.Bytes)) {
      if (!Sym.Global)
        Local.insert(Sym.Name);
      else if (Sym.Defined && Sym.Weak && Local.contains(Sym.Name))
        Aliases.try_emplace(Sym.Name, Input.File);
    }
  }
  for (FatObject &Object : Inputs.FatObjects) {
    if (Aliases.empty())
      return;
    for (const Symbol &Sym : Symbols.of(Object.Bytes)) {
      auto Alias = Aliases.find(Sym.Name);
      if (Alias == Aliases.end() || !Sym.isExported() || !Sym.Weak)
        continue;
      // Every linker then prefers it as it is.
      if (!Object.Lazy && Object.File < Alias->second)
        Aliases.erase(Alias);
      else
        Object.SeveredNamesakes.push_back(Sym.Name);
    }
  }
}

} // namespace offload
