#include "driver/plan/link/SplitLink.h"
#include "driver/toolchain/ToolOptions.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

bool maySplit(const DeviceLinkPlanner &Link) {
  Strings Counts = Link.Options.values({opt::OPT_flto_partitions_EQ});
  return Link.Request.Input.empty() && Link.P.Line.maySplit() &&
         (Counts.empty() || Counts.back() != "1");
}

SplitLinkStep splitLinkStep(const DeviceLinkPlanner &Link) {
  const std::string &Stem = Link.Request.Stem;
  return {.Code = {Link.Target, inputListFile(Link.Target, Stem)},
          .Stem = Stem,
          .List = Stem + ".parts.rsp"};
}

void followLinkerOptions(SplitLinkStep &Step,
                         ArrayRef<std::string> LinkerArgs) {
  static const Regex AfterLto(
      "^(no-undefined|shared|L.*|(no-)?whole-archive|(no-)?gc-sections|[sS]|"
      "strip-(all|debug)|(build-id|error-limit|threads|lto-partitions|"
      "compress-debug-sections|hash-style)(=.*)?)$");
  LinkedCode &Code = Step.Code;
  for (size_t At = 0; At < LinkerArgs.size(); ++At) {
    StringRef Typed = LinkerArgs[At], Arg = Typed.ltrim('-');
    bool IsForLLVM =
        Arg.consume_front("plugin-opt=-") || Arg.consume_front("mllvm=");
    if (Arg == "mllvm" && At + 1 < LinkerArgs.size()) {
      Typed = Arg = LinkerArgs[++At];
      IsForLLVM = true;
    }
    Arg = Arg.ltrim('-');
    bool IsFollowed = true;
    if (IsForLLVM && Arg.consume_front("mattr="))
      Code.Features.push_back(Arg.str());
    else if (IsForLLVM && isTuningOption(Arg))
      Code.Tuning.push_back(("-" + Arg).str());
    else if (Arg.consume_front("plugin-opt=mcpu="))
      Code.Processor = Arg;
    else if (Arg.consume_front("plugin-opt=O") || Arg.consume_front("lto-O"))
      IsFollowed = to_integer(Arg, Code.Level.emplace(), 10);
    else if (Arg.consume_front("lto-CGO"))
      IsFollowed = to_integer(Arg, Code.CodegenLevel.emplace(), 10);
    else if (Typed == "--no-warnings")
      Step.HidesWarnings = true;
    else
      IsFollowed = !IsForLLVM && Typed.starts_with("-") && AfterLto.match(Arg);
    if (!IsFollowed)
      Step.KeepsWholeFor = Typed;
  }
}

Job splitLinkJob(SplitLinkStep Step, Job Linker) {
  Step.Linker = std::move(Linker.Args);
  Linker.Args = printOptions(SplitLinkStep::Name, Step.options());
  return Linker;
}

} // namespace offload
