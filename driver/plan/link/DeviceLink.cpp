#include "driver/plan/link/DeviceLink.h"
#include "driver/options/DeviceOptions.h"
#include "driver/plan/link/Conditions.h"
#include "driver/plan/link/SplitLink.h"
#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/ToolOptions.h"
#include "driver/toolchain/VendorTools.h"
#include "wrapper/select/DeviceInputs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace offload {

namespace {

class DeviceLinkPlanner {
public:
  DeviceLinkPlanner(Planner &P, const DeviceLinkRequest &Request)
      : P(P), Request(Request), Target(Request.Target), Options(P.Line, Target),
        List(linkerListFile(Request.Stem)) {}

  Expected<LinkedImage> run();

private:
  Error linkAMDGPU(const std::string &Output);
  Error linkNVPTX(const std::string &Output);
  Error linkCPU(const std::string &Output);
  Error optimizeNVPTX(ArrayRef<std::string> Libraries, Job &Link);
  Expected<ClangCommand> askForLinkLine(Strings Args);
  Expected<Strings> deviceRuntime() const;

  Job job(JobKind Kind, Strings Command, const std::string &Output) const {
    return {.Kind = Kind,
            .Unit = Request.Unit,
            .Arch = Target.label().str(),
            .Command = std::move(Command),
            .Inputs = {Request.Input.empty() ? List : Request.Input},
            .Outputs = {Output},
            .Explainer = Request.Explainer};
  }
  Strings conditions() const {
    return Request.Optional ? Strings{List} : Strings{};
  }
  /// Adds \p Work, with \p Input as its last argument.
  void add(Job Work, const std::string &Input,
           ArrayRef<std::string> Conditions) {
    addConditions(Work, Conditions);
    Work.Command.push_back(Input);
    P.Jobs.add(applyConditions(std::move(Work)));
  }

  Planner &P;
  const DeviceLinkRequest &Request;
  const DeviceTarget &Target;
  DeviceOptions Options;
  std::string List;
};

} // namespace

/// Stands for the inputs when we ask Clang for a link line.
static constexpr StringLiteral SomeInput = "offload-clang-input.o";

/// How Clang would link for the device, with the user's code generation flags.
Expected<ClangCommand> DeviceLinkPlanner::askForLinkLine(Strings Args) {
  append_range(Args, Options.render({opt::OPT_O_Group, opt::OPT_R_Group,
                                     opt::OPT_flto_partitions_EQ,
                                     opt::OPT_fsave_optimization_record_EQ,
                                     opt::OPT_fsave_optimization_record,
                                     opt::OPT_foptimization_record_passes_EQ,
                                     opt::OPT_fpass_plugin_EQ}));
  // -fopenmp-targets=x86_64 names no system, but the plugin runs on this one.
  Triple Device(Target.Triple);
  if (!Device.isGPU() && Device.isOSUnknown())
    Device = Triple(Device.getArchName(), "unknown", "linux", "gnu");
  append_values(Args, "--no-default-config", "--target=" + Device.str(),
                SomeInput.str());
  Expected<Commands> Answer = P.ask(Args);
  if (!Answer)
    return Answer.takeError();
  return std::move(Answer->back());
}

/// OpenMP's runtime for a GPU, unless the user does without.
Expected<Strings> DeviceLinkPlanner::deviceRuntime() const {
  if (Target.Kind != object::OFK_OpenMP || !P.Line.usesDeviceLibraries())
    return Strings();
  Strings Args = Options.linkerArgs();
  for (const std::string &Folder : Options.values({opt::OPT_L}))
    Args.push_back("-L" + Folder);
  append_values(Args, ("-L" + LlvmLibraryDir + "/" + Target.Triple).str(),
                "-l:libompdevice.a");
  Expected<LinkLine> Search = LinkLine::parse(Args);
  if (!Search)
    return Search.takeError();
  if (!Search->Files.empty() &&
      Search->Files.back().Path.ends_with("/libompdevice.a"))
    return Strings{Search->Files.back().Path};
  if (Request.Optional)
    return Strings();
  return createStringError(
      "cannot find OpenMP's device runtime for " + Target.Triple +
      "; install libompdevice.a in " + LlvmLibraryDir + "/" + Target.Triple +
      ", name its folder with -Xoffload-linker -L<folder>, or pass -nogpulib");
}

Error DeviceLinkPlanner::linkAMDGPU(const std::string &Output) {
  Strings Query = Options.render({opt::OPT_m_amdgpu_Features_Group});
  append_values(Query, "-mcpu=" + Target.Arch, "-flto", "-nogpulib",
                "-nostdlib", "-o", Output);
  Expected<ClangCommand> Clangs = askForLinkLine(Query);
  if (!Clangs)
    return Clangs.takeError();
  Expected<Strings> Runtime = deviceRuntime();
  if (!Runtime)
    return Runtime.takeError();

  Strings Command = {LldPath.str(),  "-flavor",        "gnu",    "-m",
                     "elf64_amdgpu", "--no-undefined", "-shared"};
  Strings Settings;
  // This drops each variable that nothing on the device refers to. Clang marks
  // the ones that HIP's host code needs, but not OpenMP's.
  if (Target.Kind != object::OFK_OpenMP)
    Settings.emplace_back("-plugin-opt=-amdgpu-internalize-symbols");
  for (const std::string &Arg : drop_begin(Clangs->Work.Command))
    if (!is_contained<std::initializer_list<StringRef>>(
            {SomeInput, "--no-undefined", "-shared", "-o", Output}, Arg))
      Settings.push_back(Arg);
  for (const std::string &Tuning : Options.values({opt::OPT_mllvm}))
    Settings.push_back("-plugin-opt=" + Tuning);
  if (P.Line.Args.hasArg(opt::OPT_save_temps_EQ))
    Settings.emplace_back("-save-temps");
  append_range(Settings, Options.linkerArgs());
  append_range(Command, Settings);
  append_range(Command, *Runtime);
  append_values(Command, "-o", Output);

  Job Link = job(JobKind::DeviceLink, Command, Output);
  std::string Input = Request.Input.empty() ? "@" + List : Request.Input;
  if (maySplit(P, Request)) {
    // Below -O2, lld still generates code at that level.
    Strings SplitOptions = {"--codegen-level=2"};
    append_range(SplitOptions, splitOptionsFor(Settings));
    for (const std::string &Library : *Runtime)
      SplitOptions.push_back("--library=" + Library);
    Link.Inputs.push_back(planSplit(P, Request, SplitOptions));
    Input = "@" + Link.Inputs.back();
  }
  add(std::move(Link), Input, conditions());
  return Error::success();
}

/// Plans the way from bitcode to cubins, and adds those to \p Link.
Error DeviceLinkPlanner::optimizeNVPTX(ArrayRef<std::string> Libraries,
                                       Job &Link) {
  Strings Query = cudaArguments(P.Installed.cuda());
  append_range(
      Query, Options.render({opt::OPT_cuda_path_EQ, opt::OPT_cuda_feature_EQ}));
  append_values(Query, "-march=" + Target.Arch, "-flto", "-nogpulib");
  Expected<ClangCommand> Clangs = askForLinkLine(Query);
  if (!Clangs)
    return Clangs.takeError();
  adaptPtxVersion(Clangs->Work.Command, Target.Arch, P.Installed.cuda());
  Strings Levels = Clangs->valuesJoinedTo("-plugin-opt=O");
  std::string Level = Levels.empty() ? "2" : Levels.back();

  Strings Settings = {"--level=" + Level, "--manifest=" + Request.Manifest};
  for (const std::string &Features :
       Clangs->valuesJoinedTo("--plugin-opt=-mattr="))
    Settings.push_back("--feature=" + Features);
  for (const std::string &Tuning : Options.values({opt::OPT_mllvm}))
    Settings.push_back("--mllvm=" + Tuning);
  for (const std::string &Library : Libraries)
    Settings.push_back("--library=" + Library);
  StringRef Chosen = P.Line.Args.getLastArgValue(opt::OPT_ptxas_path_EQ);
  Strings Ptxas = {Chosen.empty() ? cudaTool(P.Installed.cuda(), "ptxas")
                                  : Chosen.str(),
                   "-m64",
                   "-c",
                   "-O" + Level,
                   "-arch",
                   Target.Arch};
  append_range(Ptxas, Options.values({opt::OPT_Xcuda_ptxas}));

  std::string Ptx = Request.Stem + ".lto.s",
              Cubin = Request.Stem + ".lto.cubin",
              Inputs = optimizerListFile(Request.Stem);
  Job Optimize =
      job(JobKind::Optimize,
          stepJob(JobKind::Optimize, "optimize", "", Ptx).Command, Ptx);
  Optimize.Command.push_back("--target=" + Target.str());
  append_range(Optimize.Command, Settings);
  Job Assemble = job(JobKind::Assemble, Ptxas, Cubin);
  append_values(Assemble.Command, "-o", Cubin);
  Assemble.Inputs = {Ptx};
  Link.Inputs.push_back(Cubin);

  // The two jobs for the whole program run only if the parts step lists inputs
  // for them.
  Strings Conditions = conditions();
  if (maySplit(P, Request)) {
    Inputs = Request.Stem + ".whole.rsp";
    Conditions = Optimize.Inputs = {Inputs};
    append_values(Settings, "--whole-list=" + Inputs,
                  "--whole-output=" + Cubin);
    for (const std::string &Tuning : Options.values({opt::OPT_mllvm}))
      if (!isTuningOption(Tuning))
        Settings.push_back("--keep-whole=" + Tuning);
    for (const std::string &Arg : drop_begin(Ptxas))
      if (!touchesNoFile(Arg))
        Settings.push_back("--keep-whole=" + Arg);
    Settings.emplace_back("--");
    append_range(Settings, Ptxas);
    Link.Inputs.push_back(planSplit(P, Request, Settings, Inputs));
    Link.Command.push_back("--options-file=" +
                           quoteForNvidia(Link.Inputs.back()));
  } else {
    Link.Command.push_back(Cubin);
  }
  add(std::move(Optimize), "--inputs=" + Inputs, Conditions);
  add(std::move(Assemble), Ptx, Conditions);
  return Error::success();
}

Error DeviceLinkPlanner::linkNVPTX(const std::string &Output) {
  if (!Request.Optional) {
    if (!P.Installed.cuda().Found)
      return createStringError(CudaNotFound);
    if (Error E = checkCudaArch(Target.Arch, P.Installed.cuda()))
      return E;
  }
  Expected<Strings> Runtime = deviceRuntime();
  if (!Runtime)
    return Runtime.takeError();

  Job Link = job(JobKind::DeviceLink,
                 {cudaTool(P.Installed.cuda(), "nvlink"), "-o", Output, "-arch",
                  Target.Arch},
                 Output);
  append_range(Link.Command, Options.linkerArgs());
  if (Request.HasBitcode || !Runtime->empty())
    if (Error E = optimizeNVPTX(*Runtime, Link))
      return E;
  add(std::move(Link), "--options-file=" + quoteForNvidia(List), conditions());
  return Error::success();
}

/// libomptarget's host plugin loads the image as a shared library.
Error DeviceLinkPlanner::linkCPU(const std::string &Output) {
  Strings Query = Options.render(
      {opt::OPT_fuse_ld_EQ, opt::OPT_ld_path_EQ, opt::OPT_B,
       opt::OPT__sysroot_EQ, opt::OPT_gcc_toolchain,
       opt::OPT_gcc_install_dir_EQ, opt::OPT_stdlib_EQ, opt::OPT_flto_EQ});
  append_values(Query, "-shared", "-o", Output);
  if (Request.HasBitcode)
    Query.emplace_back("-flto");
  Expected<ClangCommand> Clangs = askForLinkLine(Query);
  if (!Clangs)
    return Clangs.takeError();

  Job Link = job(JobKind::DeviceLink, {}, Output);
  if (Request.HasBitcode && maySplit(P, Request)) {
    Strings Settings;
    copy_if(Clangs->Work.Command, std::back_inserter(Settings),
            [](StringRef Arg) { return Arg.starts_with("-plugin-opt="); });
    append_range(Settings, Options.linkerArgs());
    Link.Inputs.push_back(planSplit(P, Request, splitOptionsFor(Settings)));
  }
  // -Bsymbolic keeps the image from using the host's copies of its variables.
  for (const std::string &Arg : Clangs->Work.Command) {
    if (Arg != SomeInput) {
      Link.Command.push_back(Arg);
      continue;
    }
    addConditions(Link, conditions());
    append_values(Link.Command, "@" + Link.Inputs.back(), "--no-undefined",
                  "-Bsymbolic");
    append_range(Link.Command, Options.linkerArgs());
    append_values(Link.Command, "--push-state", "--as-needed");
    append_range(Link.Command, Request.HostLibraries);
    append_values(Link.Command, ("-L" + LlvmLibraryDir).str(), "-lomp",
                  "-lomptarget", "-lm", "--pop-state");
  }
  P.Jobs.add(applyConditions(std::move(Link)));
  return Error::success();
}

bool canLink(const DeviceTarget &Target) {
  Triple Device(Target.Triple);
  if (Device.isAMDGCN())
    return Target.isGeneric() ||
           AMDGPU::parseArchAMDGCN(processorOf(Target.Arch)) != AMDGPU::GK_NONE;
  return Device.isNVPTX() ||
         (Target.Kind == object::OFK_OpenMP && !Device.isGPU());
}

Expected<LinkedImage> DeviceLinkPlanner::run() {
  if (Error E = checkNoEntryPoint(Options.linkerArgs()))
    return E;
  if (!canLink(Target))
    return createStringError("cannot link device code for " + Target.label());

  Triple Device(Target.Triple);
  bool IsCPU = !Device.isGPU();
  std::string Output = Request.Stem + (IsCPU              ? ".so"
                                       : Device.isNVPTX() ? ".cubin"
                                                          : ".hsaco");
  if (Error E = IsCPU              ? linkCPU(Output)
                : Device.isNVPTX() ? linkNVPTX(Output)
                                   : linkAMDGPU(Output))
    return E;
  return LinkedImage{Target, Output, conditions()};
}

Expected<LinkedImage> planDeviceLink(Planner &P,
                                     const DeviceLinkRequest &Request) {
  return DeviceLinkPlanner(P, Request).run();
}

} // namespace offload
