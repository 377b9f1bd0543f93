#include "driver/reuse/Checkout.h"
#include "bundler/files/FileBytes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include <cstring>

using namespace llvm;

namespace offload {

/// -ffile-prefix-map becomes all of these.
static constexpr StringLiteral MapFlags[] = {
    "-fmacro-prefix-map=", "-fdebug-prefix-map=", "-fcoverage-prefix-map="};
static constexpr StringLiteral HereFlags[] = {"-fdebug-compilation-dir=",
                                              "-fcoverage-compilation-dir="};
/// Their values reach the output only as names that those maps apply to.
static constexpr StringLiteral PathFlags[] = {"-I",
                                              "-isystem",
                                              "-iquote",
                                              "-idirafter",
                                              "-include",
                                              "-imacros",
                                              "-internal-isystem",
                                              "-internal-externc-isystem",
                                              "-mlink-builtin-bitcode",
                                              "-dumpdir",
                                              "-MT"};

static bool startsWithAny(StringRef Text, ArrayRef<StringLiteral> Starts) {
  return any_of(Starts,
                [&](StringRef Start) { return Text.starts_with(Start); });
}

/// As Clang writes a name in a dependency file.
static std::string quoteForMake(StringRef Path) {
  std::string Quoted;
  for (char C : Path) {
    if (C == ' ' || C == '#' || C == '$')
      Quoted += C == '$' ? '$' : '\\';
    Quoted += C;
  }
  return Quoted;
}

/// Where a path first starts with \p Root, and does not merely contain it.
static size_t findRoot(StringRef Text, StringRef Root, size_t From = 0) {
  while (const void *Found = ::memmem(Text.begin() + From, Text.size() - From,
                                      Root.begin(), Root.size())) {
    StringRef Before =
        Text.take_front(static_cast<const char *>(Found) - Text.begin());
    bool FollowsColour =
        Before.ends_with("m") &&
        Before.drop_back().rtrim("0123456789;").ends_with("\033[");
    if (Before.empty() || FollowsColour ||
        (!isAlnum(Before.back()) && isASCII(Before.back()) &&
         !StringRef("._-+").contains(Before.back())))
      return Before.size();
    From = Before.size() + 1;
  }
  return StringRef::npos;
}

static bool namesAny(StringRef Text, ArrayRef<std::string> Roots) {
  return any_of(Roots, [&](StringRef Root) {
    return findRoot(Text, Root) != StringRef::npos;
  });
}

/// The outermost folders that are mapped. Empty unless each is in every map.
static Strings rootsIn(ArrayRef<std::string> Args) {
  Strings Mapped, Roots;
  for (StringRef Arg : Args)
    if (StringRef Old = Arg.split('=').second.split('=').first;
        startsWithAny(Arg, MapFlags) && Old.starts_with("/") &&
        !is_contained(Mapped, Old))
      Mapped.emplace_back(Old);
  for (const std::string &Old : Mapped) {
    if (any_of(Mapped, [&](const std::string &Outer) {
          return Outer != Old && Old.starts_with(Outer);
        }))
      continue;
    for (StringRef Flag : MapFlags)
      if (none_of(Args, [&](StringRef Arg) {
            return Arg.starts_with((Flag + Old + "=").str());
          }))
        return {};
    if (StringRef(Old).contains('\\'))
      return {};
    Roots.push_back(Old);
  }
  return Roots;
}

/// Where the path in an argument starts, if it has one that the maps apply to.
static size_t pathIn(ArrayRef<std::string> Args, size_t Index) {
  StringRef Arg = Args[Index];
  if (startsWithAny(Arg, MapFlags) || startsWithAny(Arg, HereFlags) ||
      Arg.starts_with("-object-file-name="))
    return Arg.find('=') + 1;
  bool IsSource = Index >= 2 && Args[Index - 2] == "-x";
  return IsSource || (Index && is_contained(PathFlags, Args[Index - 1]))
             ? 0
             : StringRef::npos;
}

/// The root that an argument's path is in, and how it is spelt there.
static std::optional<std::pair<size_t, std::string>>
rootOf(ArrayRef<std::string> Args, size_t Index, ArrayRef<std::string> Roots) {
  for (auto [Number, Root] : enumerate(Roots)) {
    std::string Spelt =
        Index && Args[Index - 1] == "-MT" ? quoteForMake(Root) : Root;
    if (StringRef(Args[Index]).substr(pathIn(Args, Index)).starts_with(Spelt))
      return std::pair(Number, Spelt);
  }
  return std::nullopt;
}

Checkout::Checkout(ArrayRef<std::string> Args)
    : Roots(rootsIn(Args)), Here(currentFolder()) {
  RecordsHere = any_of(Args, [](StringRef Arg) {
    return Arg.starts_with("-debug-info-kind=") || Arg == "-fcoverage-mapping";
  });

  // Clang's older driver names relocatable CUDA code by a hash of its path.
  bool IsTied = is_contained(Args, "-MV") ||
                is_contained(Args, "-fdiagnostics-absolute-paths") ||
                (is_contained(Args, "-fgpu-rdc") &&
                 is_contained(Args, "-fcuda-include-gpubinary"));
  for (size_t Index = 0; Index < Args.size(); ++Index)
    IsTied |= !rootOf(Args, Index, Roots) && any_of(Roots, [&](StringRef Root) {
      return pathIn(Args, Index) == StringRef::npos
                 ? StringRef(Args[Index]).contains(Root)
                 : namesAny(Args[Index], Root.str());
    });
  if (IsTied)
    Roots.clear();
}

Strings Checkout::generic(ArrayRef<std::string> Args) const {
  // The ID is a hash of the source's path. Finished CUDA code does not use it.
  bool UsesID = is_contained(Args, "-fgpu-rdc") ||
                !is_contained(Args, "cuda") || is_contained(Args, "hip");
  Strings Generic;
  for (auto [Index, Arg] : enumerate(Args)) {
    if ((!RecordsHere && startsWithAny(Arg, HereFlags)) ||
        (!UsesID && Arg.starts_with("-cuid=")))
      continue;
    Generic.push_back(Arg);
    if (auto Root = rootOf(Args, Index, Roots))
      Generic.back().replace(pathIn(Args, Index), Root->second.size(),
                             "<root " + utostr(Root->first) + ">");
    if (Arg == "-fdiagnostics-absolute-paths")
      Generic.push_back(Here);
  }
  return Generic;
}

bool Checkout::isNamedBy(bool HasDebugInfo,
                         function_ref<std::string()> Print) const {
  // Remarks bring line tables that no argument asks for.
  if (HasDebugInfo && !RecordsHere)
    return true;
  Strings Escaped;
  for (const std::string &Root : Roots) {
    raw_string_ostream Out(Escaped.emplace_back());
    printEscapedString(Root, Out);
  }
  return !Roots.empty() && namesAny(Print(), Escaped);
}

Strings Checkout::folders() const {
  Strings All = {Here};
  append_range(All, Roots);
  return All;
}

Move::Move(ArrayRef<StringRef> OldFolders, ArrayRef<std::string> NewFolders) {
  if (equal(OldFolders.drop_front(), NewFolders.drop_front()))
    return;
  From = {OldFolders.begin() + 1, OldFolders.end()};
  To = NewFolders.drop_front();
}

std::optional<FileFacts> Move::facts(FileFacts Old) const {
  if (From.empty())
    return Old;
  return Old.moved(
      [&](StringRef Path, bool WasRead) -> std::optional<std::string> {
        std::string New = Path.str();
        for (auto [Before, After] : zip(From, To))
          if (Path.starts_with(Before))
            New = After + Path.substr(Before.size()).str();
        for (auto [Before, After] : zip(From, To))
          if (New.starts_with(After) != Path.starts_with(Before))
            return std::nullopt;
        // An #include or a #line that spells a root out does not move with it.
        FileBytes Memory;
        StringRef Text =
            WasRead ? expectedToOptional(Memory.read(New)).value_or("") : "";
        if (namesAny(Text, From) || namesAny(Text, To))
          return std::nullopt;
        return New;
      });
}

static std::string replaceRoots(StringRef Text, ArrayRef<std::string> From,
                                ArrayRef<std::string> To) {
  std::string Result;
  for (size_t Done = 0;;) {
    size_t Next = StringRef::npos, Which = 0;
    for (auto [Index, Root] : enumerate(From))
      if (size_t At = findRoot(Text, Root, Done); At < Next)
        std::tie(Next, Which) = std::pair(At, Index);
    Result += Text.slice(Done, Next);
    if (Next == StringRef::npos)
      return Result;
    Result += To[Which];
    Done = Next + From[Which].size();
  }
}

std::string Move::messages(StringRef Old) const {
  return replaceRoots(Old, From, To);
}

std::string Move::dependencyFile(StringRef Old) const {
  return replaceRoots(Old, to_vector(map_range(From, quoteForMake)),
                      to_vector(map_range(To, quoteForMake)));
}

} // namespace offload
