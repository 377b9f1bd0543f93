#include "test/executor/decode/BlockOrder.h"
#include "llvm/ADT/SCCIterator.h"
#include <deque>

using namespace llvm;

namespace offload::executor {
namespace {

struct BasicBlock {
  /// Its statements. The block that ends a loop has none.
  unsigned Begin = 0, End = 0;
  BasicBlock *FallsTo = nullptr;
  /// For each label that its last statement names.
  SmallVector<BasicBlock *, 1> Targets;
  /// The edges that matter in the loop that is being ordered.
  SmallVector<BasicBlock *, 2> Edges;
  /// The head of the innermost loop that is known to hold it.
  BasicBlock *Loop = nullptr;
  unsigned NewBegin = 0;
};

} // namespace
} // namespace offload::executor

template <> struct llvm::GraphTraits<offload::executor::BasicBlock *> {
  using NodeRef = offload::executor::BasicBlock *;
  using ChildIteratorType = NodeRef *;
  static NodeRef getEntryNode(NodeRef Block) { return Block; }
  // NOLINTBEGIN(readability-identifier-naming): the names are LLVM's.
  static NodeRef *child_begin(NodeRef Block) { return Block->Edges.begin(); }
  static NodeRef *child_end(NodeRef Block) { return Block->Edges.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace offload::executor {

static SmallVector<Operand *> labelsOf(Statement &Branch) {
  SmallVector<Operand *> Labels;
  for (Operand &Each : Branch.Operands)
    for (Operand &Item :
         Each.Form == Operand::List ? MutableArrayRef(Each.Items) : Each)
      if (Item.Form == Operand::Label)
        Labels.push_back(&Item);
  return Labels;
}

static bool endsBlock(const Statement &Last) {
  return is_contained({"bra", "brx", "ret", "exit", "trap"}, Last.Opcode);
}

static std::deque<BasicBlock> findBlocks(std::vector<Statement> &Statements) {
  std::vector<bool> Starts(Statements.size() + 1);
  Starts.front() = true;
  for (auto [Index, Each] : enumerate(Statements)) {
    if (!endsBlock(Each))
      continue;
    Starts[Index + 1] = true;
    for (const Operand *Label : labelsOf(Each))
      Starts[Label->Index] = true;
  }
  std::deque<BasicBlock> Blocks;
  std::vector<BasicBlock *> BlockOf;
  for (unsigned Index = 0; Index < Statements.size(); ++Index) {
    if (Starts[Index])
      Blocks.push_back({Index});
    Blocks.back().End = Index + 1;
    BlockOf.push_back(&Blocks.back());
  }
  for (BasicBlock &Each : Blocks) {
    Statement &Last = Statements[Each.End - 1];
    if (endsBlock(Last))
      for (const Operand *Label : labelsOf(Last))
        Each.Targets.push_back(BlockOf[Label->Index]);
    append_range(Each.Edges, Each.Targets);
    // The last edge of a block is the one that tends to be placed after it.
    if (!endsBlock(Last) || Last.Guard)
      Each.Edges.push_back(Each.FallsTo = BlockOf[Each.End]);
  }
  return Blocks;
}

/// Sends the loop's edges to its head through \p Latch, and hides them and
/// those that leave it. What remains of it has only its inner loops.
static void openLoop(ArrayRef<BasicBlock *> Members, BasicBlock *Head,
                     BasicBlock *Latch) {
  for (BasicBlock *Each : Members)
    Each->Loop = Head;
  for (BasicBlock *Each : Members) {
    erase_if(Each->Edges,
             [&](BasicBlock *To) { return To == Head || To->Loop != Head; });
    replace(Each->Targets, Head, Latch);
    if (Each->FallsTo == Head)
      Each->FallsTo = Latch;
  }
}

static void order(BasicBlock *Entry, std::deque<BasicBlock> &Blocks,
                  std::vector<BasicBlock *> &Ordered) {
  std::vector<std::pair<std::vector<BasicBlock *>, bool>> Components;
  for (auto Each = scc_begin(Entry); !Each.isAtEnd(); ++Each)
    Components.emplace_back(*Each, Each.hasCycle());
  for (const auto &[Members, IsLoop] : reverse(Components)) {
    // The search came into the component here.
    BasicBlock *Head = Members.back();
    if (!IsLoop) {
      Ordered.push_back(Head);
      continue;
    }
    BasicBlock *Latch = &Blocks.emplace_back(BasicBlock{.FallsTo = Head});
    openLoop(Members, Head, Latch);
    order(Head, Blocks, Ordered);
    Ordered.push_back(Latch);
  }
}

void orderBlocks(std::vector<Statement> &Statements) {
  std::deque<BasicBlock> Blocks = findBlocks(Statements);
  std::vector<BasicBlock *> Ordered;
  order(&Blocks.front(), Blocks, Ordered);

  auto NeedsBranch = [&](size_t Index) {
    BasicBlock *To = Ordered[Index]->FallsTo;
    return To && (Index + 1 == Ordered.size() || Ordered[Index + 1] != To);
  };
  unsigned Count = 0;
  for (auto [Index, Each] : enumerate(Ordered)) {
    Each->NewBegin = Count;
    Count += Each->End - Each->Begin + NeedsBranch(Index);
  }

  std::vector<Statement> Result;
  Result.reserve(Count);
  for (auto [Index, Each] : enumerate(Ordered)) {
    std::move(Statements.begin() + Each->Begin, Statements.begin() + Each->End,
              std::back_inserter(Result));
    if (!Each->Targets.empty())
      for (auto [Label, To] : zip(labelsOf(Result.back()), Each->Targets))
        Label->Index = To->NewBegin;
    if (NeedsBranch(Index))
      Result.push_back(
          {.From = Result.back().From,
           .Opcode = Each->Begin == Each->End ? StringRef(LoopOpcode) : "bra",
           .Operands = {{.Form = Operand::Label,
                         .Index = Each->FallsTo->NewBegin}},
           .Added = true});
  }
  Statements = std::move(Result);
}

} // namespace offload::executor
