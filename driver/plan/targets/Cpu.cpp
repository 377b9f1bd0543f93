// libomptarget's host plugin loads a CPU's image as a shared library, so the
// host's linker makes it.

#include "driver/plan/link/SplitLink.h"
#include "driver/plan/targets/TargetPlanner.h"
#include "driver/toolchain/Installation.h"

using namespace llvm;

namespace offload {

namespace {

class CpuPlanner final : public TargetPlanner {
public:
  const TargetRules &rules() const override { return cpuRules(); }
  Error planLink(const DeviceLinkPlanner &Link) const override;
};

} // namespace

Error CpuPlanner::planLink(const DeviceLinkPlanner &Link) const {
  const DeviceOptions &Options = Link.Options;
  const DeviceLinkRequest &Request = Link.Request;
  Strings Query = Options.render(
      {opt::OPT_fuse_ld_EQ, opt::OPT_ld_path_EQ, opt::OPT_B,
       opt::OPT__sysroot_EQ, opt::OPT_gcc_toolchain,
       opt::OPT_gcc_install_dir_EQ, opt::OPT_stdlib_EQ, opt::OPT_flto_EQ});
  append_values(Query, "-shared", "-o", Link.Output);
  if (Request.HasBitcode)
    Query.emplace_back("-flto");
  Expected<ClangCommand> Clangs = Link.askForLinkLine(Query);
  if (!Clangs)
    return Clangs.takeError();

  Job Linker = Link.job(JobKind::DeviceLink, {}, Link.Output);
  SplitLinkStep Split = splitLinkStep(Link);
  bool Splits = Request.HasBitcode && maySplit(Link);
  for (Argument &Each : toJob(*Clangs).Args) {
    if (Each.Text != DeviceLinkPlanner::SomeInput) {
      Linker.Args.push_back(std::move(Each));
      continue;
    }
    Linker.Args.push_back(
        Argument::input("@", Splits ? Split.List : Link.List, FileType::List));
    Linker.Args.back().Conditions = Link.Conditions;
    // -Bsymbolic keeps the image from using the host's copies of its variables.
    append_values(Linker.Args, "--no-undefined", "-Bsymbolic");
    append_range(Linker.Args, Options.linkerArgs());
    append_values(Linker.Args, "--push-state", "--as-needed");
    append_range(Linker.Args, Request.HostLibraries);
    append_values(Linker.Args, "-L" + llvmLibraryDir(), "-lomp", "-lomptarget",
                  "-lm", "--pop-state");
  }
  if (Splits) {
    Strings Settings;
    copy_if(Clangs->Command, std::back_inserter(Settings),
            [](StringRef Arg) { return Arg.starts_with("-plugin-opt="); });
    append_range(Settings, Options.linkerArgs());
    followLinkerOptions(Split, Settings);
    Linker = splitLinkJob(std::move(Split), std::move(Linker));
  }
  Link.P.add(std::move(Linker));
  return Error::success();
}

const TargetPlanner &cpuPlanner() {
  static const CpuPlanner Instance;
  return Instance;
}

} // namespace offload
