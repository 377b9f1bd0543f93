#include "driver/frontend/ModuleBytes.h"
#include "driver/frontend/internals/PrivateAccess.h"
#include "support/Codec.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace offload {
namespace {

struct SavedModule {
  StringRef Bitcode;
  uint32_t NameCounter = 0;
  /// Whether its last variable is one from holdDeadConstants().
  bool HoldsDeadConstants = false;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend auto fieldsOf(SavedModule &M) {
    return std::tie(M.Bitcode, M.NameCounter, M.HoldsDeadConstants);
  }
};

} // namespace

static constexpr StringLiteral Offset = "srcloc";

static std::vector<std::pair<Instruction *, MDNode *>> takeOffsets(Module &M) {
  // To ask for the kind by name would add it to the bitcode.
  SmallVector<StringRef> Kinds;
  M.getMDKindNames(Kinds);
  std::vector<std::pair<Instruction *, MDNode *>> Taken;
  unsigned Kind = find(Kinds, Offset) - Kinds.begin();
  if (Kind == Kinds.size())
    return Taken;
  for (Function &F : M) {
    // Those in AMD's device libraries, whose helpers have no names, never move.
    if (!F.hasName() || F.getName().starts_with("__ockl_") ||
        F.getName().starts_with("__ocml_"))
      continue;
    for (Instruction &Each : instructions(F)) {
      if (MDNode *Node = Each.getMetadata(Kind)) {
        Taken.emplace_back(&Each, Node);
        Each.setMetadata(Kind, nullptr);
      }
    }
  }
  return Taken;
}

void dropSourceOffsets(Module &M) {
  takeOffsets(M);
  // Clang reports a call of such a function only if it has some offset.
  for (Function &F : M)
    if (F.hasFnAttribute("dontcall-error") || F.hasFnAttribute("dontcall-warn"))
      for (User *Each : F.users())
        if (auto *Call = dyn_cast<CallBase>(Each))
          Call->setMetadata(
              Offset, MDNode::get(M.getContext(),
                                  ConstantAsMetadata::get(ConstantInt::get(
                                      Type::getInt64Ty(M.getContext()), 1))));
}

static bool refersOnlyTo(const Module &M, const Constant &Whole) {
  if (const auto *Global = dyn_cast<GlobalValue>(&Whole))
    return Global->getParent() == &M;
  return !isa<BlockAddress>(Whole) &&
         all_of(Whole.operands(), [&](const Value *Part) {
           return refersOnlyTo(M, *cast<Constant>(Part));
         });
}

/// A constant that nothing uses is in no bitcode, yet counts as a use of the
/// globals in it, as for the table of significant addresses. This adds a
/// variable that holds all of them, or returns null if there are none.
static GlobalVariable *holdDeadConstants(Module &M) {
  SetVector<Constant *> Seen;
  for (GlobalValue &Each : M.global_values())
    Seen.insert(&Each);
  SmallVector<Constant *> Dead;
  for (size_t At = 0; At < Seen.size(); ++At)
    for (User *Each : Seen[At]->users())
      if (auto *Outer = dyn_cast<Constant>(Each);
          isa<ConstantExpr, ConstantAggregate>(Each) && Seen.insert(Outer) &&
          Outer->use_empty() && refersOnlyTo(M, *Outer))
        Dead.push_back(Outer);
  if (Dead.empty())
    return nullptr;
  Constant *All = ConstantStruct::getAnon(Dead);
  return new GlobalVariable(M, All->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, All);
}

/// Leaves those constants as they were: there, and unused.
static void releaseDeadConstants(GlobalVariable &Holder) {
  Constant *All = Holder.getInitializer();
  Holder.eraseFromParent();
  All->destroyConstant();
}

std::string saveModule(Module &M) {
  GlobalVariable *Holder = holdDeadConstants(M);
  auto Offsets = takeOffsets(M);
  SmallVector<char, 0> Bitcode;
  {
    BitcodeWriter Writer(Bitcode);
    Writer.writeModule(M, /*ShouldPreserveUseListOrder=*/true);
    Writer.writeStrtab();
  }
  for (auto [Call, Node] : Offsets)
    Call->setMetadata(Offset, Node);
  if (Holder)
    releaseDeadConstants(*Holder);
  return encode(SavedModule{
      {Bitcode.data(), Bitcode.size()}, nameCounter(M), Holder != nullptr});
}

StringRef bitcodeIn(StringRef Saved) {
  return decode<SavedModule>(Saved).value_or(SavedModule()).Bitcode;
}

Expected<std::unique_ptr<Module>> loadModule(StringRef Saved, StringRef Name,
                                             LLVMContext &Context) {
  // The upgrade has nothing to do, but it registers a kind of metadata, which
  // would show in bitcode.
  cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(
      0, "", "true");
  std::optional<SavedModule> Parts = decode<SavedModule>(Saved);
  if (!Parts)
    return createStringError("the saved module is damaged");
  auto M = parseBitcodeFile({Parts->Bitcode, Name}, Context);
  if (!M)
    return M;
  nameCounter(**M) = Parts->NameCounter;
  if (Parts->HoldsDeadConstants)
    releaseDeadConstants(*std::prev((*M)->global_end()));
  return M;
}

} // namespace offload
