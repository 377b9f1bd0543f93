#include "driver/reuse/Checkout.h"
#include "support/files/FileBytes.h"
#include "support/files/PathText.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

bool Checkout::isNamedBy(bool HasDebugInfo,
                         function_ref<std::string()> Print) const {
  // Remarks bring line tables that no argument asks for.
  if (HasDebugInfo && !Details.RecordsCurrentFolder)
    return true;
  Strings Escaped;
  for (const std::string &Root : Details.Roots) {
    raw_string_ostream Out(Escaped.emplace_back());
    printEscapedString(Root, Out);
  }
  return !Escaped.empty() && namesAny(Print(), Escaped);
}

Strings Checkout::folders() const {
  Strings All = {currentFolder()};
  append_range(All, Details.Roots);
  return All;
}

Move::Move(ArrayRef<std::string> OldFolders, ArrayRef<std::string> NewFolders) {
  if (equal(OldFolders.drop_front(), NewFolders.drop_front()))
    return;
  From = OldFolders.drop_front();
  To = NewFolders.drop_front();
}

std::optional<DependencyManifest> Move::files(DependencyManifest Old) const {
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
