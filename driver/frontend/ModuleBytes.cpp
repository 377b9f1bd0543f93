#include "driver/frontend/ModuleBytes.h"
#include "driver/cache/Record.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace offload {
namespace {

/// The counter numbers .str.1, .str.2 and so on. It is private, but an explicit
/// instantiation may name a private member.
// NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
uint32_t &nameCounter(const Module &M);
template <auto Member> struct CounterAccess {
  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace)
  friend uint32_t &nameCounter(const Module &M) {
    return const_cast<ValueSymbolTable &>(M.getValueSymbolTable()).*Member;
  }
};
template struct CounterAccess<&ValueSymbolTable::LastUnique>;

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
  return pack({{Bitcode.data(), Bitcode.size()}, utostr(nameCounter(M))});
}

Expected<std::unique_ptr<Module>> loadModule(StringRef Saved, StringRef Name,
                                             LLVMContext &Context) {
  // The upgrade has nothing to do, but it registers a kind of metadata, which
  // would show in bitcode.
  cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(
      0, "", "true");
  Record Parts{nullptr, unpack(Saved)};
  auto M = parseBitcodeFile({Parts[0], Name}, Context);
  if (M)
    to_integer(Parts[1], nameCounter(**M));
  return M;
}

} // namespace offload
