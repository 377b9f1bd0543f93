#include "wrapper/select/Manifest.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/Runtime.h"
#include "support/Codec.h"
#include "wrapper/edit/HostReferences.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

/// The host symbols of the CUDA and HIP kernels and variables, which are
/// defined here and not hidden. There are none if the images have no variable,
/// since one copy of a kernel is then as good as another.
static std::set<std::string> statefulShadows(LinkContext &Link,
                                             ArrayRef<const FatObject *> Linked,
                                             const LinkManifest &Manifest) {
  DenseSet<StringRef> Shadows;
  bool HasVariable = false;
  for (const LinkedObject &Object : Manifest.Objects) {
    for (const HostEntry &Entry : Object.Entries) {
      if (Entry.Kind == object::OFK_OpenMP)
        continue;
      Shadows.insert_range(Entry.Shadows);
      HasVariable |= Entry.Size != 0;
    }
  }
  std::set<std::string> Found;
  if (!HasVariable)
    return Found;
  // A HIP launch calls a stub, which passes the kernel's handle.
  for (const FatObject *Object : Linked)
    for (const Symbol &Sym : Link.Symbols.of(Object->Bytes))
      if (Sym.isExported() && !Sym.Hidden &&
          (Shadows.contains(Sym.Name) ||
           any_of(kernelsOfStub(Sym.Name),
                  [&](StringRef Kernel) { return Shadows.contains(Kernel); })))
        Found.insert(Sym.Name);
  return Found;
}

/// A shared library has its own device copy of each variable, and another
/// library or the program may have one too. The loader would give the two one
/// host address, and HIP aborts when that registers again. The kernels of such
/// a library stay its own too, since they use its copies.
static Strings findSymbolsToProtect(LinkContext &Link,
                                    ArrayRef<const FatObject *> Linked,
                                    const LinkManifest &Manifest) {
  std::set<std::string> Found = statefulShadows(Link, Linked, Manifest);
  return {Found.begin(), Found.end()};
}

/// A library from another linker lacks that protection, so this link keeps to
/// itself what a library has too. It always does so with the symbols by which
/// libomptarget finds a kernel, whose names stock Clang's objects may share.
static Strings findSymbolsToHide(LinkContext &Link,
                                 ArrayRef<const FatObject *> Linked,
                                 const LinkManifest &Manifest) {
  DenseSet<StringRef> Theirs;
  for (const OtherInput &Input : Link.Inputs.Others)
    if (Input.Role == OtherInput::SharedLibrary && hasFinishedCode(Input))
      for (const Symbol &Sym : Link.Symbols.of(Input.Bytes))
        if (Sym.isExported())
          Theirs.insert(Sym.Name);
  std::set<std::string> Found;
  if (!Theirs.empty())
    Found = statefulShadows(Link, Linked, Manifest);
  std::erase_if(Found, [&](StringRef Name) { return !Theirs.contains(Name); });
  for (const FatObject *Object : Linked)
    if (Object->has(object::OFK_OpenMP))
      for (const Symbol &Sym : Link.Symbols.of(Object->Bytes))
        if (Sym.isExported() && !Sym.Hidden && isRegionID(Sym.Name))
          Found.insert(Sym.Name);
  return {Found.begin(), Found.end()};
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
                  Manifest.LoadsOnDemand, Manifest.Variables);
}

Expected<LinkManifest> LinkManifest::read(StringRef Path) {
  return decodeFile<LinkManifest>(Path);
}

std::string LinkManifest::bytes() const { return encode(*this); }

} // namespace offload
