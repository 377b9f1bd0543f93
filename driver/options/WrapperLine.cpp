#include "driver/options/WrapperLine.h"
#include "bundler/targets/TargetRules.h"
#include "driver/options/CommandLine.h"
#include "support/files/Arguments.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/Host.h"
#include <map>

using namespace llvm;

namespace offload {

const char *const WrapperHelp =
    R"(USAGE: offload-linker-wrapper --linker-path=<linker> [options] [--] <linker arguments>

Links the device code in the linker's inputs, as clang-linker-wrapper does.

  --host-triple=<triple>                --cuda-path=<folder>
  --device-compiler=[<triple>=]<arg>    --device-linker=[<triple>=]<arg>
  --should-extract=<arch>               -mllvm <option>
  --compress                            --compression-level=<n>
  --wrapper-jobs=<n>                    --wrapper-time-trace=<file>
  --wrapper-verbose                     --save-temps
  --dry-run                             -r

The driver's --offload-explain, --offload-whole-program and their like work too.
)";

/// Its options that are the driver's under another name. An empty name means
/// that there is nothing to do.
static constexpr std::pair<StringLiteral, StringLiteral> Synonyms[] = {
    {"###", "-###"},
    {"compress", "--offload-compress"},
    {"compression-level", "--offload-compression-level"},
    {"cuda-path", "--cuda-path"},
    {"dry-run", "-###"},
    {"save-temps", "-save-temps"},
    {"wrapper-jobs", "--offload-jobs"},
    {"wrapper-time-trace", "--offload-trace"},
    {"wrapper-time-trace-granularity", ""},
    {"wrapper-verbose", "-v"}};

static constexpr StringLiteral Unsupported[] = {
    "compiler-arg", "embed-bitcode",  "emit-fatbin-only",     "linker-arg",
    "offload-opt",  "override-image", "print-wrapped-module", "triple",
    "arch",         "whole-program"};

/// Splits [TRIPLE=]ARGUMENT.
static std::pair<StringRef, StringRef> forTriple(StringRef Value) {
  return Value.starts_with("-") || !Value.contains('=')
             ? std::pair(StringRef(), Value)
             : Value.split('=');
}

/// Options that tune the code go to their own triple alone. The others, such as
/// --ptxas-path, concern one vendor anyway.
static void addCompilerOptions(StringRef Triple, ArrayRef<std::string> Words,
                               Strings &Driver) {

  unsigned MissingIndex = 0, MissingCount = 0;
  llvm::opt::InputArgList Args = clang::getDriverOptTable().ParseArgs(
      pointersTo(Words), MissingIndex, MissingCount,
      llvm::opt::Visibility(opt::ClangOption));
  for (const llvm::opt::Arg *Each : Args) {
    llvm::opt::ArgStringList Rendered;
    Each->render(Args, Rendered);
    bool Tunes =
        any_of(std::array{opt::OPT_O_Group, opt::OPT_R_Group, opt::OPT_mllvm,
                          opt::OPT_flto_partitions_EQ},
               [&](opt::ID ID) { return Each->getOption().matches(ID); });
    if (Tunes && !Triple.empty())
      append_values(Driver, ("-Xarch_" + Triple).str(),
                    join(to_vector_of<StringRef>(Rendered), "="));
    else
      append_range(Driver, Rendered);
  }
}

Expected<WrapperLine> WrapperLine::parse(ArrayRef<std::string> Argv) {
  Expected<Strings> Args = expandResponseFiles(Argv.drop_front());
  if (!Args)
    return Args.takeError();
  // The linker's arguments are complete, so the driver adds no library.
  WrapperLine Line{
      {Argv.front(), "--offload-link", "-nodefaultlibs", "-nogpulib"},
      {""},
      sys::getDefaultTargetTriple()};
  std::map<std::string, Strings> ForCompilers;
  for (size_t At = 0; At < Args->size(); ++At) {
    StringRef Arg = (*Args)[At];
    auto [Name, Value] = Arg.starts_with("-")
                             ? Arg.ltrim('-').split('=')
                             : std::pair(StringRef(), StringRef());
    auto [Triple, Inner] = forTriple(Value);
    const auto *Synonym =
        find_if(Synonyms, [&](const auto &Each) { return Each.first == Name; });
    if (is_contained(Unsupported, Name))
      return createStringError("--" + Name + " is not supported");
    if (Synonym != std::end(Synonyms)) {
      if (!Synonym->second.empty())
        Line.Driver.push_back(
            (Synonym->second + (Value.empty() ? "" : "=") + Value).str());
    } else if (Name == "linker-path") {
      Line.HostLink.front() = Value;
    } else if (Name == "host-triple") {
      Line.HostTriple = Value;
    } else if (Name == "device-compiler") {
      ForCompilers[Triple.str()].emplace_back(Inner);
    } else if (Name == "device-linker" && Inner == "-lompdevice") {
      erase(Line.Driver, "-nogpulib");
    } else if (Name == "device-linker") {
      append_values(
          Line.Driver,
          ("-Xoffload-linker" + Twine(Triple.empty() ? "" : "-") + Triple)
              .str(),
          Inner.str());
    } else if (Name == "should-extract") {
      if (TargetRules::ofArch(Value))
        Line.Driver.push_back(("--offload-arch=" + Value).str());
    } else if (Name == "mllvm" && (!Value.empty() || At + 1 < Args->size())) {
      append_values(Line.Driver, "-mllvm",
                    Value.empty() ? (*Args)[++At] : Value.str());
    } else if (Name.starts_with("offload-")) {
      Line.Driver.emplace_back(Arg);
    } else if (Name == "help" || Name == "help-hidden") {
      Line.WantsHelp = true;
    } else if (Arg != "--") {
      Line.HostLink.emplace_back(Arg);
    }
  }
  for (const auto &[Triple, Words] : ForCompilers)
    addCompilerOptions(Triple, Words, Line.Driver);
  if (Line.HostLink.front().empty() && !Line.WantsHelp)
    return createStringError("--linker-path is missing");
  return Line;
}

} // namespace offload
