#include "wrapper/MemberSelection.h"
#include "bundler/Symbols.h"
#include "wrapper/LinkerProbe.h"
#include "wrapper/TargetChoice.h"

using namespace llvm;

namespace offload {

using Carriers = std::vector<const Carrier *>;

/// The images of the \p Linked objects, and those of other objects that define
/// what these need. That covers calls between programming models too.
static Expected<DeviceLink>
gatherInputs(const DeviceTarget &Target, ArrayRef<Carrier> All,
             const std::set<const Carrier *> &Linked) {
  std::vector<DeviceLinkInput> Inputs;
  std::vector<bool> Taken;
  for (const Carrier &Object : All) {
    if (const DeviceImage *Image = Object.imageFor(Target)) {
      Inputs.push_back({&Object, Image});
      Taken.push_back(Image->Target.Kind == Target.Kind &&
                      Linked.contains(&Object));
    }
  }
  if (is_contained(Taken, false)) {
    Strings Names;
    std::vector<StringRef> Files;
    for (const DeviceLinkInput &Input : Inputs) {
      Names.push_back(Input.From->name());
      Files.push_back(Input.Image->Bytes);
    }
    if (Error E = takeDefiners(Files, Names, Taken))
      return E;
  }
  DeviceLink Link{Target};
  for (size_t Index = 0; Index < Inputs.size(); ++Index)
    if (Taken[Index])
      Link.Inputs.push_back(Inputs[Index]);
  return Link;
}

/// A file from which the host linker can take \p Object by itself.
static Expected<std::string> hostFile(const Carrier &Object, StringRef Scratch,
                                      size_t Number) {
  if (Object.Member.empty())
    return Object.Path;
  std::string Path = (Scratch + "-member" + Twine(Number) + ".o").str();
  if (Error E = writeFile(Path, Object.Bytes))
    return E;
  return Path;
}

Expected<Selection> selectMembers(const Strings &HostLink,
                                  ArrayRef<Carrier> All,
                                  ArrayRef<std::string> RequestedArchs,
                                  StringRef Scratch) {
  Selection Result;
  std::set<const Carrier *> Forced;
  // A member that device code pulls in may pull in others on the host.
  for (;;) {
    std::set<const Carrier *> Linked = Forced;
    for (const Carrier &Object : All)
      if (!Object.Lazy)
        Linked.insert(&Object);
    if (Linked.size() < All.size()) {
      Strings Command = HostLink;
      Command.insert(objectSlot(Command), Result.ExtraHostObjects.begin(),
                     Result.ExtraHostObjects.end());
      auto Taken = probeLinker(Command, All, (Scratch + "-trial").str());
      if (!Taken)
        return Taken.takeError();
      Linked.insert(Taken->begin(), Taken->end());
    }

    Carriers InOrder(Linked.begin(), Linked.end());
    std::vector<DeviceTarget> Targets = chooseTargets(InOrder, RequestedArchs);
    if (Error E = checkCoverage(InOrder, Targets))
      return E;

    size_t ForcedBefore = Forced.size();
    Result.Links.clear();
    for (const DeviceTarget &Target : Targets) {
      Expected<DeviceLink> Link = gatherInputs(Target, All, Linked);
      if (!Link)
        return Link.takeError();
      for (const DeviceLinkInput &Input : Link->Inputs) {
        if (Linked.contains(Input.From) || !Forced.insert(Input.From).second)
          continue;
        auto Path = hostFile(*Input.From, Scratch, Forced.size());
        if (!Path)
          return Path.takeError();
        Result.ExtraHostObjects.push_back(*Path);
      }
      Result.Links.push_back(std::move(*Link));
    }
    if (Forced.size() == ForcedBefore)
      return Result;
  }
}

} // namespace offload
