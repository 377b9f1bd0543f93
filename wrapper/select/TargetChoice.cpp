#include "wrapper/select/TargetChoice.h"
#include "runtime-glue/Runtime.h"

using namespace llvm;

namespace offload {

using FatObjects = std::vector<const FatObject *>;
using Targets = std::vector<DeviceTarget>;

static FatObjects filter(ArrayRef<const FatObject *> All,
                         function_ref<bool(const FatObject &)> Keep) {
  FatObjects Kept;
  copy_if(All, std::back_inserter(Kept),
          [&](const FatObject *Each) { return Keep(*Each); });
  return Kept;
}

static Targets targetsOf(ArrayRef<const FatObject *> Objects,
                         OffloadKind Kind) {
  Targets All;
  for (const FatObject *Object : Objects)
    for (const DeviceImage &Image : Object->Images)
      if (Image.Target.Kind == Kind && !is_contained(All, Image.Target))
        All.push_back(Image.Target);
  sort(All, [](const DeviceTarget &A, const DeviceTarget &B) {
    return std::tie(A.Triple, A.Arch) < std::tie(B.Triple, B.Arch);
  });
  return All;
}

Strings dictatedCudaArchitectures(ArrayRef<std::string> Requested) {
  Strings Archs;
  for (StringRef Arch : Requested)
    if (Arch.consume_front(DictatedPrefix))
      Archs.push_back(Arch.str());
  return Archs;
}

/// As with Clang, a HIP link that names architectures makes exactly those.
static Targets dictatedTargets(OffloadKind Kind,
                               ArrayRef<std::string> Requested) {
  Targets Dictated;
  for (const std::string &Arch : Requested)
    if (Kind == object::OFK_HIP && TargetRules::ofKind(Kind).hasArch(Arch))
      Dictated.push_back(DeviceTarget::native(Kind, Arch));
  if (Kind == object::OFK_Cuda)
    for (const std::string &Arch : dictatedCudaArchitectures(Requested))
      Dictated.push_back(DeviceTarget::native(Kind, Arch));
  return Dictated;
}

std::vector<PossibleTarget> possibleTargets(ArrayRef<const FatObject *> All,
                                            ArrayRef<std::string> Requested) {
  std::vector<PossibleTarget> Possible;
  for (const Runtime &Each : runtimes()) {
    FatObjects Ours =
        filter(All, [&](const FatObject &C) { return C.has(Each.Kind); });
    if (Ours.empty())
      continue;
    FatObjects Direct =
        filter(Ours, [](const FatObject &C) { return !C.Lazy; });
    Targets Dictated = dictatedTargets(Each.Kind, Requested);
    for (const DeviceTarget &Target : Dictated)
      Possible.push_back({Target, !Direct.empty()});
    if (!Dictated.empty())
      continue;
    for (const DeviceTarget &Target : targetsOf(Ours, Each.Kind)) {
      bool Everywhere = all_of(Ours, [&](const FatObject *C) {
        return is_contained(targetsOf(C, Each.Kind), Target);
      });
      Possible.push_back({Target, Everywhere && !Direct.empty()});
    }
  }
  return Possible;
}

static Targets chooseForKind(const FatObjects &Linked, OffloadKind Kind,
                             const std::set<const FatObject *> &Called,
                             ArrayRef<std::string> Requested) {
  if (Targets Dictated = dictatedTargets(Kind, Requested); !Dictated.empty())
    return Dictated;

  // A library may be built for more architectures than the program, and an
  // object without kernels for any.
  FatObjects WithEntries =
      filter(Linked, [](const FatObject &C) { return C.HasEntries; });
  FatObjects Deciding =
      filter(WithEntries, [](const FatObject &C) { return !C.Lazy; });
  if (Deciding.empty())
    Deciding = WithEntries.empty() ? Linked : WithEntries;
  auto IsComplete = [&](const DeviceTarget &Target) {
    return all_of(Linked, [&](const FatObject *C) {
      return (!C->HasEntries && !Called.contains(C)) ||
             !C->imagesFor(Target).empty();
    });
  };
  auto IsRequested = [&](const DeviceTarget &Target) {
    return is_contained(Requested, Target.Arch);
  };

  Targets All = targetsOf(Linked, Kind), Wanted = targetsOf(Deciding, Kind);
  Targets Chosen;
  for (const DeviceTarget &Target : All) {
    bool IsWanted = is_contained(Wanted, Target);
    if (IsRequested(Target) || (IsWanted && IsComplete(Target))) {
      Chosen.push_back(Target);
      continue;
    }
    if (!IsWanted)
      continue;
    // It would be incomplete. Its special cases may not be. Failing those, it
    // is made for the verification to refuse, unless others were asked for.
    size_t Before = Chosen.size();
    copy_if(All, std::back_inserter(Chosen), [&](const DeviceTarget &Other) {
      return Target.includes(Other) && IsComplete(Other);
    });
    if (Chosen.size() == Before && none_of(All, IsRequested))
      Chosen.push_back(Target);
  }
  erase_if(All, [&](const DeviceTarget &Target) {
    return !is_contained(Chosen, Target);
  });
  return All;
}

Targets chooseTargets(ArrayRef<const FatObject *> Linked,
                      const std::set<const FatObject *> &Called,
                      ArrayRef<std::string> Requested) {
  Targets Chosen;
  for (const Runtime &Each : runtimes()) {
    FatObjects Ours =
        filter(Linked, [&](const FatObject &C) { return C.has(Each.Kind); });
    if (!Ours.empty())
      append_range(Chosen, chooseForKind(Ours, Each.Kind, Called, Requested));
  }
  return Chosen;
}

} // namespace offload
