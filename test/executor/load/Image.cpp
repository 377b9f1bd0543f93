#include "test/executor/load/Image.h"
#include "test/executor/Report.h"
#include <cstring>

using namespace llvm;

namespace offload::executor {

/// A pointer to a member function uses the low bit of an address.
static constexpr uint64_t FunctionSpacing = 16;

/// No two images have the same addresses, so that a call into another is seen.
static uint64_t &nextFunctionAddress() {
  static uint64_t Next = layout::Functions;
  return Next;
}

Symbol Image::addFunction(Unit &In, const FunctionSyntax &Syntax) {
  Function &Added =
      Functions.emplace_back(Function{&Syntax, &In, nextFunctionAddress()});
  nextFunctionAddress() += FunctionSpacing;
  if (Syntax.IsKernel)
    for (const Declaration &Each : Syntax.Parameters)
      Added.Parameters.push_back({Each.Name,
                                  alignTo(Added.parameterBytes(), Each.Align),
                                  Each.Size, /*IsParameter=*/true});
  return {.Callable = &Added};
}

void Image::define(Unit &In, StringRef Name, Linkage Link, Symbol Definition) {
  In.Names[Name] = Definition;
  if (Link < Linkage::Weak)
    return;
  auto &[Strongest, Chosen] = Exported[Name];
  // nvlink has accepted any duplicates, and the first of equals is kept.
  if (Link > Strongest) {
    Strongest = Link;
    Chosen = Definition;
  }
}

void Image::addDefinitions(Unit &In) {
  for (const FunctionSyntax &Each : In.Source->Functions)
    if (!Each.Body.empty())
      define(In, Each.Name, Each.Link, addFunction(In, Each));
  for (const Declaration &Each : In.Source->Variables)
    if (Each.Link != Linkage::Extern)
      define(In, Each.Name, Each.Link,
             {.Data = &Variables.emplace_back(Variable{&Each, &In})});
  for (auto [Alias, Target] : In.Source->Aliases)
    for (const FunctionSyntax &Each : In.Source->Functions)
      if (Each.Name == Alias)
        define(In, Alias, Each.Link, In.Names.lookup(Target));
}

void Image::resolveDeclarations(Unit &In) {
  auto Resolve = [&](StringRef Name, Linkage Link) -> Symbol & {
    Symbol &Meaning = In.Names[Name];
    if (Link != Linkage::Local && Exported.contains(Name))
      Meaning = Exported[Name].second;
    return Meaning;
  };
  for (const FunctionSyntax &Each : In.Source->Functions)
    if (Symbol &Meaning = Resolve(Each.Name, Each.Link); !Meaning.Callable)
      Meaning = addFunction(In, Each);
  for (const Declaration &Each : In.Source->Variables) {
    Symbol &Meaning = Resolve(Each.Name, Each.Link);
    if (!Meaning.Data)
      Meaning = {.Data = &Variables.emplace_back(Variable{&Each, &In})};
    Space Defined = Meaning.Data->Syntax->Home;
    if (Defined != Each.Home)
      fail(Each.Name + " is defined in ." + spaceName(Defined) +
           " and declared in ." + spaceName(Each.Home));
  }
}

void Image::allocate(Variable &Defined) {
  const Declaration &Syntax = *Defined.Syntax;
  bool IsConstant = Syntax.Home == Space::Const;
  if (Syntax.Link == Linkage::Extern ||
      (!IsConstant && Syntax.Home != Space::Global))
    return;
  Allocation *Storage = Global.allocate(IsConstant       ? Allocation::Constant
                                        : Syntax.Managed ? Allocation::Managed
                                                         : Allocation::Variable,
                                        Syntax.Size, Syntax.Align);
  if (!Storage)
    refuse("there is not enough memory for " + Syntax.Name);
  Storage->Name = Syntax.Name;
  std::fill(copy(Syntax.Initial, Storage->Bytes), Storage->Bytes + Syntax.Size,
            0);
  Defined.Storage = Storage;
  Defined.HostView = IsConstant ? &Global.alias(*Storage) : Storage;
}

void Image::relocate(const Variable &Defined) {
  for (const Relocation &Each : Defined.Syntax->Relocations) {
    auto [Callable, Data] = Defined.Home->Names.lookup(Each.Symbol);
    // A link accepts an undefined symbol only if it is weak, and so null.
    if (!Callable && !(Data && Data->Storage))
      continue;
    uint64_t Address = Callable       ? Callable->Address
                       : Each.Generic ? Data->Storage->Address
                                      : Data->address();
    Address = (Address + Each.Addend) >> Each.Shift;
    std::memcpy(Defined.Storage->Bytes + Each.Offset, &Address,
                std::min(Defined.Syntax->Element.bytes(), 8U));
  }
}

Image::Image(std::vector<std::string> Modules, Memory &Global)
    : Global(Global), FirstAddress(nextFunctionAddress()) {
  for (std::string &Text : Modules)
    addDefinitions(
        Units.emplace_back(Unit{this, parseModule(std::move(Text))}));
  for (Unit &Each : Units)
    resolveDeclarations(Each);
  for (Variable &Each : Variables)
    allocate(Each);
  for (const Variable &Each : Variables)
    if (Each.Storage)
      relocate(Each);
}

Image::~Image() {
  for (const Variable &Each : Variables) {
    if (Each.HostView != Each.Storage)
      Global.release(*Each.HostView);
    if (Each.Storage)
      Global.release(*Each.Storage);
  }
}

Symbol Image::find(StringRef Name) const {
  if (auto Found = Exported.find(Name); Found != Exported.end())
    return Found->second.second;
  for (const Unit &Each : Units) {
    Symbol Found = Each.Names.lookup(Name);
    if ((Found.Callable && !Found.Callable->Syntax->Body.empty()) ||
        (Found.Data && Found.Data->Storage))
      return Found;
  }
  return {};
}

Function *Image::functionAt(uint64_t Address) {
  uint64_t Index = (Address - FirstAddress) / FunctionSpacing;
  return Index < Functions.size() && Functions[Index].Address == Address
             ? &Functions[Index]
             : nullptr;
}

} // namespace offload::executor
