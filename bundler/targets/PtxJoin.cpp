#include "bundler/targets/PtxJoin.h"
#include "bundler/targets/PtxModule.h"
#include "support/Digest.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace offload {

namespace {

/// A definition whose name other parts define too.
struct Namesake {
  Digest Tokens;
  /// The other namesakes that it refers to.
  SetVector<StringRef> Uses;
};

struct Piece {
  PtxModule Code;
  ArrayRef<std::string> Owned;
  /// What it has, and what the joined module has in its place.
  StringMap<std::string> FileNumbers, NewNames;
  StringMap<Namesake> Namesakes;
};

struct Placed {
  Piece *From;
  const PtxSymbol *Symbol;

  bool isRenamed() const { return From->NewNames.contains(Symbol->Name); }
  StringRef name() const {
    return isRenamed() ? From->NewNames.at(Symbol->Name) : Symbol->Name;
  }
};

class PtxJoiner {
public:
  Attempt<std::string> run(ArrayRef<PartCode> Parts,
                           ArrayRef<std::string> Order);

private:
  Attempt<> add(Piece &Part);
  bool isShared(StringRef Name) const;
  void describe(const Placed &Each) const;
  Attempt<> choose(StringRef Name, SmallVectorImpl<Placed> &Candidates);
  void write(const Placed &Each, StringRef Text);
  void writeVariable(StringRef Name);
  Attempt<> writeDeclarations();

  std::vector<Piece> Pieces;
  MapVector<StringRef, SmallVector<Placed, 1>> Definitions, Declarations;
  SetVector<StringRef> Files, Sections;
  /// The definitions that stay, by their final names.
  MapVector<StringRef, Placed> Chosen;
  DenseSet<StringRef> Written;
  std::string Out;
};

} // namespace

Attempt<> PtxJoiner::add(Piece &Part) {
  if (Part.Code.Header != Pieces.front().Code.Header)
    return decline("its parts are for different versions of PTX");
  for (auto [Number, Name] : Part.Code.Files) {
    Files.insert(Name);
    Part.FileNumbers[Number] = utostr(find(Files, Name) - Files.begin() + 1);
  }
  Sections.insert_range(Part.Code.Sections);
  for (const PtxSymbol &Each : Part.Code.Symbols)
    (Each.IsDefinition ? Definitions : Declarations)[Each.Name].push_back(
        {&Part, &Each});
  return Success();
}

bool PtxJoiner::isShared(StringRef Name) const {
  const auto *Found = Definitions.find(Name);
  return Found != Definitions.end() && Found->second.size() > 1;
}

/// LLVM numbers these across the module, although their scope is a function.
static bool isNumberedLabel(StringRef Token) {
  return Token.starts_with("$L_") || Token.starts_with("__local_depot") ||
         (Token.consume_front("prototype_") && all_of(Token, isDigit));
}

void PtxJoiner::describe(const Placed &Each) const {
  Namesake &Into = Each.From->Namesakes[Each.Symbol->Name];
  std::string Tokens = Each.Symbol->Linkage.str();
  DenseMap<StringRef, size_t> Labels;
  StringRef Rest = Each.Symbol->Text, Before;
  for (StringRef Token; !(Token = takePtxToken(Rest)).empty(); Before = Token) {
    Tokens += ' ';
    if (Before == ".loc")
      Tokens += Each.From->FileNumbers.lookup(Token);
    else if (isNumberedLabel(Token) && !Definitions.contains(Token))
      Tokens +=
          "#" + utostr(Labels.try_emplace(Token, Labels.size()).first->second);
    else
      Tokens += Token;
    if (isShared(Token))
      Into.Uses.insert(Token);
  }
  Into.Tokens = digestOf(Tokens);
}

/// Covers a definition, and the part's versions of all that it reaches.
static std::string meaningOf(const Placed &Each) {
  std::string Meaning;
  SetVector<StringRef> Reached;
  Reached.insert(Each.Symbol->Name);
  for (size_t At = 0; At < Reached.size(); ++At) {
    auto Found = Each.From->Namesakes.find(Reached[At]);
    if (Found == Each.From->Namesakes.end())
      continue;
    Meaning += Found->second.Tokens.text();
    Reached.insert_range(Found->second.Uses);
  }
  return Meaning;
}

Attempt<> PtxJoiner::choose(StringRef Name,
                            SmallVectorImpl<Placed> &Candidates) {
  // The one that other code may know by its name or its address keeps both.
  auto *Owner = find_if(Candidates, [&](Placed Each) {
    return is_contained(Each.From->Owned, Name);
  });
  if (Owner != Candidates.end())
    std::rotate(Candidates.begin(), Owner, Owner + 1);
  StringMap<std::string> NamesByMeaning;
  size_t Suffix = 0;
  for (const Placed &Each : Candidates) {
    auto [Entry, IsNew] = NamesByMeaning.try_emplace(meaningOf(Each), Name);
    std::string &Final = Entry->second;
    if (IsNew && NamesByMeaning.size() > 1) {
      bool IsState = Each.Symbol->Kind != PtxSymbol::Function &&
                     !Each.Symbol->Linkage.empty();
      // A plain word may be an instruction too.
      if (IsState || !Name.contains('_'))
        return decline("its parts disagree about '" + Name + "'");
      while (Definitions.contains(Final) || Declarations.contains(Final))
        Final = (Name + "$" + Twine(++Suffix)).str();
    }
    if (Final != Name)
      Each.From->NewNames[Name] = Final;
    if (IsNew)
      Chosen.try_emplace(Each.name(), Each);
  }
  return Success();
}

/// \p Text is a part of the symbol's.
void PtxJoiner::write(const Placed &Each, StringRef Text) {
  const Piece &Part = *Each.From;
  if (!Each.Symbol->Linkage.empty() && !Each.isRenamed() &&
      !Each.Symbol->Name.starts_with(PooledPrefix))
    (Out += Each.Symbol->Linkage) += ' ';
  if (!Part.NewNames.empty() || !Part.FileNumbers.empty()) {
    StringRef Rest = Text, Before;
    for (StringRef Token; !(Token = takePtxToken(Rest)).empty();
         Before = Token) {
      const auto &Changes = Before == ".loc" ? Part.FileNumbers : Part.NewNames;
      if (auto Found = Changes.find(Token); Found != Changes.end()) {
        Out.append(Text.begin(), Token.begin()) += Found->second;
        Text = Text.drop_front(Token.end() - Text.begin());
      }
    }
  }
  Out += Text;
}

/// A variable must follow those that its value refers to.
void PtxJoiner::writeVariable(StringRef Name) {
  const auto *Found = Chosen.find(Name);
  if (Found == Chosen.end() ||
      Found->second.Symbol->Kind != PtxSymbol::Variable ||
      !Written.insert(Found->first).second)
    return;
  const Placed &Each = Found->second;
  StringRef Rest = Each.Symbol->Text;
  for (StringRef Token; !(Token = takePtxToken(Rest)).empty();) {
    auto Renamed = Each.From->NewNames.find(Token);
    writeVariable(Renamed == Each.From->NewNames.end() ? Token
                                                       : Renamed->second);
  }
  write(Each, Each.Symbol->Text);
  Out += '\n';
}

Attempt<> PtxJoiner::writeDeclarations() {
  for (const auto &[Name, All] : Declarations) {
    if (Definitions.contains(Name))
      continue;
    const PtxSymbol &First = *All.front().Symbol;
    if (any_of(All,
               [&](Placed Each) { return Each.Symbol->Text != First.Text; }))
      return decline("its parts disagree about '" + Name + "'");
    write(All.front(), First.Text);
    Out += '\n';
  }
  for (const auto &[Name, Each] : Chosen) {
    if (Each.Symbol->Kind == PtxSymbol::Function ||
        (Each.Symbol->Kind == PtxSymbol::Kernel &&
         Declarations.contains(Name))) {
      write(Each, Each.Symbol->Prototype);
      Out += ";\n";
    }
  }
  return Success();
}

Attempt<std::string> PtxJoiner::run(ArrayRef<PartCode> Parts,
                                    ArrayRef<std::string> Order) {
  for (const PartCode &Each : Parts) {
    Attempt<PtxModule> Code = PtxModule::read(Each.Code);
    if (!Code)
      return Code.declined();
    Pieces.push_back({std::move(*Code), Each.Owned});
  }
  for (Piece &Part : Pieces)
    if (Attempt<> Done = add(Part); !Done)
      return Done.declined();
  for (const auto &[Name, All] : Definitions)
    if (All.size() > 1)
      for (const Placed &Each : All)
        describe(Each);
  SetVector<StringRef> Names(from_range, Order);
  Names.insert_range(make_first_range(Definitions));
  for (StringRef Name : Names)
    if (auto *Found = Definitions.find(Name); Found != Definitions.end())
      if (Attempt<> Done = choose(Name, Found->second); !Done)
        return Done.declined();

  Out = Pieces.front().Code.Header;
  if (Attempt<> Done = writeDeclarations(); !Done)
    return Done.declined();
  for (const auto &[Name, Each] : Chosen)
    writeVariable(Name);
  for (const auto &[Name, Each] : Chosen) {
    if (Each.Symbol->Kind != PtxSymbol::Variable) {
      write(Each, Each.Symbol->Text);
      Out += '\n';
    }
  }
  PtxModule Joined{.Sections = {Sections.begin(), Sections.end()}};
  Strings Numbers(Files.size());
  for (auto [Index, Name, Number] : enumerate(Files, Numbers)) {
    Number = utostr(Index + 1);
    Joined.Files.emplace_back(Number, Name);
  }
  Out += Joined.ending();
  return std::move(Out);
}

Attempt<std::string> joinPtx(ArrayRef<PartCode> Parts,
                             ArrayRef<std::string> Order) {
  return PtxJoiner().run(Parts, Order);
}

} // namespace offload
