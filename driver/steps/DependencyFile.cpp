#include "driver/steps/DependencyFile.h"
#include "driver/steps/Steps.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace offload {

/// The words of the first rule, still escaped as Clang wrote them.
static std::vector<StringRef> ruleWords(StringRef Text) {
  std::vector<StringRef> Words;
  while (!(Text = Text.ltrim(' ')).empty() && !Text.starts_with("\n")) {
    if (Text.consume_front("\\\n"))
      continue;
    // -MV puts a name in quotes. Otherwise, a backslash protects a space.
    size_t Size = Text.starts_with("\"") ? Text.find('"', 1) : 0;
    while (Size < Text.size() && Text[Size] != ' ' && Text[Size] != '\n')
      Size += Text[Size] == '\\' ? 2 : 1;
    Words.push_back(Text.take_front(Size));
    Text = Text.substr(Size);
  }
  return Words;
}

std::string mergeDependencies(ArrayRef<StringRef> Files, bool Phony,
                              StringRef Omitted) {
  std::string Rule;
  SetVector<StringRef> Prerequisites;
  for (StringRef File : Files) {
    std::vector<StringRef> Words = ruleWords(File);
    auto Colon = find_if(Words, [](StringRef W) { return W.ends_with(":"); });
    if (Colon == Words.end())
      continue;
    if (Rule.empty())
      Rule = join(Words.begin(), Colon + 1, " ");
    Prerequisites.insert(Colon + 1, Words.end());
  }
  Prerequisites.remove(Omitted);
  if (Prerequisites.empty())
    return Rule + "\n";

  Rule += " " + join(Prerequisites, " \\\n  ") + "\n";
  if (Phony)
    for (StringRef Header : drop_begin(Prerequisites))
      Rule += (Header + ":\n").str();
  return Rule;
}

Error runStep(const MergeDependenciesStep &Step) {
  FileBytes Memory;
  std::vector<StringRef> Files;
  for (const std::string &Path : Step.Inputs)
    if (Error E = Memory.read(Path).moveInto(Files.emplace_back()))
      return E;
  return writeFile(Step.Output,
                   mergeDependencies(Files, Step.IsPhony, Step.Omitted));
}

} // namespace offload
