#include "wrapper/inputs/RegionNames.h"
#include "bundler/ImageContents.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Bitcode.h"
#include "support/files/Symbols.h"
#include "support/files/Text.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

/// For the start of each name, the place and length of the number in it.
using Stems = std::map<std::string, std::pair<size_t, size_t>>;
using Renames = std::vector<std::pair<std::string, std::string>>;

/// The names that may stand for other code in another object. A function that
/// is exported is one function in the whole program. Any other may be static,
/// or a template for a local type.
static Stems privateNames(ArrayRef<Symbol> Symbols) {
  DenseSet<StringRef> Global;
  for (const Symbol &Sym : Symbols)
    if (Sym.Global)
      Global.insert(Sym.Name);
  Stems Found;
  for (const Symbol &Sym : Symbols) {
    StringRef Name = Sym.Name;
    if (!Name.consume_front(EntrySymbolPrefix))
      continue;
    if (std::optional<RegionName> Region = RegionName::parse(Name)) {
      bool IsOursAndInline =
          Sym.Hidden && Region->Device.size() == InlineRegionDigits;
      if (!IsOursAndInline && !Global.contains(Region->Function))
        Found[Name.take_front(Name.rfind("_l") + 2).str()] = {
            TargetRegionPrefix.size(),
            Region->Device.size() + 1 + Region->File.size()};
    } else if (StringRef Variable = Name;
               Variable.consume_back(LinkPointerSuffix) &&
               !Global.contains(Variable)) {
      size_t Number = Variable.rfind('_') + 1;
      Found[Name.str()] = {Number, Variable.size() - Number};
    }
  }
  return Found;
}

/// \p Old with another number of the same length. Empty if all are \p Taken.
static std::string unusedName(StringRef Old, std::pair<size_t, size_t> Number,
                              StringSet<> &Taken) {
  constexpr StringLiteral Digits =
      "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  constexpr unsigned MostTries = 1000;
  std::string New = Old.str();
  for (unsigned Try = 0; Try < MostTries; ++Try) {
    uint64_t Hash =
        xxh3_64bits((Old + Twine(Taken.size()) + " " + Twine(Try)).str());
    for (char &Each :
         MutableArrayRef(New.data() + Number.first, Number.second)) {
      if (Each != '_')
        Each = Digits[Hash % Digits.size()];
      Hash /= Digits.size();
    }
    if (Taken.insert(New).second)
      return New;
  }
  return "";
}

/// Names are plain text in ELF, in cubins and in bitcode's string table, so one
/// of the same length can go in place.
static std::string renamed(StringRef Text, const Renames &Names) {
  std::string Result = Text.str();
  for (const auto &[Old, New] : Names)
    Result = replaceAll(Result, Old, New);
  return Result;
}

/// The host's entries have the names as strings, which bitcode packs.
static void renameInModule(Module &M, const Renames &Names) {
  for (GlobalValue &Global : M.global_values())
    Global.setName(renamed(Global.getName(), Names));
  for (GlobalVariable &Global : M.globals())
    if (const auto *Text =
            Global.hasInitializer()
                ? dyn_cast<ConstantDataArray>(Global.getInitializer())
                : nullptr;
        Text && Text->isString())
      Global.setInitializer(ConstantDataArray::getString(
          M.getContext(), renamed(Text->getAsString(), Names),
          /*AddNull=*/false));
}

Error separateRegions(ScannedInputs &Inputs) {
  StringSet<> Taken;
  for (FatObject &Object : Inputs.FatObjects) {
    if (!Object.has(object::OFK_OpenMP))
      continue;
    Renames Names;
    for (const auto &[Old, Number] :
         privateNames(SymbolCache().of(Object.Bytes))) {
      if (Taken.insert(Old).second)
        continue;
      if (Names.emplace_back(Old, unusedName(Old, Number, Taken))
              .second.empty())
        return createStringError("too many objects use the name '" + Old +
                                 "' for code of their " + "own; recompile '" +
                                 Object.name() + "' with offload-clang");
    }
    if (Names.empty())
      continue;
    for (DeviceImage &Image : Object.Images)
      Image.Bytes = Inputs.Memory.keep(renamed(Image.Bytes, Names));
    if (Error E = Inputs.rewrite(
            Object,
            isBitcode(Object.Bytes)
                ? editBitcode(Object.Bytes,
                              [&](Module &M) { renameInModule(M, Names); })
                : renamed(Object.Bytes, Names)))
      return E;
  }
  return Error::success();
}

} // namespace offload
