#include "wrapper/partition/Reach.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace offload {

/// About the most instructions that LLVM inlines into each of several callers
/// on a GPU.
static constexpr uint64_t InlinedLimit = 400;
/// The instructions that the copies of a function may add to any link. Past
/// that, they may add as many as their users have themselves.
static constexpr uint64_t CopyAllowance = 20'000;

bool isRoot(const Definition &Each) {
  return (Each.IsExported || Each.is(Used | Startup)) && !Each.is(PerLaunch);
}

Reach::Reach(ArrayRef<Definition> Program, const TargetTraits &Target)
    : Program(Program), Ways(Program.size(), Way::Copied),
      InlinedWeights(Program.size()), Entered(Program.size()) {
  for (DefinitionID ID = 0; ID < Program.size(); ++ID)
    inlinedWeight(ID);
  if (Target.KernelsPlaceSharedMemory)
    keepLdsWithKernels();
  limitCopies();
}

Way Reach::wayTo(DefinitionID From, DefinitionID To, bool IsCall) const {
  const Definition &Target = Program[To];
  if (IsCall)
    return Ways[To];
  if (Target.is(Code))
    return Target.is(Kernel) && Target.IsExported ? Way::Named
                                                  : Way::AddressTaken;
  if (Target.is(PerLaunch))
    return Target.is(Immovable) ? Way::PrivateState : Way::Copied;
  // A constructor is skipped unless its variable is defined beside it.
  if (Program[From].is(Startup))
    return Way::Initialized;
  if (Target.is(Immovable))
    return Way::PrivateState;
  if (Target.IsExported)
    return Target.is(Foldable) ? Way::Copied : Way::Named;
  return Target.is(Literal) || !Target.is(NotJustRead) ? Ways[To]
                                                       : Way::PrivateState;
}

void Reach::walk(ArrayRef<DefinitionID> Starts, Visitor Visit) {
  ++Walks;
  std::vector<DefinitionID> Pending = Starts.vec();
  for (DefinitionID Start : Starts)
    Entered[Start] = Walks;
  while (!Pending.empty()) {
    DefinitionID From = Pending.back();
    Pending.pop_back();
    for (bool IsCall : {true, false}) {
      for (DefinitionID To :
           IsCall ? Program[From].Calls : Program[From].Mentions) {
        Way How = wayTo(From, To, IsCall);
        if (isCopy(How) && std::exchange(Entered[To], Walks) == Walks)
          continue;
        if (isCopy(How))
          Pending.push_back(To);
        Visit(To, How);
      }
    }
  }
}

std::vector<DefinitionID> Reach::anchors() {
  SetVector<DefinitionID, std::vector<DefinitionID>> Found;
  for (auto [ID, Each] : enumerate(Program))
    if (isRoot(Each))
      Found.insert(ID);
  for (size_t Walked = 0; Walked < Found.size();) {
    std::vector<DefinitionID> Starts = Found.getArrayRef().slice(Walked);
    Walked = Found.size();
    walk(Starts, [&](DefinitionID To, Way How) {
      if (isTie(How))
        Found.insert(To);
    });
  }
  std::vector<DefinitionID> Sorted = Found.takeVector();
  sort(Sorted);
  return Sorted;
}

/// Its weight once the calls that can be inlined are.
uint64_t Reach::inlinedWeight(DefinitionID ID) {
  if (InlinedWeights[ID])
    return *InlinedWeights[ID];
  uint64_t Sum = Program[ID].Weight;
  InlinedWeights[ID] = Sum; // Ends a recursion.
  for (DefinitionID Callee : Program[ID].Calls)
    if (!Program[Callee].is(NeverInlined))
      Sum = std::min<uint64_t>(Sum + inlinedWeight(Callee), UINT32_MAX);
  return *(InlinedWeights[ID] = Sum);
}

bool Reach::needsSoleCaller(DefinitionID ID) const {
  return Program[ID].is(Code) &&
         !Program[ID].is(NeverInlined | AlwaysInlined) &&
         InlinedWeights[ID] > InlinedLimit;
}

/// LDS gets its address from the kernels of its module. An exported function
/// that was compiled without them could only trap.
void Reach::keepLdsWithKernels() {
  for (auto [ID, Each] : enumerate(Program))
    if (isRoot(Each) && Each.is(Code) && !Each.is(Kernel))
      walk(ID, [&](DefinitionID To, Way How) {
        if (Program[To].is(PerLaunch) || How == Way::NeedsKernel)
          Ways[ID] = Way::NeedsKernel;
      });
}

/// A callee that is inlined costs the same in any link. One that is not would
/// be compiled once for each part, and be in the image as often.
void Reach::limitCopies() {
  struct Demand {
    uint64_t Users = 0, Units = 0, UsersWeight = 0;
    uint32_t LastUnit = UINT32_MAX;
  };
  std::vector<Demand> Demands(Program.size());
  for (DefinitionID Anchor : anchors()) {
    uint32_t Unit = Program[Anchor].File;
    walk(Anchor, [&](DefinitionID To, Way How) {
      if (!isCopy(How))
        return;
      Demand &For = Demands[To];
      ++For.Users;
      For.Units += std::exchange(For.LastUnit, Unit) != Unit;
      For.UsersWeight += Program[Anchor].Weight;
    });
  }

  std::vector<Way> Limited = Ways;
  for (auto [ID, Each, For] : enumerate(Program, Demands)) {
    bool StaysApart = Each.is(Code)
                          ? Each.is(NeverInlined) || needsSoleCaller(ID)
                          : !Each.IsExported && Each.Weight > InlinedLimit;
    if (For.Users < 2 || !StaysApart)
      continue;
    uint64_t Weight = Each.Weight;
    walk(ID, [&](DefinitionID To, Way How) {
      if (isCopy(How) && (Program[To].is(Code) || !Program[To].IsExported))
        Weight += Program[To].Weight;
    });
    uint64_t Allowed = std::max(CopyAllowance, For.UsersWeight);
    if ((For.Users - 1) * Weight > Allowed)
      Limited[ID] = (For.Units - 1) * Weight > Allowed ? Way::TooLarge
                                                       : Way::CopiedPerUnit;
  }
  Ways = std::move(Limited);
}

} // namespace offload
