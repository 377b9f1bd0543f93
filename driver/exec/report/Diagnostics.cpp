#include "driver/exec/report/Diagnostics.h"
#include "support/files/FileBytes.h"
#include "support/files/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {
namespace {

enum class Level : uint8_t { Text, Remark, Warning, Error };

/// A diagnostic with its source lines and notes.
struct Block {
  Level Severity = Level::Text;
  std::string Text;
  /// What makes it the same as another: the text without colours, and without
  /// the include stack, which Clang leaves out when it has just printed it.
  std::string Key;
  /// Whether its pass counted it in an "N warnings generated" line.
  bool Counted = false;
  std::vector<StringRef> Archs;
};

} // namespace

static std::string withoutColours(StringRef Line) {
  std::string Plain;
  while (!Line.empty()) {
    auto [Before, After] = Line.split("\033[");
    Plain += Before;
    Line = After.split('m').second;
  }
  return Plain;
}

/// The level of the diagnostic that \p Line opens, if it opens one.
static std::optional<Level> openedLevel(StringRef Line) {
  // Clang, lld and GNU ld say "x: error: ", and NVIDIA's tools "x error   : ".
  static const Regex Label("(^|[ ;])(note|remark|warning|error|fatal) *: ");
  SmallVector<StringRef> Match;
  bool IsSourceLine =
      Line.starts_with(" ") || Line.drop_while(isDigit).starts_with(" |");
  if (IsSourceLine || !Line.contains(": ") || !Label.match(Line, &Match) ||
      Match[2] == "note")
    return std::nullopt;
  if (Match[2] == "remark")
    return Level::Remark;
  return Match[2] == "warning" ? Level::Warning : Level::Error;
}

static bool isSummary(StringRef Line) {
  static const Regex Summary("^[0-9]+ (warning|error)s?( and [0-9]+ errors?)? "
                             "generated( when compiling for .*)?\\.$");
  return Line.contains(" generated") && Summary.match(Line.rtrim());
}

static std::vector<Block> splitBlocks(StringRef Text) {
  std::vector<Block> Blocks(1);
  std::string IncludeStack;
  while (!Text.empty()) {
    StringRef Line =
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1);
    Text = Text.drop_front(Line.size());
    std::string Plain = withoutColours(Line);
    if (StringRef(Plain).starts_with("In file included from ")) {
      IncludeStack += Line;
    } else if (isSummary(Plain)) {
      for (Block &Each : Blocks)
        Each.Counted = true;
      // The previous line's colour is reset at the start of this one.
      Blocks.back().Text += Line.take_front(Line.rfind(Plain));
      Blocks.emplace_back();
    } else {
      if (std::optional<Level> Severity = openedLevel(Plain))
        Blocks.push_back({*Severity});
      Blocks.back().Text += std::exchange(IncludeStack, "").append(Line);
      Blocks.back().Key += Plain;
    }
  }
  Blocks.back().Text += IncludeStack;
  return Blocks;
}

/// Messages can name the architecture, or temporary files that are named for
/// it.
static std::string withoutArch(StringRef Key, StringRef Arch) {
  if (Arch.empty() || Arch == "host")
    return Key.str();
  return join(split(join(split(Key, Arch), ""), plainFileName(Arch)), "");
}

static std::string summary(ArrayRef<Block> Blocks) {
  Strings Parts;
  for (auto [Severity, Noun] :
       {std::pair(Level::Warning, "warning"), std::pair(Level::Error, "error")})
    if (size_t Count = count_if(Blocks, [&](const Block &Each) {
          return Each.Counted && Each.Severity == Severity;
        }))
      Parts.push_back(counted(Count, Noun));
  return Parts.empty() ? "" : join(Parts, " and ") + " generated.\n";
}

std::string mergeDiagnostics(ArrayRef<PassOutput> Passes) {
  std::vector<Block> Merged;
  StringMap<std::vector<size_t>> ByKey;
  for (const PassOutput &Pass : Passes) {
    // A pass that says the same thing twice means it twice.
    StringMap<size_t> Repeats;
    for (Block &Next : splitBlocks(Pass.Text)) {
      if (Next.Severity == Level::Text || Pass.Arch.empty()) {
        Merged.push_back(std::move(Next));
        continue;
      }
      std::string Key = withoutArch(Next.Key, Pass.Arch);
      std::vector<size_t> &Same = ByKey[Key];
      size_t Repeat = Repeats[Key]++;
      if (Repeat == Same.size()) {
        Same.push_back(Merged.size());
        Merged.push_back(std::move(Next));
      }
      std::vector<StringRef> &Archs = Merged[Same[Repeat]].Archs;
      if (!is_contained(Archs, Pass.Arch))
        Archs.push_back(Pass.Arch);
    }
  }

  std::string Text;
  for (const Block &Each : Merged) {
    Text += Each.Text;
    if (Each.Archs.empty())
      continue;
    if (!StringRef(withoutColours(Each.Text)).ends_with("\n"))
      Text += '\n';
    if (StringRef(Each.Text).contains("\033["))
      Text += "\033[0m";
    Text += "note: applies to " + join(Each.Archs, ", ") + "\n";
  }
  return Text + summary(Merged);
}

bool containsError(StringRef Text) {
  return any_of(splitBlocks(Text), [](const Block &Each) {
    return Each.Severity == Level::Error;
  });
}

} // namespace offload
