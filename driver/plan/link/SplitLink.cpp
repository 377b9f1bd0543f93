#include "driver/plan/link/SplitLink.h"
#include "driver/options/DeviceOptions.h"
#include "driver/toolchain/ToolOptions.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace offload {

Strings splitOptionsFor(ArrayRef<std::string> LinkerArgs) {
  static const Regex AfterLto(
      "^(no-undefined|shared|L.*|(no-)?whole-archive|(no-)?gc-sections|[sS]|"
      "strip-(all|debug)|(build-id|error-limit|threads|lto-partitions|"
      "compress-debug-sections|hash-style)(=.*)?)$");
  Strings Options;
  auto Add = [&](StringRef Name, StringRef Value) {
    Options.push_back(("--" + Name + "=" + Value).str());
  };
  for (size_t At = 0; At < LinkerArgs.size(); ++At) {
    StringRef Typed = LinkerArgs[At], Arg = Typed.ltrim('-');
    bool IsForLLVM =
        Arg.consume_front("plugin-opt=-") || Arg.consume_front("mllvm=");
    if (Arg == "mllvm" && At + 1 < LinkerArgs.size()) {
      Typed = Arg = LinkerArgs[++At];
      IsForLLVM = true;
    }
    Arg = Arg.ltrim('-');
    if (IsForLLVM && Arg.consume_front("mattr="))
      Add("feature", Arg);
    else if (IsForLLVM && isTuningOption(Arg))
      Add("mllvm", ("-" + Arg).str());
    else if (Arg.consume_front("plugin-opt=mcpu="))
      Add("processor", Arg);
    else if (Arg.consume_front("plugin-opt=O") || Arg.consume_front("lto-O"))
      Add("level", Arg);
    else if (Arg.consume_front("lto-CGO"))
      Add("codegen-level", Arg);
    else if (Typed == "--no-warnings")
      Options.push_back(Typed.str());
    else if (IsForLLVM || !Typed.starts_with("-") || !AfterLto.match(Arg))
      Add("keep-whole", Typed);
  }
  return Options;
}

bool maySplit(const Planner &P, const DeviceLinkRequest &Request) {
  Strings Counts = DeviceOptions(P.Line, Request.Target)
                       .values({opt::OPT_flto_partitions_EQ});
  return Request.Input.empty() && !P.Line.KeepsWhole &&
         !P.Line.Args.hasArg(opt::OPT_save_temps_EQ) &&
         (Counts.empty() || Counts.back() != "1");
}

std::string planSplit(Planner &P, const DeviceLinkRequest &Request,
                      ArrayRef<std::string> Options,
                      ArrayRef<std::string> MoreOutputs) {
  std::string Plan = Request.Stem + ".part",
              Batches = Request.Stem + ".batches",
              Objects = Request.Stem + ".parts.rsp";
  Job Split = stepJob(JobKind::Split, "split", Request.Unit, Plan);
  append_values(
      Split.Args,
      Argument::input("--inputs=", inputListFile(Request.Target, Request.Stem),
                      FileType::List),
      Argument::output("--batches=", Batches),
      "--target=" + Request.Target.str());
  append_range(Split.Args, Options);
  Split.Inputs = {linkerListFile(Request.Stem)};
  Split.Outputs.push_back(Batches);

  Job Parts = stepJob(JobKind::Parts, "parts", Request.Unit, Objects);
  Parts.Args.push_back(Argument::input("--plan=", Plan));
  Parts.Inputs = {Plan, Batches};
  Parts.BatchList = Batches;
  append_range(Parts.Outputs, MoreOutputs);
  Split.Arch = Parts.Arch = Request.Target.label();
  Split.Target = Parts.Target = Request.Target;
  P.add(std::move(Split));
  P.add(std::move(Parts));
  return Objects;
}

} // namespace offload
