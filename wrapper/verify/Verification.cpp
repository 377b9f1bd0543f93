#include "wrapper/verify/Verification.h"
#include "runtime-glue/DeviceNames.h"
#include "runtime-glue/EntryTable.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

using Targets = std::vector<DeviceTarget>;

namespace {

/// The symbols of one image, or of what goes into it.
struct ImageSymbols {
  DeviceTarget Target;
  DenseMap<StringRef, const Symbol *> ByName;

  void add(ArrayRef<Symbol> Symbols) {
    for (const Symbol &Sym : Symbols)
      if (const Symbol *&Known = ByName[Sym.Name]; !Known || Sym.isExported())
        Known = &Sym;
  }
  /// Null if the runtime would not find it.
  const Symbol *find(const HostEntry &Entry) const;
  /// Its size here, if that is not the host's.
  std::optional<uint64_t> otherSize(const HostEntry &Entry) const;
};

} // namespace

static bool isReference(const HostEntry &Entry) {
  uint32_t Type = Entry.Flags & EntryTypeMask;
  return Entry.Kind != object::OFK_OpenMP &&
         (Type == EntrySurface || Type == EntryTexture);
}

const Symbol *ImageSymbols::find(const HostEntry &Entry) const {
  const Symbol *Sym = ByName.lookup(Entry.Name);
  if (!Sym)
    return nullptr;
  if (Target.rules() && Target.rules()->Traits.RuntimeSeesLocals)
    return Sym->Defined || isReference(Entry) ? Sym : nullptr;
  // Clang also registers a static variable that is merely marked "used". That
  // stays local, and no host code can name it.
  bool MayBeLocal = Entry.Kind == object::OFK_HIP && Entry.Shadows.empty() &&
                    compilationIDIn(Entry.Name).empty() && Entry.Size;
  return Sym->Defined && (Sym->Global || MayBeLocal) ? Sym : nullptr;
}

std::optional<uint64_t> ImageSymbols::otherSize(const HostEntry &Entry) const {
  bool IsPointer = Entry.Kind == object::OFK_HIP &&
                   (Entry.Flags & EntryTypeMask) == EntryManaged;
  const Symbol *Value =
      ByName.lookup(IsPointer ? Entry.Name + ManagedSuffix.str() : Entry.Name);
  if (!Entry.Size || isReference(Entry) || !Value || Value->Size == Entry.Size)
    return std::nullopt;
  // AddressSanitizer pads a variable.
  if (Value->Size > Entry.Size &&
      ByName.contains("__odr_asan_gen_" + Entry.Name))
    return std::nullopt;
  return Value->Size;
}

static bool covers(const LinkedObject &Object, const DeviceTarget &Target) {
  return any_of(Object.Targets,
                [&](const DeviceTarget &Own) { return Own.serves(Target); });
}

/// What is missing because \p Object has no code for an image, or none at all.
static void checkCoverage(const LinkManifest &Manifest,
                          const LinkedObject &Object,
                          ArrayRef<ImageSymbols> Images, Strings &Problems) {
  Strings Missing;
  Targets Lacking;
  for (const HostEntry &Entry : Object.Entries) {
    bool HasImage = false, Lacks = false;
    for (const ImageSymbols &Image : Images) {
      if (Image.Target.Kind != Entry.Kind)
        continue;
      HasImage = true;
      if (covers(Object, Image.Target) || Image.find(Entry))
        continue;
      Lacks = true;
      if (!is_contained(Lacking, Image.Target))
        Lacking.push_back(Image.Target);
    }

    if (Lacks || (!HasImage && !Manifest.HasOwnWrapper))
      Missing.push_back(describe(Entry));
  }
  if (Missing.empty())
    return;
  std::string Start = "'" + Object.Name + "' has no device code" +
                      (Lacking.empty() ? "" : " for " + labels(Lacking));
  std::string Effect = ", so the program would lack " + listSome(Missing);
  if (Object.Targets.empty() || Lacking.empty())
    Problems.push_back(Start + Effect +
                       "; compile it without --offload-host-only, and keep its "
                       "section .llvm.offloading");
  else
    Problems.push_back(
        Start + ", only for " + labels(Object.Targets) + Effect +
        "; compile it for " + labels(Lacking) +
        " too, or name the common architectures with --offload-arch");
}

/// Whether the two sizes of one type do no harm. The host does not count the
/// elements of a flexible array member, and only it pads a vector of three.
static bool isHarmless(const HostEntry &Entry, uint64_t Size) {
  return Entry.Layout &
         (Size > Entry.Size ? LayoutFlexibleArray : LayoutOddVector);
}

static void checkEntry(const LinkedObject &Object, const HostEntry &Entry,
                       ArrayRef<ImageSymbols> Images,
                       function_ref<bool(const HostEntry &)> HostUses,
                       Mismatches &Found) {
  Targets Lacking, Hiding;
  std::map<uint64_t, Targets> Sizes;
  for (const ImageSymbols &Image : Images) {
    if (Image.Target.Kind != Entry.Kind)
      continue;
    if (Image.find(Entry)) {
      if (std::optional<uint64_t> Size = Image.otherSize(Entry))
        Sizes[*Size].push_back(Image.Target);
    } else if (covers(Object, Image.Target)) {
      const Symbol *Local = Image.ByName.lookup(Entry.Name);
      (Local && Local->Defined ? Hiding : Lacking).push_back(Image.Target);
    }
  }
  auto Report = [&](const std::string &Text, bool IsError = true) {
    (IsError ? Found.Errors : Found.Warnings)
        .push_back(describe(Entry) + " of '" + Object.Name + "' " + Text);
  };
  // Stock Clang registers a const variable that host code uses as a constant,
  // and neither keeps it on the device nor gives it a value on the host. A
  // function object has no value to lose.
  if (Entry.IsReadOnly && Entry.Kind != object::OFK_OpenMP &&
      !(Lacking.empty() && Hiding.empty())) {
    append_range(Lacking, std::exchange(Hiding, {}));
    std::string Where = labels(std::exchange(Lacking, {}));
    if (Entry.Size > 1 && HostUses(Entry))
      Report("is const, and its compiler has not kept it in the device code "
             "for " +
             Where + "; recompile it with this release of offload-clang");
  }
  if (!Lacking.empty())
    Report(
        "is missing from the device code for " + labels(Lacking) +
        "; let every pass see its definition and its uses, whatever "
        "__CUDA_ARCH__ and its like say, and give every pass the same -cuid");
  if (!Hiding.empty())
    Report("is hidden from the runtime in the device code for " +
           labels(Hiding) + "; give it default or protected visibility");
  for (const auto &[Size, Where] : Sizes) {
    std::string Text = "has " + utostr(Entry.Size) +
                       " bytes on the host, but " + utostr(Size) + " on " +
                       labels(Where);
    // The runtimes themselves copy OpenMP's variables and managed ones.
    bool RuntimeUses = Entry.Kind == object::OFK_OpenMP ||
                       (Entry.Flags & EntryTypeMask) == EntryManaged;
    if (isHarmless(Entry, Size))
      continue;
    if (RuntimeUses || HostUses(Entry))
      Report(Text +
             (Entry.Layout & LayoutLongDouble
                  ? ", because of its long double; recompile it with "
                    "this release of offload-clang"
                  : "; give it one type in every pass and in every file"));
    else
      Report(Text + ": its type or that type's layout differs, but no host "
                    "code refers to it",
             /*IsError=*/false);
  }
}

Strings findUnservedArchitectures(ArrayRef<DeviceLink> Links,
                                  ArrayRef<std::string> Requested) {
  Strings Problems;
  for (const std::string &Arch : Requested) {
    Targets Made;
    for (const DeviceLink &Link : Links)
      if (Link.Target.hasVendorOf(Arch))
        Made.push_back(Link.Target);
    if (!Made.empty() && none_of(Made, [&](const DeviceTarget &Target) {
          return Target.serves({Target.Kind, Target.Triple, Arch});
        }))
      Problems.push_back("the link makes no image for " + Arch + ", only for " +
                         labels(Made) +
                         "; compile its objects with --offload-arch=" + Arch);
  }
  return Problems;
}

Strings verifyCoverage(const LinkManifest &Manifest, ArrayRef<DeviceLink> Links,
                       SymbolCache &Symbols) {
  std::vector<ImageSymbols> Images;
  for (const DeviceLink &Link : Links) {
    ImageSymbols &Image = Images.emplace_back(Link.Target);
    // Another object may define the same template.
    if (any_of(Manifest.Objects, [&](const LinkedObject &Object) {
          return !Object.Entries.empty() && !covers(Object, Link.Target);
        }))
      for (const DeviceLinkInput &Input : Link.Inputs)
        Image.add(Symbols.of(Input.Image.Bytes));
  }
  Strings Problems;
  for (const LinkedObject &Object : Manifest.Objects)
    checkCoverage(Manifest, Object, Images, Problems);
  return Problems;
}

Expected<Mismatches>
verifyImages(const LinkManifest &Manifest, ArrayRef<DeviceImage> Linked,
             function_ref<bool(const HostEntry &)> HostUses) {
  std::vector<std::vector<Symbol>> Symbols(Linked.size());
  std::vector<ImageSymbols> Images;
  for (auto [Image, Own] : zip(Linked, Symbols)) {
    if (Error E = readSymbols(Image.Bytes).moveInto(Own))
      return createFileError("the image for " + Image.Target.label(),
                             std::move(E));
    Images.emplace_back(Image.Target).add(Own);
  }
  Mismatches Found;
  for (const LinkedObject &Object : Manifest.Objects) {
    checkCoverage(Manifest, Object, Images, Found.Errors);
    for (const HostEntry &Entry : Object.Entries)
      checkEntry(Object, Entry, Images, HostUses, Found);
  }
  return Found;
}

} // namespace offload
