#include "bundler/targets/PtxGroups.h"
#include "bundler/targets/PtxModule.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"
#include <map>

using namespace llvm;

namespace offload {

/// In bytes of PTX. Each group costs a start of ptxas and of fatbinary.
static constexpr uint64_t LeastForModule = 1 << 20, LeastForGroup = 192 << 10,
                          SizeOfBucket = 384 << 10;
static constexpr uint64_t MostBuckets = 32;

namespace {

/// All statements with one name.
struct Node {
  PtxSymbol Symbol;
  std::vector<size_t> Uses;
  /// Whether what reaches it must be in the first group.
  bool IsPinned = false;
};

struct KernelSize {
  /// Of its own text, on the architecture where that is the longest.
  uint64_t Bytes = 0;
  bool IsPinned = false;
};

/// What refers to what in one architecture's module.
class References {
public:
  explicit References(PtxModule Module);

  void measure(std::map<StringRef, KernelSize> &Kernels) const;
  /// A module for each group.
  Strings cut(const KernelGroups &Groups) const;

private:
  void scan(Node &Each);
  /// \p Roots, and all that they reach.
  SetVector<size_t> reachedFrom(ArrayRef<size_t> Roots) const;
  std::string write(const SetVector<size_t> &Members) const;

  PtxModule Code;
  std::vector<Node> Nodes;
  StringMap<size_t> Numbers;
  /// The statements of each node.
  std::vector<SmallVector<size_t, 2>> Statements;
  /// The arrays of dynamic shared memory, which all have one address.
  std::vector<size_t> DynamicShared;
};

} // namespace

static bool isShared(const PtxSymbol &Variable) {
  return Variable.Text.starts_with(".shared");
}

References::References(PtxModule Module) : Code(std::move(Module)) {
  for (auto [Place, Each] : enumerate(Code.Symbols)) {
    auto [Entry, IsNew] = Numbers.try_emplace(Each.Name, Nodes.size());
    if (IsNew) {
      Nodes.push_back({Each});
      Statements.emplace_back();
    } else if (Each.IsDefinition) {
      Nodes[Entry->second].Symbol = Each;
    }
    Statements[Entry->second].push_back(Place);
    if (Each.Kind == PtxSymbol::Variable && isShared(Each) &&
        !Each.IsDefinition)
      DynamicShared.push_back(Entry->second);
  }
  for (Node &Each : Nodes)
    scan(Each);
}

void References::scan(Node &Each) {
  const PtxSymbol &Own = Each.Symbol;
  if (Own.Kind == PtxSymbol::Variable)
    Each.IsPinned = !isShared(Own) && !Own.Name.starts_with(CopiedPrefix);
  // The callee is the first word of a call that is not in parentheses.
  bool AwaitsCallee = false, InList = false;
  StringRef Rest = Own.Text.substr(Own.Name.end() - Own.Text.begin());
  for (StringRef Token; !(Token = takePtxToken(Rest)).empty();) {
    if (Token == "(" || Token == ")") {
      InList = Token == "(";
      continue;
    }
    bool IsCallee = AwaitsCallee && !InList && Token != ",";
    StringRef Word = Token.take_until([](char C) { return C == '.'; });
    AwaitsCallee = Word == "call" || (AwaitsCallee && !IsCallee);
    bool MayBeName = !Word.empty() && (isAlpha(Word[0]) || Word[0] == '_' ||
                                       Word[0] == '$' || Word[0] == '%');
    auto Found = MayBeName ? Numbers.find(Word) : Numbers.end();
    if (Found == Numbers.end()) {
      Each.IsPinned |= IsCallee;
      continue;
    }
    Each.Uses.push_back(Found->second);
    // The address of code is valid only in its own module.
    Node &Used = Nodes[Found->second];
    if (!IsCallee && Used.Symbol.Kind != PtxSymbol::Variable)
      Each.IsPinned = true;
    if (Used.Symbol.Kind == PtxSymbol::Kernel)
      Used.IsPinned = true;
  }
}

SetVector<size_t> References::reachedFrom(ArrayRef<size_t> Roots) const {
  SetVector<size_t> Reached(from_range, Roots);
  for (size_t At = 0; At < Reached.size(); ++At)
    Reached.insert_range(Nodes[Reached[At]].Uses);
  return Reached;
}

void References::measure(std::map<StringRef, KernelSize> &Kernels) const {
  for (auto [Number, Each] : enumerate(Nodes)) {
    if (Each.Symbol.Kind != PtxSymbol::Kernel)
      continue;
    KernelSize &Size = Kernels[Each.Symbol.Name];
    uint64_t Bytes = 0, Shared = 0;
    for (size_t Reached : reachedFrom(Number)) {
      (Reached == Number ? Bytes : Shared) += Nodes[Reached].Symbol.Text.size();
      Size.IsPinned |= Nodes[Reached].IsPinned;
    }
    // Copies of what it uses would cost more than the kernel itself.
    Size.IsPinned |= Shared > std::max(Bytes, LeastForGroup);
    Size.Bytes = std::max(Size.Bytes, Bytes);
  }
}

std::string References::write(const SetVector<size_t> &Members) const {
  SetVector<size_t> All = Members;
  All.insert_range(DynamicShared);
  std::vector<size_t> Places;
  for (size_t Number : All)
    append_range(Places, Statements[Number]);
  sort(Places);
  std::string Text = Code.Header;
  for (size_t Place : Places) {
    const PtxSymbol &Each = Code.Symbols[Place];
    Text.append(Each.Linkage).append(" ").append(Each.Text).append("\n");
  }
  return Text + Code.ending();
}

Strings References::cut(const KernelGroups &Groups) const {
  Strings Texts(1);
  std::vector<bool> IsElsewhere(Nodes.size());
  for (const Strings &Names : Groups.Later) {
    std::vector<size_t> Roots;
    for (const std::string &Name : Names)
      if (auto Found = Numbers.find(Name); Found != Numbers.end())
        Roots.push_back(Found->second);
    SetVector<size_t> Members = reachedFrom(Roots);
    for (size_t Number : Members)
      IsElsewhere[Number] = true;
    Texts.push_back(write(Members));
  }
  std::vector<size_t> Others;
  for (auto [Number, Each] : enumerate(Nodes))
    if (!IsElsewhere[Number])
      Others.push_back(Number);
  Texts.front() = write(reachedFrom(Others));
  return Texts;
}

/// A large kernel is a group. Names deal the small ones into a number of
/// buckets that is a power of two, so that an edit seldom moves any.
static KernelGroups
chooseGroups(const std::map<StringRef, KernelSize> &Kernels) {
  KernelGroups Groups;
  Strings Small;
  uint64_t Sum = 0;
  for (const auto &[Name, Size] : Kernels) {
    if (Size.IsPinned)
      continue;
    if (Size.Bytes >= LeastForGroup) {
      Groups.Later.push_back({Name.str()});
    } else {
      Small.push_back(Name.str());
      Sum += Size.Bytes;
    }
  }
  std::vector<Strings> Buckets(
      bit_floor(std::clamp<uint64_t>(Sum / SizeOfBucket, 1, MostBuckets)));
  for (std::string &Name : Small)
    Buckets[xxh3_64bits(Name) % Buckets.size()].push_back(std::move(Name));
  // The first bucket joins the first group, which may have nothing else.
  copy_if(drop_begin(Buckets), std::back_inserter(Groups.Later),
          [](const Strings &Each) { return !Each.empty(); });
  if (Groups.Later.size() == Kernels.size() && !Kernels.empty())
    Groups.Later.erase(Groups.Later.begin());
  return Groups;
}

Attempt<GroupedAssembly> groupPtx(ArrayRef<StringRef> Modules) {
  if (all_of(Modules,
             [](StringRef Each) { return Each.size() < LeastForModule; }))
    return Declined();
  std::vector<References> All;
  std::map<StringRef, KernelSize> Kernels;
  for (StringRef Text : Modules) {
    Attempt<PtxModule> Code = PtxModule::read(Text);
    if (!Code)
      return Code.declined();
    All.emplace_back(std::move(*Code)).measure(Kernels);
  }
  GroupedAssembly Grouped{chooseGroups(Kernels)};
  if (Grouped.Groups.Later.empty())
    return decline(Kernels.size() < 2 ? "it has only one kernel"
                                      : "its kernels share variables or code");
  for (const References &Each : All)
    Grouped.Pieces.push_back(Each.cut(Grouped.Groups));
  return Grouped;
}

} // namespace offload
