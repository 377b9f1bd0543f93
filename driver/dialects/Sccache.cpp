#include "driver/dialects/Sccache.h"
#include "driver/dialects/Dialect.h"
#include "driver/toolchain/Installation.h"

using namespace llvm;

namespace offload {

static constexpr StringLiteral WordFlag = "--offload-as-nvcc=";

Strings wrapNvccCommand(const NvccLine &Line, const BuildRequest &Asked) {
  if (!Line.has("dryrun") || !Line.has("keep") || Asked.Inputs.size() != 1 ||
      Asked.Goal <= SourceGoal::Preprocessed)
    return {};
  const RequestedInput &Input = Asked.Inputs.front();
  if (Input.Kind != InputKind::Cuda || Input.Output.empty())
    return {};
  Strings Words = Line.typedWithout([](const NvccOption &Option) {
    return is_contained({"dryrun", "keep", "keep-dir", "o"}, Option.Short);
  });
  append_range(Words, Line.Own);
  // It knows a host compiler's command by this macro.
  Strings Command = {ownProgram("offload-clang++"), "-D__NVCC__"};
  for (const std::string &Word : Words)
    Command.push_back(WordFlag.str() + Word);
  append_values(Command, "-c", "-x", "cuda", Input.Path, "-o", Input.Output);
  return Command;
}

Strings unwrapNvccCommand(ArrayRef<std::string> Command) {
  if (none_of(Command,
              [](StringRef Word) { return Word.starts_with(WordFlag); }))
    return {};
  Strings Words = {ownProgram("offload-nvcc")};
  for (ArrayRef<std::string> Rest = Command.drop_front(); !Rest.empty();) {
    auto [ID, Option] = takeClangOption(Rest);
    if (StringRef Word = Option.front(); Word.consume_front(WordFlag))
      Words.push_back(Word.str());
    else if (is_contained({opt::OPT_E, opt::OPT_o, opt::OPT_INPUT}, ID))
      append_range(Words, Option);
  }
  return Words;
}

} // namespace offload
