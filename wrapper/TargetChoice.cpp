#include "wrapper/TargetChoice.h"
#include "runtime-glue/Runtime.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

using Carriers = std::vector<const Carrier *>;
using Targets = std::vector<DeviceTarget>;

static Carriers filter(ArrayRef<const Carrier *> All,
                       function_ref<bool(const Carrier &)> Keep) {
  Carriers Kept;
  copy_if(All, std::back_inserter(Kept),
          [&](const Carrier *Each) { return Keep(*Each); });
  return Kept;
}

static Targets targetsOf(ArrayRef<const Carrier *> Objects, OffloadKind Kind) {
  Targets All;
  for (const Carrier *Object : Objects)
    for (const DeviceImage &Image : Object->Code.Images)
      if (Image.Target.Kind == Kind && !is_contained(All, Image.Target))
        All.push_back(Image.Target);
  sort(All, [](const DeviceTarget &A, const DeviceTarget &B) {
    return std::tie(A.Triple, A.Arch) < std::tie(B.Triple, B.Arch);
  });
  return All;
}

/// As with Clang, a HIP link that names architectures makes exactly those.
static Targets dictatedTargets(OffloadKind Kind,
                               ArrayRef<std::string> Requested) {
  Targets Dictated;
  for (const std::string &Arch : Requested)
    if (Kind == object::OFK_HIP && StringRef(Arch).starts_with("gfx"))
      Dictated.push_back({Kind, "amdgcn-amd-amdhsa", Arch});
  return Dictated;
}

std::vector<PossibleTarget> possibleTargets(ArrayRef<const Carrier *> All,
                                            ArrayRef<std::string> Requested) {
  std::vector<PossibleTarget> Possible;
  for (const Runtime &Each : runtimes()) {
    Carriers Ours =
        filter(All, [&](const Carrier &C) { return C.has(Each.Kind); });
    if (Ours.empty())
      continue;
    Carriers Direct = filter(Ours, [](const Carrier &C) { return !C.Lazy; });
    Targets Dictated = dictatedTargets(Each.Kind, Requested);
    for (const DeviceTarget &Target : Dictated)
      Possible.push_back({Target, !Direct.empty()});
    if (!Dictated.empty())
      continue;
    for (const DeviceTarget &Target : targetsOf(Ours, Each.Kind)) {
      bool Everywhere = all_of(Ours, [&](const Carrier *C) {
        return is_contained(targetsOf(C, Each.Kind), Target);
      });
      Possible.push_back({Target, Everywhere && !Direct.empty()});
    }
  }
  return Possible;
}

static Targets chooseForKind(const Carriers &Linked, OffloadKind Kind,
                             ArrayRef<std::string> Requested) {
  if (Targets Dictated = dictatedTargets(Kind, Requested); !Dictated.empty())
    return Dictated;

  // A library may be built for more architectures than the program, and an
  // object without kernels for any.
  Carriers WithEntries =
      filter(Linked, [](const Carrier &C) { return C.HasEntries; });
  Carriers Deciding =
      filter(WithEntries, [](const Carrier &C) { return !C.Lazy; });
  if (Deciding.empty())
    Deciding = WithEntries.empty() ? Linked : WithEntries;

  Targets All = targetsOf(Deciding, Kind), Chosen;
  bool AnyRequested = any_of(All, [&](const DeviceTarget &Target) {
    return is_contained(Requested, Target.Arch);
  });
  copy_if(All, std::back_inserter(Chosen), [&](const DeviceTarget &Target) {
    if (all_of(WithEntries,
               [&](const Carrier *C) { return C->imageFor(Target); }))
      return true;
    // It would be incomplete. That is an error, unless nobody asked for it or
    // its code goes into a more specific image.
    if (AnyRequested)
      return is_contained(Requested, Target.Arch);
    return none_of(All, [&](const DeviceTarget &Other) {
      return Other != Target && Target.serves(Other);
    });
  });
  return Chosen;
}

Targets chooseTargets(ArrayRef<const Carrier *> Linked,
                      ArrayRef<std::string> Requested) {
  Targets Chosen;
  for (const Runtime &Each : runtimes()) {
    Carriers Ours =
        filter(Linked, [&](const Carrier &C) { return C.has(Each.Kind); });
    if (!Ours.empty())
      append_range(Chosen, chooseForKind(Ours, Each.Kind, Requested));
  }
  return Chosen;
}

Error checkCoverage(ArrayRef<const Carrier *> Linked,
                    ArrayRef<DeviceTarget> Targets) {
  for (const DeviceTarget &Target : Targets) {
    for (const Carrier *Object : Linked) {
      if (!Object->HasEntries || !Object->has(Target.Kind) ||
          Object->imageFor(Target))
        continue;
      Strings Has;
      for (const DeviceTarget &Other : targetsOf(Object, Target.Kind))
        Has.push_back(Other.label().str());
      return createStringError(
          "'" + Object->name() + "' has no device code for " + Target.label() +
          ", only for " + join(Has, ", ") + "; compile it for " +
          Target.label() +
          " too, or name the common architectures with --offload-arch");
    }
  }
  return Error::success();
}

} // namespace offload
