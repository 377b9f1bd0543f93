#include "wrapper/edit/Duplicates.h"
#include "support/files/Bitcode.h"
#include "support/files/ElfFile.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

static Expected<std::string> weaken(const DeviceImage &Image,
                                    const DenseSet<StringRef> &Names) {
  if (Image.isBitcode())
    return editBitcode(Image.Bytes, [&](Module &M) {
      for (GlobalValue &Global : M.global_values())
        if (Names.contains(Global.getName()))
          Global.setLinkage(GlobalValue::WeakAnyLinkage);
    });
  std::string Bytes = Image.Bytes.str();
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  for (const ElfFile::Sym &Sym : File->symbols())
    if (Sym.isExternal() && Names.contains(File->name(Sym)))
      ElfFile::edit(Sym).setBinding(ELF::STB_WEAK);
  return Bytes;
}

Error keepFirstDefinitions(LinkContext &Link, DeviceLink &Device) {
  DenseSet<StringRef> Defined;
  for (auto &[From, Image] : Device.Inputs) {
    DenseSet<StringRef> Repeated;
    for (const Symbol &Sym : Link.Symbols.of(Image.Bytes))
      if (Sym.isExported() && !Sym.Weak && !Defined.insert(Sym.Name).second)
        Repeated.insert(Sym.Name);
    if (!Repeated.empty())
      if (Error E = Link.Inputs.rewrite(*From, Image, weaken(Image, Repeated)))
        return E;
  }
  return Error::success();
}

/// A section group would still give way to another of its name, so it becomes
/// one that is never merged.
static Expected<std::string> strengthen(StringRef Code,
                                        const DenseSet<StringRef> &Names) {
  if (isBitcode(Code))
    return editBitcode(Code, [&](Module &M) {
      for (GlobalObject &Global : M.global_objects()) {
        if (Global.isDeclaration() || !Names.contains(Global.getName()))
          continue;
        Global.setLinkage(GlobalValue::ExternalLinkage);
        Global.setComdat(nullptr);
      }
    });
  std::string Bytes = Code.str();
  Expected<ElfFile> File = ElfFile::open(Bytes);
  if (!File)
    return File.takeError();
  ArrayRef<ElfFile::Sym> Symbols = File->symbols();
  auto IsNamed = [&](const ElfFile::Sym &Sym) {
    return Sym.isExternal() && Names.contains(File->name(Sym));
  };
  for (const ElfFile::Sym &Sym : make_filter_range(Symbols, IsNamed))
    ElfFile::edit(Sym).setBinding(ELF::STB_GLOBAL);
  for (const ElfFile::Section &Header : File->sections())
    if (Header.sh_type == ELF::SHT_GROUP && Header.sh_info < Symbols.size() &&
        IsNamed(Symbols[Header.sh_info]) && !File->contents(Header).empty())
      ElfFile::edit(*File->contents(Header).begin()) &= ~ELF::GRP_COMDAT;
  return Bytes;
}

/// C++ requires a template's copies to be the same, and so does NVIDIA of its
/// own helpers. nvlink's choice among those is of use: a kernel that is limited
/// to few registers cannot call a copy that has more.
static bool mayDifferInMeaning(const std::string &Name) {
  ItaniumPartialDemangler Parts;
  if (Parts.partialDemangle(Name.c_str()))
    return !Name.starts_with("__cuda_");
  std::unique_ptr<char, decltype(&std::free)> Function(
      Parts.getFunctionName(nullptr, nullptr), &std::free);
  StringRef Text = Function ? Function.get() : "";
  return Function && !(Text.contains('<') && Text.contains('>'));
}

/// The weak functions of a cubin, each with its code if that is all there is to
/// it.
static StringMap<StringRef> weakFunctions(StringRef Cubin) {
  StringMap<StringRef> Found;
  std::optional<ElfFile> File = expectedToOptional(ElfFile::open(Cubin));
  if (!File)
    return Found;
  DenseSet<const ElfFile::Section *> Relocated;
  consumeError(File->forEachRelocation(
      [&](const ElfFile::Section *Target) {
        Relocated.insert(Target);
        return false;
      },
      nullptr));
  for (const ElfFile::Sym &Sym : File->symbols())
    if (Sym.getType() == ELF::STT_FUNC && Sym.isDefined() &&
        Sym.getBinding() == ELF::STB_WEAK)
      Found[File->name(Sym)] =
          Relocated.contains(File->sectionOf(Sym)) ? "" : File->contents(Sym);
  return Found;
}

Error preferFirstWeakFunctions(LinkContext &Link, DeviceLink &Device) {
  struct Definitions {
    size_t First;
    StringRef Code;
    bool Differ = false, HasStrong = false;
  };
  if (!Device.Target.rules() || Device.Target.rules()->Traits.Assembler.empty())
    return Error::success();
  DenseMap<StringRef, Definitions> Known;
  for (auto [Index, Input] : enumerate(Device.Inputs)) {
    // Bitcode that comes later gives way before nvlink sees it.
    StringMap<StringRef> Compiled = weakFunctions(Input.Image.Bytes);
    for (const Symbol &Sym : Link.Symbols.of(Input.Image.Bytes)) {
      if (!Sym.isExported())
        continue;
      StringRef Code = Compiled.lookup(Sym.Name);
      auto [At, IsNew] = Known.try_emplace(Sym.Name, Definitions{Index, Code});
      At->second.HasStrong |= !Sym.Weak;
      At->second.Differ |= !IsNew && Compiled.contains(Sym.Name) &&
                           (Code.empty() || Code != At->second.Code);
    }
  }
  std::map<size_t, DenseSet<StringRef>> Preferred;
  for (const auto &[Name, Each] : Known)
    if (Each.Differ && !Each.HasStrong && mayDifferInMeaning(Name.str()))
      Preferred[Each.First].insert(Name);
  for (const auto &[Index, Names] : Preferred) {
    auto &[From, Image] = Device.Inputs[Index];
    if (Error E =
            Link.Inputs.rewrite(*From, Image, strengthen(Image.Bytes, Names)))
      return E;
  }
  return Error::success();
}

Error refreshGUIDs(LinkContext &Link, DeviceLink &Device) {
  for (DeviceLinkInput &Input : Device.Inputs)
    if (LLVM_VERSION_MAJOR >= 23 && Input.From->Rewritten)
      if (Error E = Link.Inputs.rewrite(*Input.From, Input.Image,
                                        withFreshGUIDs(Input.Image.Bytes)))
        return E;
  return Error::success();
}

Error outrankSeveredNamesakes(LinkContext &Link,
                              ArrayRef<const FatObject *> Linked) {
  if (all_of(Linked, [](const FatObject *Object) {
        return Object->SeveredNamesakes.empty();
      }))
    return Error::success();
  DenseSet<StringRef> Strong;
  for (const FatObject *Object : Linked)
    for (const Symbol &Sym : Link.Symbols.of(Object->Bytes))
      if (Sym.isExported() && !Sym.Weak)
        Strong.insert(Sym.Name);
  for (const FatObject *Object : Linked) {
    DenseSet<StringRef> Names;
    for (StringRef Name : Object->SeveredNamesakes)
      if (Strong.insert(Name).second)
        Names.insert(Name);
    if (!Names.empty())
      if (Error E =
              Link.Inputs.rewrite(*Object, strengthen(Object->Bytes, Names)))
        return E;
  }
  return Error::success();
}

} // namespace offload
