#include "wrapper/partition/Unit.h"
#include "bundler/ImageContents.h"
#include "runtime-glue/DeviceNames.h"
#include "wrapper/partition/Reach.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace offload {

/// In instructions before optimization.
static constexpr uint64_t LeastWeight = 2000;
/// In words: the most that each part gets a copy of.
static constexpr uint32_t LargestCopy = 128;

bool isHeavy(const Module &M) {
  return count_if(M,
                  [](const Function &F) {
                    return isKernel(F) && !F.isDeclaration();
                  }) > 1 &&
         M.getInstructionCount() >= LeastWeight;
}

static bool has(const Global &Each, uint32_t All) {
  return (Each.Traits & All) == All;
}

/// Makes its traits say what the compile keeps, and not what a link would.
static Refusal adapt(Global &Each, const TargetTraits &Target,
                     bool IsRelocatable) {
  if (has(Each, Defined | Code | Interposable) && IsRelocatable)
    return decline("a link may replace " + quotedName(Each.Name));
  if (has(Each, Alias) && !Target.KeepsOnlyKernels)
    return decline(quotedName(Each.Name) + " is an alias");
  if (has(Each, Defined | Kernel | Discardable) && !has(Each, Used))
    return decline("the kernel " + quotedName(Each.Name) + " is not exported");
  Each.Traits &= ~(Hidden | Omittable);
  if (has(Each, Discardable))
    Each.Traits |= Omittable;
  if (Target.KeepsOnlyKernels && has(Each, Code) && !has(Each, Kernel))
    Each.Traits |= Hidden;
  // The optimizer only needs a constant's value, so the copies can be merged
  // afterwards.
  if (has(Each, Defined | Discardable | Foldable) &&
      !(Each.Traits & (Used | PerLaunch)) &&
      (!Each.Name.empty() || Each.Mentions.empty()) &&
      (has(Each, NotJustRead) || Each.Weight > LargestCopy))
    Each.Traits |= Literal;
  return std::nullopt;
}

/// A kernel may get to a function through another source, and must then find
/// the shared variables that its own copy of that function uses.
static void pinSharedVariables(std::vector<Definition> &Program) {
  std::vector<bool> IsReached(Program.size());
  std::vector<DefinitionID> Pending;
  auto Visit = [&](DefinitionID ID) {
    if (!IsReached[ID] && Program[ID].is(Code) && !Program[ID].is(Kernel)) {
      IsReached[ID] = true;
      Pending.push_back(ID);
    }
  };
  for (auto [ID, Each] : enumerate(Program)) {
    if (!Each.is(Local))
      Visit(ID);
    for_each(Each.Mentions, Visit);
  }
  while (!Pending.empty()) {
    const Definition &From = Program[Pending.back()];
    Pending.pop_back();
    for_each(From.Calls, Visit);
    for (DefinitionID To : From.Mentions)
      if (Program[To].is(PerLaunch) && Program[To].is(Local))
        Program[To].Traits |= Immovable;
  }
}

/// Each part optimizes its own copies of the functions that it calls.
static Refusal checkCost(const Partition &Split, const Summary &Unit) {
  uint64_t Copied = 0, Distinct = 0, Inlined = 0, Largest = 0;
  DenseSet<uint32_t> Seen;
  for (const Part &Each : Split.Parts) {
    Copied += Each.Weight;
    Inlined += Each.InlinedWeight;
    Largest = std::max(Largest, Each.InlinedWeight);
    for (const Member &Held : Each.Sources.front().Members)
      if (const Global &Value = Unit.Globals[Held.Index];
          has(Value, Code) && Seen.insert(Held.Index).second)
        Distinct += Value.Weight;
  }
  if (getenv("OC_COST"))
    errs() << "COST parts " << Split.Parts.size() << " copied " << Copied
           << " distinct " << Distinct << " inlined " << Inlined << " largest "
           << Largest << "\n";
  return std::nullopt;
}

/// One part holds the debug information of the source as a whole. That changes
/// with most edits, so it is best a part with no kernel.
static void chooseHome(std::vector<Part> &Parts, const Summary &Unit) {
  auto Home = find_if(Parts, [&](const Part &Each) {
    return none_of(Each.Sources.front().Members, [&](const Member &Held) {
      return has(Unit.Globals[Held.Index], Kernel);
    });
  });
  for (Part &Each : Parts)
    Each.Sources.front().IsHome =
        &Each == (Home == Parts.end() ? &Parts.front() : &*Home);
}

Attempt<Partition> partitionUnit(Summary Unit, TargetTraits Target,
                                 bool IsRelocatable) {
  if (!Unit.Obstacle.empty())
    return decline("it has " + Unit.Obstacle);
  for (Global &Each : Unit.Globals)
    if (Refusal Why = adapt(Each, Target, IsRelocatable))
      return *Why;
  // No kernels are joined for it, and a reference that is left undefined only
  // counts once the optimizer has kept it.
  Unit.HasDebugInfo = Target.LinksOnlyOurInputs = false;
  Attempt<std::vector<Definition>> Program = resolve(Unit, {});
  if (!Program)
    return Program.declined();
  if (IsRelocatable)
    pinSharedVariables(*Program);
  Attempt<Partition> Split = partition(Unit, *Program, Target);
  if (!Split)
    return Split;
  if (Refusal Why = checkCost(*Split, Unit))
    return *Why;
  chooseHome(Split->Parts, Unit);
  return Split;
}

} // namespace offload
