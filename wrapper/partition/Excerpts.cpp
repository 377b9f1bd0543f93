#include "wrapper/partition/Excerpts.h"
#include "wrapper/partition/PartModule.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/IPO/FunctionImport.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace offload {

namespace {

struct ExcerptPlanner {
  /// \p Weights has one for each global of \p File.
  void plan(uint32_t File, ArrayRef<uint32_t> Weights,
            ArrayRef<PartSource *> Users);

  size_t Inputs = 0;
  std::vector<Excerpt> Excerpts;
};

} // namespace

void ExcerptPlanner::plan(uint32_t File, ArrayRef<uint32_t> Weights,
                          ArrayRef<PartSource *> Users) {
  // A smaller file opens in less than a part's fixed cost. Parts open their
  // files in parallel, so an excerpt must save several times what it costs.
  constexpr size_t LeastGlobals = 512, LeastGain = 8;
  size_t Size = Weights.size();
  if (Size < LeastGlobals || Users.size() <= LeastGain)
    return;
  std::vector<uint32_t> Kept;
  for (const PartSource *User : Users)
    for (const Member &Each : User->Members)
      Kept.push_back(Each.Index);
  sort(Kept);
  Kept.erase(unique(Kept), Kept.end());
  if (Kept.size() > Size / 4) {
    plan(File, Weights, Users.take_front(Users.size() / 2));
    plan(File, Weights, Users.drop_front(Users.size() / 2));
    return;
  }

  std::vector<uint32_t> KeptWeights;
  uint64_t Cost = Size;
  for (uint32_t Index : Kept)
    Cost += KeptWeights.emplace_back(Weights[Index]);
  if (Users.size() * (Size - Kept.size()) <= LeastGain * Cost)
    return;
  uint32_t Number = Inputs + Excerpts.size();
  for (PartSource *User : Users) {
    User->File = Number;
    for (Member &Each : User->Members)
      Each.Index = lower_bound(Kept, Each.Index) - Kept.begin();
  }
  Excerpts.push_back({File, std::move(Kept)});
  plan(Number, KeptWeights, Users);
}

std::vector<Excerpt> planExcerpts(ArrayRef<Summary> Files,
                                  MutableArrayRef<Part> Parts) {
  std::vector<std::vector<PartSource *>> Users(Files.size());
  for (Part &Each : Parts)
    for (PartSource &Source : Each.Sources)
      // An excerpt lacks the debug information of the file as a whole.
      if (!Source.IsHome || !Files[Source.File].HasDebugInfo)
        Users[Source.File].push_back(&Source);
  ExcerptPlanner Planner{Files.size()};
  for (auto [Number, File] : enumerate(Files))
    Planner.plan(
        Number,
        to_vector(map_range(File.Globals,
                            [](const Global &Each) { return Each.Weight; })),
        Users[Number]);
  return std::move(Planner.Excerpts);
}

/// Leaves of a global what a part would get if it only referred to it.
static void declare(GlobalValue &Value) {
  bool IsLocalToImage = Value.isDSOLocal();
  if (Value.hasAppendingLinkage() || !convertToDeclaration(Value))
    Value.eraseFromParent();
  else
    Value.setDSOLocal(IsLocalToImage);
}

Expected<std::string> makeExcerpt(StringRef Bitcode, ArrayRef<uint32_t> Kept) {
  LLVMContext Context;
  Context.enableDebugTypeODRUniquing();
  Expected<LazyModule> Source = LazyModule::open(Bitcode, Context);
  if (!Source)
    return Source.takeError();
  Module &M = *Source->IR;
  std::vector<GlobalValue *> Members;
  SmallVector<Metadata *> Listed;
  for (uint32_t Index : Kept) {
    if (Error E = Members.emplace_back(Source->Globals[Index])->materialize())
      return E;
    Listed.push_back(ConstantAsMetadata::get(Members.back()));
  }
  DenseSet<Value *> IsMember(from_range, Members);
  removeFromUsedLists(M,
                      [&](Constant *Each) { return !IsMember.contains(Each); });
  trimDebugInfo(M, Members);
  for (GlobalValue *Each : to_vector(make_pointer_range(M.global_values())))
    if (!IsMember.contains(Each) && !Each->isDeclaration() &&
        !is_contained({"llvm.used", "llvm.compiler.used"}, Each->getName()))
      declare(*Each);
  if (Error E = M.materializeAll())
    return E;
  for (GlobalObject &Each : make_early_inc_range(M.global_objects())) {
    Each.removeDeadConstantUsers();
    if (Each.isDeclaration() && Each.use_empty())
      Each.eraseFromParent();
  }
  M.getOrInsertNamedMetadata(ExcerptList)
      ->addOperand(MDTuple::get(Context, Listed));

  SmallVector<char, 0> Bytes;
  BitcodeWriter Writer(Bytes);
  Writer.writeModule(M, /*ShouldPreserveUseListOrder=*/true);
  Writer.writeStrtab();
  return std::string(Bytes.begin(), Bytes.end());
}

} // namespace offload
