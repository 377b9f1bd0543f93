#include "wrapper/select/LinkerProbe.h"
#include "runtime-glue/Runtime.h"
#include "support/files/Arguments.h"
#include "support/files/Bitcode.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include <cstdlib>

using namespace llvm;

namespace offload {
namespace {

/// What a trial link left behind.
class Trial {
public:
  Error run(const Strings &Command, bool HasBitcode, StringRef Scratch);
  /// How many files the linker had named before this one, if it named it.
  std::optional<size_t> rankOf(const InputObject &Object);
  bool namesFiles() const { return !Named.empty(); }

  StringRef Output;
  bool IsOrdered = true;

private:
  void noteFile(StringRef Text);
  std::string key(StringRef Path, StringRef Member);

  FileBytes Files;
  StringMap<size_t> Named;
  StringMap<std::string> FileIDs;
};

} // namespace

/// Linkers spell one path in several ways.
std::string Trial::key(StringRef Path, StringRef Member) {
  auto [At, IsNew] = FileIDs.try_emplace(Path);
  if (sys::fs::UniqueID ID; IsNew && !sys::fs::getUniqueID(Path, ID))
    At->second =
        (Twine(ID.getDevice()) + ":" + Twine(ID.getFile()) + ":").str();
  return At->second.empty() ? "" : At->second + Member.str();
}

/// Notes "object", "archive(member)" or GNU ld's "(archive)member". Names can
/// hold parentheses too, so it tries each.
void Trial::noteFile(StringRef Text) {
  auto Note = [&](StringRef Path, StringRef Member) {
    if (std::string Key = key(Path, Member); !Key.empty())
      Named.try_emplace(Key, Named.size());
  };
  Note(Text, "");
  for (size_t At = 1; At < Text.size(); ++At) {
    if (Text[At] == '(' && Text.ends_with(")")) {
      StringRef Member = Text.slice(At + 1, Text.size() - 1);
      Note(Text.take_front(At), Member);
      // For a thin archive, gold and mold give the member's own path.
      Note(Member, "thin");
    } else if (Text[At] == ')' && Text.starts_with("(")) {
      Note(Text.slice(1, At), Text.drop_front(At + 1));
    }
  }
}

Error Trial::run(const Strings &Command, bool HasBitcode, StringRef Scratch) {
  std::string Linked = (Scratch + ".out").str(), Map = (Scratch + ".map").str();
  std::string Trace = (Scratch + ".trace").str();
  std::string Log = (Scratch + ".log").str(), List = (Scratch + ".rsp").str();
  Strings Args(Command.begin() + 1, Command.end());
  erase_if(Args, [](StringRef Arg) {
    return is_contained({"-s", "--strip-all", "--fatal-warnings"}, Arg);
  });
  // The later option wins. GNU ld lists members only at the second --trace. The
  // registration code is not there yet, and the real link reports any error.
  append_values(Args, "-o", Linked, "--trace", "--trace", "-Map", Map,
                "--no-gc-sections", "--noinhibit-exec",
                "--unresolved-symbols=ignore-all", "--build-id=none");
  // mold crashes on this with -r.
  bool IsPartial = is_contained(Args, "-r");
  if (!IsPartial)
    Args.emplace_back("--strip-debug");
  // Members are chosen before they are optimized.
  if (HasBitcode && any_of(Args, [](StringRef Arg) {
        return Arg.starts_with("-plugin-opt=");
      }))
    Args.emplace_back("-plugin-opt=O0");
  if (HasBitcode && !IsPartial)
    Args.emplace_back("--export-dynamic");
  if (Error E = writeResponseFile(List, Args))
    return E;
  for (const std::string &Stale : {Linked, Map, Trace, Log})
    std::ignore = sys::fs::remove(Stale);
  // Its messages are read below. The step has a process to itself.
  ::setenv("LC_ALL", "C", /*overwrite=*/1);
  std::string Problem;
  int Status =
      sys::ExecuteAndWait(Command[0], {Command[0], "@" + List}, std::nullopt,
                          {"", Trace, Log}, 0, 0, &Problem);

  auto Read = [&](StringRef Path) {
    return expectedToOptional(Files.read(Path)).value_or("");
  };
  Output = Read(Linked);
  // GNU ld gives up on an undefined hidden symbol, but has chosen by then.
  if (Status != 0 && Output.empty() && !Read(Log).contains("final link failed"))
    return createStringError("the host linker failed:\n" + Problem +
                             Read(Log).rtrim());
  // mold traces the members that it merely looks at; its map is exact.
  IsOrdered = !Read(Trace).starts_with("trace: ");
  StringSet<> Seen;
  for (StringRef Line : split(Read(IsOrdered ? Trace : Map), '\n')) {
    if (!IsOrdered) {
      for (int Column = 0; Column < 3; ++Column)
        Line = Line.ltrim().split(' ').second;
      if (!Line.contains(":("))
        continue;
      Line = Line.ltrim().rsplit(":(").first;
    }
    if (Seen.insert(Line).second)
      noteFile(Line);
  }
  return Error::success();
}

std::optional<size_t> Trial::rankOf(const InputObject &Object) {
  for (const std::string &Key :
       {key(Object.Path, Object.Member), key(Object.MemberPath, ""),
        key(Object.MemberPath, "thin")})
    if (auto Found = Named.find(Key); Found != Named.end())
      return Found->second;
  return std::nullopt;
}

/// gold and mold do not name the members that went through their LTO plugin,
/// and mold names none with -r. Those are known by their entries, which outlive
/// the optimizer, and by the symbols that no other object explains. Where the
/// linker does name members, \p OnlyEntriesCount: GNU ld can let one in
/// unnamed.
static void takeUnnamed(ArrayRef<InputObject> Objects, const Trial &Link,
                        bool OnlyEntriesCount, SymbolCache &Symbols,
                        std::vector<bool> &Taken) {
  DenseSet<StringRef> Defined, Explained;
  SymbolCache Passing; // The output is gone before the next trial.
  for (const Symbol &Sym : Passing.of(Link.Output))
    if (Sym.Defined)
      Defined.insert(Sym.Name);
  DenseMap<StringRef, unsigned> Definers;
  auto Exports = [&](size_t Index) {
    return make_filter_range(Symbols.of(Objects[Index].Bytes),
                             std::mem_fn(&Symbol::isExported));
  };
  auto Take = [&](size_t Index) {
    Taken[Index] = true;
    for (const Symbol &Sym : Exports(Index))
      Explained.insert(Sym.Name);
  };
  for (size_t Index = 0; Index < Objects.size(); ++Index) {
    for (const Symbol &Sym : Exports(Index))
      ++Definers[Sym.Name];
    if (Taken[Index])
      Take(Index);
  }

  for (bool OnlyItsOwn : {true, false}) {
    for (size_t Index = 0; Index < Objects.size(); ++Index) {
      if (Taken[Index] ||
          (Link.namesFiles() && !isBitcode(Objects[Index].Bytes)))
        continue;
      bool Possible = true, Likely = false;
      for (const Symbol &Sym : Exports(Index)) {
        bool IsEntry = Sym.Name.starts_with(EntrySymbolPrefix);
        bool IsThere = Defined.contains(Sym.Name);
        Possible &= IsThere || !IsEntry;
        Likely |= IsThere && (IsEntry || (!Sym.Weak && !OnlyEntriesCount)) &&
                  !Explained.contains(Sym.Name) &&
                  (!OnlyItsOwn || Definers[Sym.Name] == 1);
      }
      if (Possible && Likely)
        Take(Index);
    }
  }
}

Expected<std::vector<size_t>> probeLinker(const Strings &Command,
                                          ArrayRef<InputObject> Objects,
                                          SymbolCache &Symbols,
                                          StringRef Scratch) {
  bool HasBitcode = any_of(Objects, [](const InputObject &Object) {
    return isBitcode(Object.Bytes);
  });
  Trial Link;
  if (Error E = Link.run(Command, HasBitcode, Scratch))
    return E;

  // One that has no rank of its own stays behind the one before it.
  std::vector<bool> Taken;
  std::vector<size_t> Ranks;
  bool NamesBitcode = false;
  for (const InputObject &Object : Objects) {
    std::optional<size_t> Rank = Link.rankOf(Object);
    Taken.push_back(!Object.isOptional() || Rank);
    Ranks.push_back(Rank.value_or(Ranks.empty() ? 0 : Ranks.back()));
    NamesBitcode |= Rank && !Object.Member.empty() && isBitcode(Object.Bytes);
  }
  if (HasBitcode || !Link.namesFiles())
    takeUnnamed(Objects, Link, NamesBitcode, Symbols, Taken);

  std::vector<size_t> Order;
  for (size_t Index = 0; Index < Objects.size(); ++Index)
    if (Taken[Index])
      Order.push_back(Index);
  // mold prefers the definition that comes first on the line.
  if (Link.IsOrdered)
    sort(Order, [&](size_t A, size_t B) {
      return std::tie(Ranks[A], A) < std::tie(Ranks[B], B);
    });
  return Order;
}

} // namespace offload
