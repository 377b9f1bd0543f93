#include "wrapper/LinkerProbe.h"
#include "bundler/Symbols.h"
#include "runtime-glue/Runtime.h"
#include "wrapper/ResponseFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace offload {
namespace {

/// What a trial link left behind.
class Trial {
public:
  Error run(Strings Command, StringRef Scratch);
  /// Whether the linker said that it took a member of this name.
  bool names(const Carrier &Member) const;
  bool holds(ArrayRef<Symbol> Symbols) const;
  bool defines(StringRef Name) const { return Defined.contains(Name); }

private:
  void noteFile(StringRef Text);
  std::string key(StringRef Path, StringRef Member) const;

  StringSet<> Named;
  StringSet<> Defined;
};

} // namespace

/// Linkers spell one path in several ways.
std::string Trial::key(StringRef Path, StringRef Member) const {
  sys::fs::UniqueID ID;
  if (sys::fs::getUniqueID(Path, ID))
    return "";
  return (Twine(ID.getDevice()) + ":" + Twine(ID.getFile()) + ":" + Member)
      .str();
}

/// Notes "object", "archive(member)" or GNU ld's "(archive)member". Names can
/// hold parentheses too, so it tries each.
void Trial::noteFile(StringRef Text) {
  Named.insert(key(Text, ""));
  for (size_t At = 1; At < Text.size(); ++At) {
    if (Text[At] == '(' && Text.ends_with(")")) {
      StringRef Member = Text.slice(At + 1, Text.size() - 1);
      Named.insert(key(Text.take_front(At), Member));
      // For a thin archive, gold and mold give the member's own path.
      Named.insert(key(Member, "thin"));
    } else if (Text[At] == ')' && Text.starts_with("(")) {
      Named.insert(key(Text.slice(1, At), Text.drop_front(At + 1)));
    }
  }
}

Error Trial::run(Strings Command, StringRef Scratch) {
  std::string Output = (Scratch + ".out").str(), Map = (Scratch + ".map").str();
  std::string Trace = (Scratch + ".trace").str();
  std::string Log = (Scratch + ".log").str(), List = (Scratch + ".rsp").str();
  Expected<Strings> Args = expandResponseFiles(ArrayRef(Command).drop_front());
  if (!Args)
    return Args.takeError();
  erase_if(*Args, [](StringRef Arg) {
    return is_contained({"-s", "--strip-all", "--fatal-warnings"}, Arg);
  });
  // The later option wins. GNU ld lists members only at the second --trace. The
  // registration code is not there yet, and the real link reports any error.
  append_values(*Args, "-o", Output, "--trace", "--trace", "-Map", Map,
                "--no-gc-sections", "--noinhibit-exec",
                "--unresolved-symbols=ignore-all");
  if (Error E = writeResponseFile(List, *Args))
    return E;
  for (const std::string &Stale : {Output, Map, Trace, Log})
    std::ignore = sys::fs::remove(Stale);
  std::string Problem;
  int Status =
      sys::ExecuteAndWait(Command[0], {Command[0], "@" + List}, std::nullopt,
                          {"", Trace, Log}, 0, 0, &Problem);

  FileBytes Files;
  auto Read = [&](StringRef Path) {
    return expectedToOptional(Files.read(Path)).value_or("");
  };
  if (Status != 0 && Read(Output).empty())
    return createStringError("the host linker failed:\n" + Problem +
                             Read(Log).rtrim());
  // mold traces the members that it merely looks at; its map is exact.
  bool FromMap = Read(Trace).starts_with("trace: ");
  StringSet<> Seen;
  for (StringRef Line : split(Read(FromMap ? Map : Trace), '\n')) {
    if (FromMap) {
      for (int Column = 0; Column < 3; ++Column)
        Line = Line.ltrim().split(' ').second;
      Line = Line.ltrim().rsplit(":(").first;
    }
    if (Seen.insert(Line).second)
      noteFile(Line);
  }
  Named.erase("");

  Expected<std::vector<Symbol>> Symbols = readSymbols(Read(Output));
  if (!Symbols)
    return createFileError(Output, Symbols.takeError());
  for (const Symbol &Sym : *Symbols)
    if (Sym.Defined)
      Defined.insert(Sym.Name);
  return Error::success();
}

static bool isEntry(const Symbol &Sym) {
  return Sym.isExported() && Sym.Name.starts_with(EntrySymbolPrefix);
}

/// Entries outlive link-time optimization, so a member that has some may have
/// been taken if they are all there. For another, any definition will do.
bool Trial::holds(ArrayRef<Symbol> Symbols) const {
  bool Any = false;
  for (const Symbol &Sym : Symbols) {
    if (isEntry(Sym) && !Defined.contains(Sym.Name))
      return false;
    Any |= (isEntry(Sym) || (Sym.isExported() && !Sym.Weak)) &&
           Defined.contains(Sym.Name);
  }
  return Any;
}

bool Trial::names(const Carrier &Member) const {
  return Named.contains(key(Member.Path, Member.Member)) ||
         Named.contains(key(Member.MemberPath, "")) ||
         Named.contains(key(Member.MemberPath, "thin"));
}

Expected<std::vector<const Carrier *>>
probeLinker(Strings Command, ArrayRef<Carrier> Carriers, StringRef Scratch) {
  Trial Link;
  if (Error E = Link.run(std::move(Command), Scratch))
    return E;
  std::vector<std::vector<Symbol>> Symbols;
  for (const Carrier &Object : Carriers)
    if (Error E = readSymbols(Object.Bytes).moveInto(Symbols.emplace_back()))
      return createFileError(Object.name(), std::move(E));

  std::vector<const Carrier *> Taken;
  StringSet<> Explained;
  auto Take = [&](const Carrier &Object, ArrayRef<Symbol> Own) {
    if (Object.Lazy)
      Taken.push_back(&Object);
    for (const Symbol &Sym : Own)
      if (Sym.isExported())
        Explained.insert(Sym.Name);
  };
  for (auto [Object, Own] : zip(Carriers, Symbols))
    if (!Object.Lazy ||
        (Link.names(Object) && (!Object.HasNamesake || Link.holds(Own))))
      Take(Object, Own);

  // gold and mold do not name the members that went through their LTO plugin.
  // Whatever a linker prints, no entry may be left without its device code.
  for (auto [Object, Own] : zip(Carriers, Symbols)) {
    bool IsBitcode = identify_magic(Object.Bytes) == file_magic::bitcode;
    if (Link.holds(Own) && any_of(Own, [&](const Symbol &Sym) {
          return (isEntry(Sym) ||
                  (IsBitcode && Sym.isExported() && !Sym.Weak)) &&
                 Link.defines(Sym.Name) && !Explained.contains(Sym.Name);
        }))
      Take(Object, Own);
  }
  return Taken;
}

} // namespace offload
