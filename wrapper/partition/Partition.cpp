#include "wrapper/partition/Partition.h"
#include "runtime-glue/DeviceNames.h"
#include "support/files/Text.h"
#include "wrapper/partition/Reach.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/LTO/LTO.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;

namespace offload {
namespace {

class Partitioner {
public:
  Partitioner(ArrayRef<Summary> Files, ArrayRef<Definition> Program,
              const TargetTraits &Target)
      : Files(Files), Program(Program), Target(Target), Graph(Program, Target),
        Anchors(Graph.anchors()), Classes(Program.size()),
        Callers(Program.size()), IsMentioned(Program.size()) {}

  Attempt<Partition> run();

private:
  using Group = std::vector<DefinitionID>;

  Attempt<> countUses();
  void join(DefinitionID A, DefinitionID B, function_ref<std::string()> Why);
  void joinIndirect(DefinitionID Anchor, DefinitionID Cause, StringRef Why);
  void joinUsers(DefinitionID Anchor);
  void joinUnits();
  void joinLightKernels();
  void thinCrowdedUnits();
  std::map<DefinitionID, Group> groups();
  Part makePart(const Group &Owned);
  void explain(const std::map<DefinitionID, Group> &Groups, Partition &Result);

  ArrayRef<Summary> Files;
  ArrayRef<Definition> Program;
  const TargetTraits &Target;
  Reach Graph;
  std::vector<DefinitionID> Anchors;
  IntEqClasses Classes;
  /// Why each join was made, with one of its two sides.
  std::vector<std::pair<DefinitionID, std::string>> Joins;
  /// An anchor of the part that has every function pointer, and every call
  /// through one.
  std::optional<DefinitionID> Indirect;
  /// By callee and unit.
  DenseMap<std::pair<DefinitionID, uint32_t>, DefinitionID> FirstUsers;

  // By code that is in the image.
  std::vector<uint32_t> Callers;
  std::vector<bool> IsMentioned;
};

} // namespace

Attempt<> Partitioner::countUses() {
  std::vector<DefinitionID> Live = Anchors;
  Graph.walk(Anchors, [&](DefinitionID To, Way How) {
    if (isCopy(How))
      Live.push_back(To);
  });
  for (DefinitionID ID : Live) {
    const Definition &Each = Program[ID];
    if (Target.LinksOnlyOurInputs && !Each.Lacks.empty())
      return decline(quotedName(Each.Lacks) + " is undefined");
    for (DefinitionID Callee : Each.Calls)
      ++Callers[Callee];
    for (DefinitionID Other : Each.Mentions)
      IsMentioned[Other] = true;
  }
  return Success();
}

void Partitioner::join(DefinitionID A, DefinitionID B,
                       function_ref<std::string()> Why) {
  if (Classes.findLeader(A) == Classes.findLeader(B))
    return;
  Classes.join(A, B);
  Joins.emplace_back(A, Why());
}

/// A call through a pointer is charged the registers, stack and LDS of the
/// functions in its own module, so every possible target has to be there.
void Partitioner::joinIndirect(DefinitionID Anchor, DefinitionID Cause,
                               StringRef Why) {
  Indirect = Indirect.value_or(Anchor);
  join(Anchor, *Indirect,
       [&] { return quotedName(Program[Cause].Name) + " " + Why.str(); });
}

static StringRef reasonFor(Way How) {
  switch (How) {
  case Way::AddressTaken:
    return "has its address taken";
  case Way::PrivateState:
    return "is a variable that is not exported";
  case Way::NeedsKernel:
    return "is exported and uses LDS";
  case Way::Initialized:
    return "has a constructor";
  default:
    return "is too large to copy for each kernel";
  }
}

void Partitioner::joinUsers(DefinitionID Anchor) {
  auto NoteCalls = [&](DefinitionID Caller) {
    if (Program[Caller].is(CallsUnknown))
      joinIndirect(Anchor, Caller, "calls a pointer or compiled code");
  };
  NoteCalls(Anchor);
  if (Program[Anchor].is(Code) && Program[Anchor].HasForeignUser)
    joinIndirect(Anchor, Anchor, "is called by compiled code");
  Graph.walk(Anchor, [&](DefinitionID To, Way How) {
    auto Why = [&] {
      return quotedName(Program[To].Name) + " " + reasonFor(How).str();
    };
    if (isCopy(How))
      NoteCalls(To);
    if (isTie(How))
      join(Anchor, To, Why);
    if (How == Way::AddressTaken)
      joinIndirect(Anchor, To, reasonFor(How));
    if (How == Way::CopiedPerUnit)
      join(Anchor,
           FirstUsers.try_emplace({To, Program[Anchor].File}, Anchor)
               .first->second,
           Why);
  });
}

/// A unit's variables and functions that nothing is tied to make one part.
/// With debug information its kernels go there too: any edit changes the
/// source's checksum in all of them, and each part would repeat the types.
void Partitioner::joinUnits() {
  DenseMap<uint32_t, DefinitionID> Homes;
  std::map<DefinitionID, Group> Groups = groups();
  for (DefinitionID ID : Anchors) {
    const Definition &Each = Program[ID];
    auto Own = Groups.find(ID);
    bool IsAlone = Own != Groups.end() && Own->second.size() == 1 &&
                   !Each.is(Kernel) && ID != Indirect;
    if (isRoot(Each) && (IsAlone || Files[Each.File].HasDebugInfo))
      join(ID, Homes.try_emplace(Each.File, ID).first->second,
           [] { return "a source has debug information"; });
  }
}

void Partitioner::joinLightKernels() {
  DenseMap<uint32_t, DefinitionID> Firsts;
  for (const auto &[ID, Owned] : groups())
    if (uint32_t Bucket = Program[ID].Bucket; Bucket && Owned.size() == 1)
      Classes.join(ID, Firsts.try_emplace(Bucket, ID).first->second);
}

/// Each part opens its unit anew, at a cost that grows with the unit. So where
/// there are very many kernels, their names deal them into a few parts.
void Partitioner::thinCrowdedUnits() {
  constexpr size_t Crowd = 256, Hands = 128;
  std::map<uint32_t, Group> Alone;
  for (const auto &[ID, Owned] : groups())
    if (Owned.size() == 1 && Program[ID].is(Kernel) && ID != Indirect)
      Alone[Program[ID].File].push_back(ID);
  for (const auto &[File, Kernels] : Alone) {
    if (Kernels.size() <= Crowd)
      continue;
    DenseMap<uint64_t, DefinitionID> Firsts;
    for (DefinitionID ID : Kernels) {
      uint64_t Hand = xxh3_64bits(Program[ID].Name) % Hands;
      join(ID, Firsts.try_emplace(Hand, ID).first->second, [&] {
        return "their source has more than " + utostr(Crowd) + " kernels";
      });
    }
  }
}

/// The anchors, by the first of each class.
std::map<DefinitionID, Partitioner::Group> Partitioner::groups() {
  std::map<DefinitionID, Group> Groups;
  for (DefinitionID ID : Anchors)
    Groups[Classes.findLeader(ID)].push_back(ID);
  return Groups;
}

Part Partitioner::makePart(const Group &Owned) {
  std::map<DefinitionID, Member> Members;
  for (DefinitionID ID : Owned) {
    const Definition &Each = Program[ID];
    // Another part may name a variable that is unused in this one. None names
    // an immovable one, and keeping it would hinder OpenMP's optimizer.
    Members[ID] = {.As = Each.IsExported ? Role::Exported : Role::Private,
                   .IsKept = Each.is(Used) ||
                             (Each.IsExported && !Each.is(Code | Immovable) &&
                              IsMentioned[ID])};
  }
  Graph.walk(Owned, [&](DefinitionID To, Way How) {
    const Definition &Each = Program[To];
    if (How == Way::Named && !Each.is(Code))
      Members.try_emplace(To, Member{.As = Role::Declared});
    else if (isCopy(How))
      Members[To].As = !Each.IsExported || Each.is(PerLaunch) ? Role::Private
                       : Each.is(Code)                        ? Role::Copy
                                                              : Role::Value;
  });

  DenseMap<DefinitionID, uint32_t> OwnCallers;
  for (const auto &[ID, Chosen] : Members)
    for (DefinitionID Callee : Program[ID].Calls)
      ++OwnCallers[Callee];
  auto Named =
      find_if(Owned, [&](DefinitionID ID) { return Program[ID].is(Kernel); });
  Part Made{Program[Named == Owned.end() ? Owned.front() : *Named].Name.str()};
  for (auto &[ID, Chosen] : Members) {
    const Definition &Each = Program[ID];
    Chosen.Index = Each.Index;
    if (Each.is(Literal))
      Chosen.As = Role::Pooled;
    Chosen.HasOtherCallers = Chosen.As == Role::Private &&
                             Graph.needsSoleCaller(ID) &&
                             OwnCallers[ID] < Callers[ID];
    if (Made.Sources.empty() || Made.Sources.back().File != Each.File)
      Made.Sources.push_back({Each.File});
    Chosen.IsOwned = binary_search(Owned, ID);
    Made.Sources.back().Members.push_back(Chosen);
    Made.Sources.back().IsHome |= isRoot(Each) && Chosen.IsOwned;
    Made.Weight += Each.is(Code) ? Each.Weight : 0;
  }
  return Made;
}

void Partitioner::explain(const std::map<DefinitionID, Group> &Groups,
                          Partition &Result) {
  constexpr size_t Shown = 3;
  DenseMap<DefinitionID, SetVector<StringRef>> Reasons;
  for (const auto &[Side, Why] : Joins)
    Reasons[Classes.findLeader(Side)].insert(Why);
  for (const auto &[Leader, Owned] : Groups) {
    Strings Kernels;
    for (DefinitionID ID : Owned)
      if (Program[ID].is(Kernel))
        Kernels.push_back(Program[ID].Name.str());
    Result.Kernels += Kernels.size();
    // That light kernels share a part needs no word.
    if (Kernels.size() < 2 || Reasons[Leader].empty())
      continue;
    transform(Kernels, Kernels.begin(), quotedName);
    Result.Reasons.push_back(
        listSome(Kernels) + ": " +
        llvm::join(Reasons[Leader].getArrayRef().take_front(Shown), "; "));
  }
}

Attempt<Partition> Partitioner::run() {
  if (Attempt<> Done = countUses(); !Done)
    return Done.declined();
  for (DefinitionID Anchor : Anchors)
    joinUsers(Anchor);
  joinUnits();
  joinLightKernels();
  thinCrowdedUnits();
  Partition Result;
  std::map<DefinitionID, Group> Groups = groups();
  for (const auto &[Leader, Owned] : Groups)
    Result.Parts.push_back(makePart(Owned));
  explain(Groups, Result);
  if (Result.Parts.empty())
    return decline("no bitcode is exported");
  return Result;
}

std::string Partition::describe(size_t Unchanged) const {
  return "split: " + counted(Kernels, "kernel") + " in " +
         counted(Parts.size(), "part") + ", of which " + utostr(Unchanged) +
         (Unchanged == 1 ? " is" : " are") + " unchanged";
}

Attempt<Partition> partition(ArrayRef<Summary> Files,
                             const CodeOptions &Options,
                             StringSet<> Registered) {
  const TargetTraits &Target = Options.rules().Traits;
  for (const Summary &File : Files)
    for (const std::string &Processor : File.Processors)
      if (Target.NeedsOneProcessor && Processor != Options.Processor)
        return decline("some of the code is for " + Processor);
  // The code generator may add calls of these.
  Registered.insert_range(
      lto::LTO::getRuntimeLibcallSymbols(Triple(Options.Triple)));
  Attempt<std::vector<Definition>> Program = resolve(Files, Registered);
  if (!Program)
    return Program.declined();
  return partition(Files, *Program, Target);
}

Attempt<Partition> partition(ArrayRef<Summary> Files,
                             ArrayRef<Definition> Program,
                             const TargetTraits &Target) {
  return Partitioner(Files, Program, Target).run();
}

} // namespace offload
