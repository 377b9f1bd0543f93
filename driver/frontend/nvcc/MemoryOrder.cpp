// nvcc leaves in place some operations that LLVM would merge, or move loads and
// stores across. Code that is older than __syncwarp relies on that, and so does
// inline PTX that lacks its volatile.

#include "driver/frontend/nvcc/NvccCode.h"
#include "driver/frontend/repairs/DeviceRepairs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace offload {

/// The instructions whose results follow from their operands.
static constexpr StringLiteral Arithmetic =
    "abs add and bfe bfi bfind bmsk brev clz cnot copysign cos cvt cvta div "
    "dp2a dp4a ex2 fma fns isspacep lg2 lop3 mad mad24 mapa max min mma mov "
    "movmatrix mul mul24 neg not or popc prmt rcp rem rsqrt sad selp set setp "
    "shf shl shr sin slct sqrt sub szext tanh testp xor";

namespace {
enum class Effect : uint8_t { None, Reads, Any };
} // namespace

/// Without braces and predicate. It is empty for a declaration.
static StringRef instructionIn(StringRef Statement) {
  if (Statement = Statement.ltrim("{} \t\r\n"); Statement.starts_with("@"))
    Statement = Statement.drop_until(isSpace).ltrim();
  return Statement.starts_with(".") ? "" : Statement;
}

static Effect effectOfStatement(StringRef Statement) {
  StringRef Text = instructionIn(Statement);
  if (Text.empty())
    return Effect::None;
  SmallVector<StringRef> Parts(split(Text.take_until(isSpace), '.'));
  auto HasAny = [&](std::initializer_list<StringRef> Words) {
    return any_of(Words,
                  [&](StringRef Word) { return is_contained(Parts, Word); });
  };
  if (HasAny({"cc", "volatile", "relaxed", "acquire", "cv"}) ||
      any_of(std::array{"%clock", "%globaltimer", "%pm"},
             [&](StringRef Counter) { return Text.contains(Counter); }))
    return Effect::Any;
  if (is_contained({"ld", "ldu", "ldmatrix", "tex", "tld4", "suld"},
                   Parts.front()))
    return HasAny({"nc"}) ? Effect::None : Effect::Reads;
  // The video instructions start with a v.
  return is_contained(split(Arithmetic, ' '), Parts.front()) ||
                 (Text.starts_with("v") && Parts.front() != "vote")
             ? Effect::None
             : Effect::Any;
}

static void admitEffects(CallInst &Call, const InlineAsm &Code) {
  Effect Most = Effect::None;
  for (StringRef Statement : split(Code.getAsmString(), ';'))
    Most = std::max(Most, effectOfStatement(Statement));
  if (Most == Effect::Reads && Call.doesNotAccessMemory()) {
    Call.setMemoryEffects(MemoryEffects::readOnly());
    // NVPTX's alias analysis goes by the clobber alone.
    StringRef Constraints = Code.getConstraintString();
    Call.setCalledOperand(InlineAsm::get(
        Code.getFunctionType(), Code.getAsmString(),
        (Constraints + (Constraints.empty() ? "" : ",") + "~{memory}").str(),
        /*hasSideEffects=*/false));
  }
  if (Most == Effect::Any)
    makeVolatile(Call);
  else
    Call.addFnAttr(Attribute::WillReturn);
}

/// Whether it is known not to matter which threads run the statement together.
static bool isForOneThread(StringRef Statement) {
  StringRef Name = instructionIn(Statement).take_until(isSpace);
  StringRef Operation = Name.split('.').first;
  return Name.empty() || (!Name.contains(".sync") &&
                          (is_contained({"ld", "st", "prefetch", "cp", "tex",
                                         "tld4", "suld", "sust"},
                                        Operation) ||
                           is_contained(split(Arithmetic, ' '), Operation)));
}

static bool joinsWarp(const Instruction &Each) {
  const auto *Call = dyn_cast<IntrinsicInst>(&Each);
  return Call &&
         any_of(std::array{"llvm.nvvm.shfl.", "llvm.nvvm.vote.",
                           "llvm.nvvm.match.", "llvm.nvvm.redux."},
                [&](StringRef Start) {
                  return Call->getCalledFunction()->getName().starts_with(
                      Start);
                });
}

void keepMemoryOrder(Function &F) {
  for (Instruction &Each : make_early_inc_range(instructions(F))) {
    if (auto *Call = dyn_cast<CallInst>(&Each))
      if (auto *Code = dyn_cast<InlineAsm>(Call->getCalledOperand())) {
        // Clang takes all inline PTX for a barrier, which keeps loops rolled.
        if (all_of(split(Code->getAsmString(), ';'), isForOneThread)) {
          Call->setNotConvergent();
          Call->addFnAttr(Attribute::WillReturn);
        }
        if (!Code->hasSideEffects())
          admitEffects(*Call, *Code);
      }
    // No instruction comes of such a fence.
    if (joinsWarp(Each) || (isa<StoreInst>(Each) && Each.isVolatile()))
      IRBuilder<>(Each.getNextNode())
          .CreateFence(AtomicOrdering::SequentiallyConsistent,
                       SyncScope::SingleThread);
  }
}

} // namespace offload
