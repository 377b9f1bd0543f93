#include "wrapper/select/Manifest.h"
#include "runtime-glue/Runtime.h"
#include "support/Codec.h"
#include "wrapper/edit/HostReferences.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

/// The \p Wanted host symbols of CUDA and HIP kernels and variables, or none if
/// no variable is among them.
static Strings shadowsWithVariable(LinkContext &Link,
                                   ArrayRef<const FatObject *> Linked,
                                   const LinkManifest &Manifest,
                                   function_ref<bool(const Symbol &)> Wanted) {
  std::set<std::string> Found;
  bool HasVariable = false;
  for (auto [Object, Listed] : zip(Linked, Manifest.Objects)) {
    DenseSet<StringRef> Defined;
    for (const Symbol &Sym : Link.Symbols.of(Object->Bytes))
      if (Sym.isExported() && Wanted(Sym))
        Defined.insert(Sym.Name);
    for (const HostEntry &Entry : Listed.Entries) {
      for (const std::string &Shadow : Entry.Shadows) {
        if (Entry.Kind == object::OFK_OpenMP || !Defined.contains(Shadow))
          continue;
        Found.insert(Shadow);
        HasVariable |= Entry.Size != 0;
      }
    }
  }
  return HasVariable ? Strings(Found.begin(), Found.end()) : Strings();
}

/// A shared library and its user each have their own device copy of an inline
/// variable or a variable template. The loader would give the two one host
/// address, and HIP aborts when that registers again. The kernel templates of
/// such a library stay its own too, since they use its copies.
static Strings findSymbolsToProtect(LinkContext &Link,
                                    ArrayRef<const FatObject *> Linked,
                                    const LinkManifest &Manifest) {
  return shadowsWithVariable(Link, Linked, Manifest,
                             [](const Symbol &Sym) { return Sym.Weak; });
}

/// The same befalls an ordinary variable whose object is linked into both. The
/// library cannot know that, so this link keeps its own copies to itself.
static Strings findSymbolsToHide(LinkContext &Link,
                                 ArrayRef<const FatObject *> Linked,
                                 const LinkManifest &Manifest) {
  DenseSet<StringRef> Theirs;
  for (const OtherInput &Input : Link.Inputs.Others)
    if (Input.Role == OtherInput::SharedLibrary && hasFinishedCode(Input))
      for (const Symbol &Sym : Link.Symbols.of(Input.Bytes))
        if (Sym.isExported())
          Theirs.insert(Sym.Name);
  if (Theirs.empty())
    return {};
  return shadowsWithVariable(Link, Linked, Manifest, [&](const Symbol &Sym) {
    return Theirs.contains(Sym.Name);
  });
}

Expected<LinkManifest> LinkManifest::of(LinkContext &Link,
                                        ArrayRef<const FatObject *> Linked) {
  LinkManifest Manifest{.HasOwnWrapper = Link.Inputs.HasOwnWrapper};
  std::set<std::string> Shared;
  for (const FatObject *Object : Linked) {
    LinkedObject &Listed = Manifest.Objects.emplace_back();
    Listed.Name = Object->name();
    Listed.RegistersItself = Object->RegistersItself;
    for (const DeviceImage &Image : Object->Images)
      Listed.Targets.push_back(Image.Target);
    if (Error E = Object->entries().moveInto(Listed.Entries))
      return E;
    append_range(Manifest.NvccModules, Object->NvccModules);
    if (Object->has(object::OFK_Cuda))
      for (const Symbol &Sym : Link.Symbols.of(Object->Bytes))
        Manifest.LoadsOnDemand |= !Sym.Defined && Sym.Name == CudaLoadModule;
    if (Object->RegistersItself)
      for (const Symbol &Sym : Link.Symbols.of(Object->Bytes))
        if (Sym.Global && (!Sym.Defined || Sym.Weak) &&
            (Sym.Name.starts_with(HipImagePrefix) ||
             Sym.Name.starts_with(HipHandlePrefix)))
          Shared.insert(Sym.Name);
  }
  Manifest.SharedSymbols.assign(Shared.begin(), Shared.end());
  if (Link.Line.Shared)
    Manifest.ProtectedSymbols = findSymbolsToProtect(Link, Linked, Manifest);
  Manifest.HiddenSymbols = findSymbolsToHide(Link, Linked, Manifest);
  return Manifest;
}

static auto fieldsOf(HostEntry &Entry) {
  return std::tie(Entry.Kind, Entry.Flags, Entry.Size, Entry.Name,
                  Entry.Shadows, Entry.Layout, Entry.IsEmptyVariable,
                  Entry.IsReadOnly);
}

static auto fieldsOf(LinkedObject &Object) {
  return std::tie(Object.Name, Object.Targets, Object.Entries,
                  Object.RegistersItself);
}

static auto fieldsOf(ListedLink &Link) {
  return std::tie(Link.Target, Link.Objects, Link.InputList);
}

static auto fieldsOf(LinkManifest &Manifest) {
  return std::tie(Manifest.Objects, Manifest.Links, Manifest.SharedSymbols,
                  Manifest.ProtectedSymbols, Manifest.HiddenSymbols,
                  Manifest.HasOwnWrapper, Manifest.NvccModules,
                  Manifest.LoadsOnDemand);
}

Expected<LinkManifest> LinkManifest::read(StringRef Path) {
  return decodeFile<LinkManifest>(Path);
}

std::string LinkManifest::bytes() const { return encode(*this); }

} // namespace offload
