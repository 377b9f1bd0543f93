// lld links the code for AMD's GPUs.

#include "driver/plan/link/SplitLink.h"
#include "driver/plan/targets/TargetPlanner.h"
#include "driver/toolchain/Installation.h"

using namespace llvm;

namespace offload {

namespace {

class AmdPlanner final : public TargetPlanner {
public:
  const TargetRules &rules() const override { return amdRules(); }
  Error planLink(const DeviceLinkPlanner &Link) const override;
  bool takesParts(const ClangCommand &Pass,
                  const ClangCommand &Next) const override {
    return Pass.has("-emit-obj") && Next.has("--whole-archive");
  }
};

} // namespace

Error AmdPlanner::planLink(const DeviceLinkPlanner &Link) const {
  const DeviceOptions &Options = Link.Options;
  Strings Query = Options.render({opt::OPT_m_amdgpu_Features_Group});
  append_values(Query, "-mcpu=" + Link.Target.Arch, "-flto", "-nogpulib",
                "-nostdlib", "-o", Link.Output);
  Expected<ClangCommand> Clangs = Link.askForLinkLine(Query);
  if (!Clangs)
    return Clangs.takeError();
  Expected<Strings> Runtime = Link.deviceRuntime();
  if (!Runtime)
    return Runtime.takeError();

  Strings Settings;
  // This drops each variable that nothing on the device refers to. Clang marks
  // the ones that HIP's host code needs, but not OpenMP's.
  if (Link.Target.Kind != object::OFK_OpenMP)
    Settings.emplace_back("-plugin-opt=-amdgpu-internalize-symbols");
  for (const std::string &Arg : drop_begin(Clangs->Command))
    if (!is_contained<std::initializer_list<StringRef>>(
            {DeviceLinkPlanner::SomeInput, "--no-undefined", "-shared", "-o",
             Link.Output},
            Arg))
      Settings.push_back(Arg);
  for (const std::string &Tuning : Options.values({opt::OPT_mllvm}))
    Settings.push_back("-plugin-opt=" + Tuning);
  if (Link.P.Line.Args.hasArg(opt::OPT_save_temps_EQ))
    Settings.emplace_back("-save-temps");
  append_range(Settings, Options.linkerArgs());

  Job Lld = Link.job(JobKind::DeviceLink,
                     {llvmTool("lld"), "-flavor", "gnu", "-m", "elf64_amdgpu",
                      "--no-undefined", "-shared"},
                     Link.Output);
  append_range(Lld.Args, Settings);
  for (const std::string &Library : *Runtime)
    Lld.Args.push_back(Argument::input("", Library));
  append_values(Lld.Args, "-o", Argument::output("", Link.Output));
  SplitLinkStep Split = splitLinkStep(Link);
  bool Splits = maySplit(Link);
  Lld.Args.push_back(Link.Request.Input.empty()
                         ? Argument::input("@", Splits ? Split.List : Link.List,
                                           FileType::List)
                         : Argument::input("", Link.Request.Input));
  Lld.Args.back().Conditions = Link.Conditions;
  if (Splits) {
    // Below -O2, lld still generates code at that level.
    Split.Code.CodegenLevel = 2;
    Split.Code.Libraries = *Runtime;
    followLinkerOptions(Split, Settings);
    Lld = splitLinkJob(std::move(Split), std::move(Lld));
  }
  Link.P.add(std::move(Lld));
  return Error::success();
}

const TargetPlanner &amdPlanner() {
  static const AmdPlanner Instance;
  return Instance;
}

} // namespace offload
