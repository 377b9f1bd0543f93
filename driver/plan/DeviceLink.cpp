#include "driver/plan/DeviceLink.h"
#include "driver/options/DeviceOptions.h"
#include "driver/plan/Conditions.h"
#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/VendorTools.h"
#include "wrapper/DeviceInputs.h"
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
  Expected<std::string> optimizeNVPTX(ArrayRef<std::string> Libraries);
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
  void add(Job Work, const std::string &Input) {
    addConditions(Work, conditions());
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
  // This drops each variable that nothing on the device refers to. Clang marks
  // the ones that HIP's host code needs, but not OpenMP's.
  if (Target.Kind != object::OFK_OpenMP)
    Command.emplace_back("-plugin-opt=-amdgpu-internalize-symbols");
  for (const std::string &Arg : drop_begin(Clangs->Work.Command))
    if (Arg != SomeInput && Arg != "--no-undefined" && Arg != "-shared")
      Command.push_back(Arg);
  for (const std::string &Tuning : Options.values({opt::OPT_mllvm}))
    Command.push_back("-plugin-opt=" + Tuning);
  if (P.Line.Args.hasArg(opt::OPT_save_temps_EQ))
    Command.emplace_back("-save-temps");
  append_range(Command, Options.linkerArgs());
  append_range(Command, *Runtime);
  add(job(JobKind::DeviceLink, Command, Output),
      Request.Input.empty() ? "@" + List : Request.Input);
  return Error::success();
}

/// Plans the way from bitcode to a cubin, and returns that.
Expected<std::string>
DeviceLinkPlanner::optimizeNVPTX(ArrayRef<std::string> Libraries) {
  Strings Query = cudaArguments(P.Installed.cuda());
  append_range(
      Query, Options.render({opt::OPT_cuda_path_EQ, opt::OPT_cuda_feature_EQ}));
  append_values(Query, "-march=" + Target.Arch, "-flto", "-nogpulib");
  Expected<ClangCommand> Clangs = askForLinkLine(Query);
  if (!Clangs)
    return Clangs.takeError();
  Strings Levels = Clangs->valuesJoinedTo("-plugin-opt=O");
  std::string Level = Levels.empty() ? "2" : Levels.back();

  std::string Ptx = Request.Stem + ".lto.s",
              Cubin = Request.Stem + ".lto.cubin";
  Job Optimize =
      job(JobKind::Optimize,
          stepJob(JobKind::Optimize, "optimize", "", Ptx).Command, Ptx);
  append_values(Optimize.Command, "--target=" + Target.str(),
                "--level=" + Level, "--manifest=" + Request.Manifest);
  for (const std::string &Features :
       Clangs->valuesJoinedTo("--plugin-opt=-mattr="))
    Optimize.Command.push_back("--feature=" + Features);
  for (const std::string &Tuning : Options.values({opt::OPT_mllvm}))
    Optimize.Command.push_back("--mllvm=" + Tuning);
  for (const std::string &Library : Libraries)
    Optimize.Command.push_back("--library=" + Library);
  add(std::move(Optimize), "--inputs=" + optimizerListFile(Request.Stem));

  StringRef Ptxas = P.Line.Args.getLastArgValue(opt::OPT_ptxas_path_EQ);
  Job Assemble =
      job(JobKind::Assemble,
          {Ptxas.empty() ? cudaTool(P.Installed.cuda(), "ptxas") : Ptxas.str(),
           "-m64", "-c", "-O" + Level, "-arch", Target.Arch, "-o", Cubin},
          Cubin);
  append_range(Assemble.Command, Options.values({opt::OPT_Xcuda_ptxas}));
  Assemble.Inputs = {Ptx};
  add(std::move(Assemble), Ptx);
  return Cubin;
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
  if (Request.HasBitcode || !Runtime->empty()) {
    Expected<std::string> Cubin = optimizeNVPTX(*Runtime);
    if (!Cubin)
      return Cubin.takeError();
    Link.Command.push_back(*Cubin);
    Link.Inputs.push_back(*Cubin);
  }
  add(std::move(Link), "--options-file=" + quoteForNvidia(List));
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

  // -Bsymbolic keeps the image from using the host's copies of its variables.
  Job Link = job(JobKind::DeviceLink, {}, Output);
  for (const std::string &Arg : Clangs->Work.Command) {
    if (Arg != SomeInput) {
      Link.Command.push_back(Arg);
      continue;
    }
    addConditions(Link, conditions());
    append_values(Link.Command, "@" + List, "--no-undefined", "-Bsymbolic");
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
           AMDGPU::parseArchAMDGCN(StringRef(Target.Arch).split(':').first) !=
               AMDGPU::GK_NONE;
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
