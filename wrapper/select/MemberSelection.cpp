#include "wrapper/select/MemberSelection.h"
#include "runtime-glue/Runtime.h"
#include "wrapper/edit/HostReferences.h"
#include "wrapper/inputs/NvccObjects.h"
#include "wrapper/select/LinkerProbe.h"
#include "wrapper/select/ObviousMembers.h"
#include "wrapper/select/PatchedInputs.h"
#include "wrapper/select/TargetChoice.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace offload {

using FatObjectSet = SetVector<const FatObject *>;

namespace {

class Selector {
public:
  Selector(LinkContext &Link, ArrayRef<std::string> RequestedArchs,
           StringRef Scratch)
      : Link(Link), All(Link.Inputs.FatObjects), RequestedArchs(RequestedArchs),
        Scratch(Scratch), Copies(Link.Line, All, Scratch + "-trial"),
        Outside(Link) {}

  Expected<Selection> run();

private:
  bool mattersToHost(const FatObject &Object) const;
  Error askHostLinker();
  Expected<std::vector<size_t>> runTrial(ArrayRef<InputObject> Places,
                                         size_t ForcedPlace);
  Expected<DeviceLink> gatherInputs(const DeviceTarget &Target);

  LinkContext &Link;
  ArrayRef<FatObject> All;
  ArrayRef<std::string> RequestedArchs;
  StringRef Scratch;
  PatchedInputs Copies;
  bool CopiesAreWritten = false;
  HostReferences Outside;
  FatObjectSet Linked, Forced;
  /// Those that device code needs for a target which they have only a special
  /// case of.
  std::set<const FatObject *> Called;
};

} // namespace

Expected<LinkContext> LinkContext::read(ArrayRef<std::string> Command) {
  if (Command.empty())
    return createStringError("the host linker's command must follow --");
  LinkContext Link{Command.front()};
  if (Error E = LinkLine::parse(Command.drop_front()).moveInto(Link.Line))
    return E;
  if (Error E = scanInputs(Link.Line.Files).moveInto(Link.Inputs))
    return E;
  return Link;
}

std::optional<size_t> forcedMembersPlace(ArrayRef<FatObject> FatObjects) {
  std::optional<size_t> First;
  for (const FatObject &Object : FatObjects)
    if (Object.Lazy)
      First = std::min(Object.File, First.value_or(Object.File));
  return First;
}

std::string forcedMemberPath(const FatObject &Object, StringRef Scratch) {
  return (Scratch + "-" + Twine(Object.File) + "-" + Twine(Object.Index) + "-" +
          plainFileName(sys::path::stem(
              Object.Member.empty() ? Object.Path : Object.Member)) +
          ".o")
      .str();
}

Expected<Strings> writeForcedMembers(ArrayRef<const FatObject *> Forced,
                                     StringRef Scratch) {
  Strings Paths;
  for (const FatObject *Object : Forced)
    if (!Object->Bytes.empty())
      if (Error E =
              writeFile(Paths.emplace_back(forcedMemberPath(*Object, Scratch)),
                        Object->Bytes))
        return E;
  return Paths;
}

/// An object with nothing but device functions is never taken by the host
/// linker, and does not change what else is.
bool Selector::mattersToHost(const FatObject &Object) const {
  return Object.HasEntries ||
         any_of(Link.Symbols.of(Object.Bytes), [](const Symbol &Sym) {
           return Sym.Global && !Sym.Name.starts_with(HipIDPrefix);
         });
}

Error Selector::askHostLinker() {
  size_t Place = forcedMembersPlace(All).value_or(0);
  std::vector<const FatObject *> Candidates;
  std::vector<InputObject> Places;
  bool Uncertain = false, Inserted = false;
  for (const FatObject &Object : All) {
    if (Object.File == Place && !std::exchange(Inserted, true)) {
      for (const FatObject *Member : Forced) {
        Candidates.push_back(Member);
        Places.push_back({.Path = forcedMemberPath(*Member, Scratch),
                          .File = Place,
                          .Bytes = Member->Bytes});
      }
    }
    if (Forced.contains(&Object))
      continue;
    Candidates.push_back(&Object);
    Places.push_back(Copies.placeOf(Object));
    Uncertain = Uncertain || (Object.isOptional() && mattersToHost(Object));
  }

  std::optional<std::vector<size_t>> Taken;
  if (Uncertain) {
    Taken = obviousMembers(Link.Line, Places, Link.Inputs.Others);
  } else {
    Taken.emplace();
    for (const auto &[Index, Where] : enumerate(Places))
      if (!Where.isOptional())
        Taken->push_back(Index);
  }
  if (!Taken)
    if (Error E = runTrial(Places, Place).moveInto(Taken))
      return E;
  Linked.clear();
  for (size_t Index : *Taken)
    Linked.insert(Candidates[Index]);
  return Error::success();
}

Expected<std::vector<size_t>> Selector::runTrial(ArrayRef<InputObject> Places,
                                                 size_t ForcedPlace) {
  if (!std::exchange(CopiesAreWritten, true))
    if (Error E = Copies.write(Link.Inputs))
      return E;
  Expected<Strings> Extra = writeForcedMembers(Forced.getArrayRef(), Scratch);
  if (!Extra)
    return Extra.takeError();
  Strings Command = {Link.Linker};
  append_range(Command, Copies.arguments(*Extra, ForcedPlace));
  return probeLinker(Command, Places, Link.Symbols, (Scratch + "-trial").str());
}

/// The images of the linked objects, and those of other objects that define
/// what these need. That covers calls between programming models too.
Expected<DeviceLink> Selector::gatherInputs(const DeviceTarget &Target) {
  for (FatObject &Object : Link.Inputs.FatObjects)
    if (Error E = unpackImages(Object, Target, Link.Inputs))
      return E;
  std::vector<DeviceLinkInput> Inputs;
  for (const FatObject *Object : Linked)
    for (const DeviceImage *Image : Object->imagesFor(Target))
      if (Image->Target.Kind == Target.Kind)
        Inputs.push_back({Object, *Image});
  if (Error E = Outside.release(Inputs))
    return E;

  std::vector<bool> Taken(Inputs.size(), true);
  for (const FatObject &Object : All)
    for (const DeviceImage *Image : Object.imagesFor(Target))
      if (Image->Target.Kind != Target.Kind || !Linked.contains(&Object))
        Inputs.push_back({&Object, *Image});
  // These cannot go into this image, but they can narrow the choice of images.
  size_t Usable = Inputs.size();
  for (const FatObject &Object : All)
    for (const DeviceImage &Image : Object.Images)
      if (Target.includes(Image.Target) && Object.imagesFor(Target).empty())
        Inputs.push_back({&Object, Image});

  std::vector<StringRef> Files;
  for (const DeviceLinkInput &Input : Inputs)
    Files.push_back(Input.Image.Bytes);
  Taken.resize(Inputs.size());
  takeDefiners(Files, Link.Symbols, Taken);

  DeviceLink Result{Target};
  for (const auto &[Index, Input] : enumerate(Inputs)) {
    if (!Taken[Index])
      continue;
    if (!Linked.contains(Input.From))
      Forced.insert(Input.From);
    if (Index < Usable)
      Result.Inputs.push_back(Input);
    else
      Called.insert(Input.From);
  }
  if (Error E = Outside.releaseUndefined(Result.Inputs))
    return E;
  return Result;
}

Expected<Selection> Selector::run() {
  // A linker's trace does not tell namesakes apart, so the copy renames them.
  for (const FatObject &Object : All)
    if (Object.Rewritten || Object.HasNamesake)
      Copies.add(Object.File);

  // A member that device code pulls in may pull in others on the host.
  for (bool AskAgain = true;;) {
    if (AskAgain)
      if (Error E = askHostLinker())
        return E;
    for (const FatObject *Object : Linked)
      if (!Object->Problem.empty())
        return createStringError(Twine(Object->Problem));

    size_t WereForced = Forced.size(), WereCalled = Called.size();
    std::vector<DeviceLink> Links;
    for (const DeviceTarget &Target :
         chooseTargets(Linked.getArrayRef(), Called, RequestedArchs))
      if (Error E = gatherInputs(Target).moveInto(Links.emplace_back()))
        return E;
    if (Forced.size() == WereForced && Called.size() == WereCalled)
      return Selection{Linked.getArrayRef(), Forced.getArrayRef(),
                       std::move(Links)};

    AskAgain = false;
    for (const FatObject *Object : drop_begin(Forced, WereForced)) {
      AskAgain |= mattersToHost(*Object);
      Linked.insert(Object);
    }
  }
}

Expected<Selection> selectMembers(LinkContext &Link,
                                  ArrayRef<std::string> RequestedArchs,
                                  StringRef Scratch) {
  return Selector(Link, RequestedArchs, Scratch).run();
}

} // namespace offload
