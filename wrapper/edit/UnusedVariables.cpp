#include "wrapper/edit/UnusedVariables.h"
#include "support/files/Bitcode.h"
#include "wrapper/edit/TableEdits.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

bool mayHaveUnusedVariables(const FatObject &Object) {
  return Object.HasEntries && !Object.RegistersItself &&
         Object.has(object::OFK_HIP);
}

/// Clang marks a variable as used in the device code of its own source if
/// either side uses it there. Any other source has it undefined. It marks every
/// managed variable, so those always stay.
static void keepUsedOnDevice(LinkContext &Link, const Selection &Chosen,
                             StringSet<> &Unused) {
  for (const DeviceLink &Device : Chosen.Links)
    for (const auto &[From, Image] : Device.Inputs)
      for (const Symbol &Sym : Link.Symbols.of(Image.Bytes))
        if (Sym.Retained || !Sym.Defined || !Image.isBitcode() ||
            !mayHaveUnusedVariables(*From))
          Unused.erase(Sym.Name);
}

/// The device pass does not see all host code: plain C++, for one.
static Error keepUsedOnHost(LinkContext &Link, const Selection &Chosen,
                            StringSet<> &Unused) {
  auto KeepUndefined = [&](const InputObject &Object) {
    SymbolCache Symbols;
    for (const Symbol &Sym : Symbols.of(Object.Bytes))
      if (!Sym.Defined)
        Unused.erase(Sym.Name);
  };
  for_each(Link.Inputs.Others, KeepUndefined);
  for (const FatObject *Object : Chosen.Linked) {
    KeepUndefined(*Object);
    if (!mayHaveUnusedVariables(*Object))
      continue;
    Expected<Strings> Used = variablesInUse(Object->Bytes);
    if (!Used)
      return createFileError(Object->name(), Used.takeError());
    for (const std::string &Name : *Used)
      Unused.erase(Name);
  }
  // As in -u name, or --export-dynamic-symbol=name.
  for (StringRef Arg : Link.Line.Args) {
    Arg.consume_front("-u");
    Unused.erase(Arg.substr(Arg.rfind('=') + 1));
  }
  return Error::success();
}

bool hostMayUse(LinkContext &Link, const HostEntry &Variable) {
  // A static variable has an entry because host code uses it.
  if (Variable.Shadows.empty() || Link.Line.Shared || Link.Line.Relocatable)
    return true;
  StringRef Shadow = Variable.Shadows.front();
  auto Uses = [&](const InputObject &Object) {
    ArrayRef<Symbol> Symbols = Link.Symbols.of(Object.Bytes);
    const Symbol *Own =
        find_if(Symbols, [&](const Symbol &Sym) { return Sym.Name == Shadow; });
    if (Own == Symbols.end() || !Own->Defined)
      return Own != Symbols.end();
    std::optional<Strings> Used =
        expectedToOptional(variablesInUse(Object.Bytes));
    return !Used || is_contained(*Used, Shadow);
  };
  return any_of(Link.Inputs.FatObjects, Uses) ||
         any_of(Link.Inputs.Others, Uses);
}

static Error dropFromImage(LinkContext &Link, DeviceLinkInput &Input,
                           const StringSet<> &Unused) {
  if (none_of(Link.Symbols.of(Input.Image.Bytes),
              [&](const Symbol &Sym) { return Unused.contains(Sym.Name); }))
    return Error::success();
  auto Erase = [&](Module &M) {
    for (GlobalVariable &Global : make_early_inc_range(M.globals()))
      if (Unused.contains(Global.getName()) && Global.use_empty())
        Global.eraseFromParent();
  };
  return Link.Inputs.rewrite(*Input.From, Input.Image,
                             editBitcode(Input.Image.Bytes, Erase));
}

Error dropUnusedVariables(LinkContext &Link, Selection &Chosen) {
  StringSet<> Unused;
  std::vector<std::pair<const FatObject *, Strings>> Definers;
  for (const FatObject *Object : Chosen.Linked) {
    if (!mayHaveUnusedVariables(*Object))
      continue;
    Expected<std::vector<HostEntry>> Entries = Object->entries();
    if (!Entries)
      return Entries.takeError();
    Strings Variables;
    for (const HostEntry &Entry : *Entries)
      if (Entry.Kind == object::OFK_HIP && Entry.Size &&
          is_contained(Entry.Shadows, Entry.Name))
        Variables.push_back(Entry.Name);
    Unused.insert_range(Variables);
    Definers.emplace_back(Object, Variables);
  }
  keepUsedOnDevice(Link, Chosen, Unused);
  if (Unused.empty())
    return Error::success();
  if (Error E = keepUsedOnHost(Link, Chosen, Unused))
    return E;

  for (DeviceLink &Device : Chosen.Links)
    for (DeviceLinkInput &Input : Device.Inputs)
      if (Error E = dropFromImage(Link, Input, Unused))
        return E;
  for (auto &[Object, Variables] : Definers) {
    erase_if(Variables, [&](StringRef Name) { return !Unused.contains(Name); });
    if (!Variables.empty())
      if (Error E = Link.Inputs.rewrite(
              *Object, removeEntries(Object->Bytes, Variables)))
        return E;
  }
  return Error::success();
}

} // namespace offload
