#include "driver/options/DeviceOptions.h"

using namespace llvm;
using llvm::opt::Arg;

namespace offload {

/// Users shorten triples, as in nvptx64 or x86_64-linux-gnu.
static bool sameProcessor(StringRef TripleA, StringRef TripleB) {
  return TripleA.split('-').first == TripleB.split('-').first;
}

/// The option inside \p Option, if that is a wrapper meant for \p Target.
static const char *unwrap(const Arg &Option, const DeviceTarget &Target) {
  bool IsOpenMP = Target.Kind == object::OFK_OpenMP;
  bool Applies = false;
  switch (Option.getOption().getID()) {
  case opt::OPT_Xarch_device:
    Applies = true;
    break;
  case opt::OPT_Xarch__:
    Applies = Option.getValue(0) == Target.Arch ||
              sameProcessor(Option.getValue(0), Target.Triple);
    break;
  case opt::OPT_Xopenmp_target:
    Applies = IsOpenMP;
    break;
  case opt::OPT_Xopenmp_target_EQ:
    Applies = IsOpenMP && sameProcessor(Option.getValue(0), Target.Triple);
    break;
  default:
    break;
  }
  return Applies ? Option.getValues().back() : nullptr;
}

DeviceOptions::DeviceOptions(const CommandLine &Line,
                             const DeviceTarget &Target)
    : Line(Line), Triple(Target.Triple) {
  for (const Arg *Option : Line.Args) {
    const char *Inner = unwrap(*Option, Target);
    if (!Inner) {
      Options.push_back(Option);
      continue;
    }
    unsigned MissingIndex = 0, MissingCount = 0;
    append_range(Options,
                 Unwrapped.emplace_back(clang::getDriverOptTable().ParseArgs(
                     Inner, MissingIndex, MissingCount,
                     llvm::opt::Visibility(opt::ClangOption))));
  }
}

std::vector<const Arg *> DeviceOptions::matching(IDs Wanted) const {
  std::vector<const Arg *> Found;
  copy_if(Options, std::back_inserter(Found), [&](const Arg *Option) {
    return any_of(Wanted,
                  [&](opt::ID ID) { return Option->getOption().matches(ID); });
  });
  return Found;
}

Strings DeviceOptions::render(IDs Wanted) const {
  llvm::opt::ArgStringList Words;
  for (const Arg *Option : matching(Wanted))
    Option->render(Line.Args, Words);
  return {Words.begin(), Words.end()};
}

Strings DeviceOptions::values(IDs Wanted) const {
  Strings Values;
  for (const Arg *Option : matching(Wanted))
    append_range(Values, Option->getValues());
  return Values;
}

Strings DeviceOptions::linkerArgs() const {
  Strings Values;
  for (const Arg *Option : matching({opt::OPT_Xoffload_linker})) {
    StringRef For = StringRef(Option->getValue(0)).ltrim('-');
    if (For.empty() || sameProcessor(For, Triple))
      Values.emplace_back(Option->getValue(1));
  }
  return Values;
}

} // namespace offload
