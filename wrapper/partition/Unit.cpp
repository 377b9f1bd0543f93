#include "wrapper/partition/Unit.h"
#include "bundler/ImageContents.h"
#include "runtime-glue/DeviceNames.h"
#include "wrapper/partition/Effort.h"
#include "wrapper/partition/Literals.h"
#include "wrapper/partition/Reach.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace offload {

/// Efforts. A backend gets through 20,000 in about a second, and a part has a
/// fixed cost of about 200.
static constexpr uint64_t LeastForModule = 20'000, LeastForPart = 2'000;
static constexpr uint64_t MostBuckets = 64;
/// In words: the most that each part gets a copy of.
static constexpr uint32_t LargestCopy = 128;

/// It is 0 for all but kernels.
static uint64_t effortOf(GlobalValue &Value, EffortEstimate &Effort) {
  auto *F = dyn_cast<Function>(&Value);
  if (!F || F->isDeclaration() || !isKernel(*F))
    return 0;
  const TargetRules *Rules =
      TargetRules::ofTriple(F->getParent()->getTargetTriple());
  return Rules ? Effort.of(*F) * Rules->Traits.EffortFactor : 0;
}

bool isHeavy(Module &M) {
  EffortEstimate Effort;
  uint64_t Sum = 0, Largest = 0;
  for (Function &F : M) {
    Sum += effortOf(F, Effort);
    Largest = std::max(Largest, effortOf(F, Effort));
  }
  return Sum >= LeastForModule && Sum - Largest >= LeastForPart;
}

static bool has(const Global &Each, uint32_t All) {
  return (Each.Traits & All) == All;
}

/// Whether each part gets a copy of this variable, and the copies are merged
/// afterwards.
static bool isPooled(const Global &Each) {
  if (!has(Each, Defined | Discardable) ||
      (Each.Traits & (Code | Used | PerLaunch)))
    return false;
  // An inline variable is made for that.
  if (!has(Each, Local))
    return true;
  // Of a constant, the optimizer only needs the value.
  return has(Each, Foldable) && (!Each.Name.empty() || Each.Mentions.empty()) &&
         (has(Each, NotJustRead) || Each.Weight > LargestCopy);
}

/// Makes its traits say what the compile keeps, and not what a link would.
static Attempt<> adapt(Global &Each, const TargetTraits &Target,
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
  if (isPooled(Each))
    Each.Traits |= Literal;
  return Success();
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

/// A part has a fixed cost, so light kernels share one. Their names decide
/// which, and the number of buckets is a power of two, so that an edit to one
/// kernel seldom moves the others.
static void bucketLightKernels(std::vector<Definition> &Program,
                               ArrayRef<uint64_t> Efforts) {
  std::vector<Definition *> Light;
  uint64_t Sum = 0;
  for (Definition &Each : Program) {
    if (Each.is(Kernel) && Efforts[Each.Index] < LeastForPart) {
      Light.push_back(&Each);
      Sum += Efforts[Each.Index];
    }
  }
  uint64_t Buckets =
      bit_floor(std::clamp<uint64_t>(Sum / LeastForPart, 1, MostBuckets));
  for (Definition *Each : Light)
    Each->Bucket = 1 + xxh3_64bits(Each->Name) % Buckets;
}

/// Gives each part the effort of its kernels, and checks that the split pays.
/// Each part optimizes its own copies of the functions that it calls.
static Attempt<> weigh(Partition &Split, const Summary &Unit,
                       ArrayRef<uint64_t> Efforts) {
  uint64_t Repeated = 0, Sum = 0, Largest = 0;
  DenseSet<uint32_t> Seen;
  for (Part &Each : Split.Parts) {
    Each.Weight = 0;
    for (const Member &Held : Each.Sources.front().Members) {
      const Global &Value = Unit.Globals[Held.Index];
      Each.Weight += Efforts[Held.Index];
      if (has(Value, Code) && !Seen.insert(Held.Index).second)
        Repeated += Value.Weight;
    }
    Sum += Each.Weight;
    Largest = std::max(Largest, Each.Weight);
  }
  if (Sum - Largest < LeastForPart)
    return decline(Split.Reasons.empty() ? "it has one heavy kernel"
                                         : Split.Reasons.front());
  if (Repeated > Sum)
    return decline("its parts would repeat too much of each other's code");
  return Success();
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

Attempt<Partition> partitionUnit(const LazyModule &Source, Summary Unit,
                                 TargetTraits Target, bool IsRelocatable) {
  if (!Unit.Obstacle.empty())
    return decline("it has " + Unit.Obstacle);
  for (Global &Each : Unit.Globals)
    if (Attempt<> Done = adapt(Each, Target, IsRelocatable); !Done)
      return Done.declined();
  // No kernels are joined for it, and a reference that is left undefined only
  // counts once the optimizer has kept it.
  Unit.HasDebugInfo = Target.LinksOnlyOurInputs = false;
  Attempt<std::vector<Definition>> Program = resolve(Unit, {});
  if (!Program)
    return Program.declined();
  if (IsRelocatable)
    pinSharedVariables(*Program);
  EffortEstimate Effort;
  std::vector<uint64_t> Efforts;
  for (GlobalValue *Each : Source.Globals)
    Efforts.push_back(effortOf(*Each, Effort));
  bucketLightKernels(*Program, Efforts);
  Attempt<Partition> Split = partition(Unit, *Program, Target);
  if (!Split)
    return Split;
  if (Attempt<> Done = weigh(*Split, Unit, Efforts); !Done)
    return Done.declined();
  chooseHome(Split->Parts, Unit);
  return Split;
}

Strings symbolsOf(const LazyModule &Source, const Partition &Split) {
  DenseSet<uint32_t> Pooled;
  for (const Part &Each : Split.Parts)
    for (const Member &Held : Each.Sources.front().Members)
      if (Held.As == Role::Pooled)
        Pooled.insert(Held.Index);
  Strings Names;
  for (auto [Index, Each] : enumerate(Source.Globals))
    Names.push_back(Pooled.contains(Index) && Each->hasLocalLinkage()
                        ? pooledName(*cast<GlobalVariable>(Each))
                        : Each->getName().str());
  return Names;
}

} // namespace offload
