#include "driver/frontend/ModuleBytes.h"
#include "driver/frontend/internals/PrivateAccess.h"
#include "support/Codec.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace offload {
namespace {

struct SavedModule {
  StringRef Bitcode;
  uint32_t NameCounter = 0;

  friend auto fieldsOf(SavedModule &M) {
    return std::tie(M.Bitcode, M.NameCounter);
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

void dropSourceOffsets(Module &M) { takeOffsets(M); }

std::string saveModule(Module &M) {
  auto Offsets = takeOffsets(M);
  SmallVector<char, 0> Bitcode;
  {
    BitcodeWriter Writer(Bitcode);
    Writer.writeModule(M, /*ShouldPreserveUseListOrder=*/true);
    Writer.writeStrtab();
  }
  for (auto [Call, Node] : Offsets)
    Call->setMetadata(Offset, Node);
  return encode(SavedModule{{Bitcode.data(), Bitcode.size()}, nameCounter(M)});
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
  if (M)
    nameCounter(**M) = Parts->NameCounter;
  return M;
}

} // namespace offload
