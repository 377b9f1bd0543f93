#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/HostOptions.h"
#include "driver/toolchain/Installation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using llvm::opt::Arg;

namespace offload {

Strings cudaArguments(const CudaSdk &Cuda) {
  Strings Args;
  if (Cuda.UnknownToClang)
    Args.push_back("--cuda-path=" + Cuda.Path);
  // Clang 22 warns of anything after 12.9. Our tests cover 13.0.
  if (Cuda.Version == 13000)
    Args.emplace_back("-Wno-unknown-cuda-version");
  return Args;
}

Strings rocmArguments(const CommandLine &Line, const RocmSdk &Rocm) {
  Strings Args;
  if (Rocm.UnknownToClang && Line.usesDeviceLibraries())
    Args.push_back("--rocm-device-lib-path=" + Rocm.DeviceLibraryDir);
  // Clang's default is version 6, which a ROCm without that library cannot run.
  // Generic targets exist only in that version.
  if (!Rocm.DeviceLibraryDir.empty() &&
      none_of(Line.Archs,
              [](StringRef Arch) { return Arch.contains("-generic"); }) &&
      !Line.Args.hasArg(opt::OPT_mcode_object_version_EQ) &&
      !sys::fs::exists(Rocm.DeviceLibraryDir + "/oclc_abi_version_600.bc"))
    Args.emplace_back("-mcode-object-version=5");
  return Args;
}

static bool stopsBeforeCodeGen(const CommandLine &Line) {
  return Line.Args.hasArg(opt::OPT_E, opt::OPT_M, opt::OPT_MM,
                          opt::OPT_fsyntax_only);
}

/// Which of Clang's two drivers plans the passes. Relocatable objects are in
/// the new one's format unless the user asks for the other. Otherwise we follow
/// Clang's default, so that the code is the same.
static bool usesNewDriver(const CommandLine &Line) {
  const Arg *Side = Line.Args.getLastArg(opt::OPT_offload_device_only,
                                         opt::OPT_offload_host_only,
                                         opt::OPT_offload_host_device);
  bool DeviceOnly =
      Side && Side->getOption().matches(opt::OPT_offload_device_only);
  if (Line.HasHipSource && stopsBeforeCodeGen(Line))
    return false;
  if (Line.HasHipSource && Line.relocatable() && !DeviceOnly)
    return !Line.Args.hasArg(opt::OPT_c) ||
           Line.Args.hasFlag(opt::OPT_offload_new_driver,
                             opt::OPT_no_offload_new_driver, true);
  return Line.Args.hasFlag(opt::OPT_offload_new_driver,
                           opt::OPT_no_offload_new_driver, !Line.HasHipSource);
}

/// Whether we read \p Option where Clang would call it unused.
static bool isUsedByUs(const Arg &Option, const CommandLine &Line) {
  auto IsAny = [&](std::initializer_list<opt::ID> IDs) {
    return any_of(IDs,
                  [&](opt::ID ID) { return Option.getOption().matches(ID); });
  };
  if (Line.Args.hasArg(opt::OPT_emit_static_lib) && IsAny({opt::OPT_L}))
    return true;
  bool Links =
      !Line.Args.hasArg(opt::OPT_c, opt::OPT_S) && !stopsBeforeCodeGen(Line);
  if (Links && IsAny({opt::OPT_ptxas_path_EQ, opt::OPT_Xcuda_ptxas}))
    return true;
  if (Line.HasCudaSource || Line.HasHipSource)
    return IsAny({opt::OPT_offload_compress, opt::OPT_no_offload_compress,
                  opt::OPT_MF, opt::OPT_cuda_include_ptx_EQ,
                  opt::OPT_no_cuda_include_ptx_EQ});
  return Links &&
         IsAny({opt::OPT_offload_Group, opt::OPT_cuda_Group, opt::OPT_hip_Group,
                opt::OPT_Xoffload_linker, opt::OPT_Xarch_device,
                opt::OPT_Xarch__, opt::OPT_Xcuda_fatbinary,
                opt::OPT_mcode_object_version_EQ, opt::OPT_no_offloadlib,
                opt::OPT_flto_partitions_EQ, opt::OPT_mllvm});
}

static bool targetsAMDGPU(const CommandLine &Line) {
  Strings Names = Line.Args.getAllArgValues(opt::OPT_offload_targets_EQ);
  append_range(Names, Line.Archs);
  return any_of(Names, [](StringRef Name) {
    return amdRules().hasArch(Name) || Name.starts_with("amdgcn") ||
           Name == "native";
  });
}

static Expected<Strings> sdkArguments(const CommandLine &Line,
                                      Sdks &Installed) {
  bool NeedsHeaders =
      Line.Args.hasFlag(opt::OPT_offload_inc, opt::OPT_no_offload_inc, true);
  Strings Args;
  if (Line.HasCudaSource && !Installed.cuda().Found && NeedsHeaders)
    return createStringError(CudaNotFound);
  if (Line.HasHipSource && !Installed.rocm().HasHeaders && NeedsHeaders)
    return createStringError(HipNotFound);
  if (Line.HasCudaSource || Line.offloadsOpenMP())
    Args = cudaArguments(Installed.cuda());
  if (Line.HasHipSource || (Line.offloadsOpenMP() && targetsAMDGPU(Line)))
    append_range(Args, rocmArguments(Line, Installed.rocm()));
  // The link adds the runtime, if the user has not.
  if (Line.HasHipSource)
    Args.emplace_back("-no-hip-rt");
  return Args;
}

static void appendQuietly(Strings &Args, ArrayRef<std::string> More) {
  if (More.empty())
    return;
  Args.emplace_back("--start-no-unused-arguments");
  append_range(Args, More);
  Args.emplace_back("--end-no-unused-arguments");
}

Expected<Strings> clangArguments(const CommandLine &Line, Sdks &Installed) {
  // Ours come first, so that the user's override them.
  Expected<Strings> Defaults = sdkArguments(Line, Installed);
  if (!Defaults)
    return Defaults;
  Strings Args, Rest;
  appendQuietly(Args, *Defaults);

  bool Quiet = false;
  for (const Arg *Option : Line.ForClang) {
    unsigned ID = Option->getOption().getID();
    Strings Words = Line.words(*Option);
    if (ID == opt::OPT_MJ && Line.Print != PlanFormat::None)
      continue;
    if (ID == opt::OPT_offload_arch_EQ || ID == opt::OPT_no_offload_arch_EQ) {
      // One spelling gives one -cuid, and so the same bytes.
      Words.clear();
      for (const std::string &Arch : architecturesIn(*Option))
        Words.push_back(Option->getOption().getPrefixedName().str() + Arch);
    }
    if (ID == opt::OPT_start_no_unused_arguments ||
        ID == opt::OPT_end_no_unused_arguments)
      Quiet = ID == opt::OPT_start_no_unused_arguments;
    bool IsForHost = Words.size() == 1 && isForHostAlone(*Option, Line);
    if (IsForHost)
      Words.insert(Words.begin(), "-Xarch_host");
    if (!Quiet && (IsForHost || isUsedByUs(*Option, Line)))
      appendQuietly(Args, Words);
    else
      append_range(ID == opt::OPT__DASH_DASH ? Rest : Args, Words);
  }

  if (Line.HasCudaSource)
    for (const std::string &Pass : Line.Codes.passes())
      Args.push_back("--offload-arch=" + Pass);
  // Clang's default is sm_52.
  if (Line.HasCudaSource && Line.Archs.empty() &&
      Installed.cuda().oldestArch() > 52)
    Args.push_back("--offload-arch=sm_" +
                   utostr(Installed.cuda().oldestArch()));
  if (Line.HasCudaSource || Line.HasHipSource)
    appendQuietly(Args, {usesNewDriver(Line) ? "--offload-new-driver"
                                             : "--no-offload-new-driver"});
  append_range(Args, Rest);
  return Args;
}

static unsigned wavefrontSize(const ClangCommand &Pass) {
  AMDGPU::GPUKind Gpu =
      AMDGPU::parseArchAMDGCN(processorOf(Pass.Work.Target.Arch));
  bool HasWave32 = AMDGPU::getArchAttrAMDGCN(Gpu) & AMDGPU::FEATURE_WAVE32;
  return HasWave32 && !Pass.has("+wavefrontsize64") ? 32 : 64;
}

/// Clang no longer links the constants by which older device libraries choose
/// their code.
static void addControlLibraries(ClangCommand &Pass, const RocmSdk &Rocm) {
  if (!Pass.has(Rocm.DeviceLibraryDir + "/ocml.bc"))
    return;
  bool Flushes =
      any_of(Pass.valuesJoinedTo("-fdenormal-fp-math-f32="),
             [](StringRef Mode) { return Mode.starts_with("preserve-sign"); });
  bool RoundsRoots = !Pass.has("-fno-hip-fp32-correctly-rounded-divide-sqrt");
  for (auto [Name, IsOn] : {std::pair("daz_opt", Flushes),
                            std::pair("correctly_rounded_sqrt", RoundsRoots)}) {
    std::string Stem = Rocm.DeviceLibraryDir + "/oclc_" + Name;
    std::string Library = Stem + (IsOn ? "_on.bc" : "_off.bc");
    if (!Pass.has(Stem + "_on.bc") && !Pass.has(Stem + "_off.bc") &&
        sys::fs::exists(Library))
      Pass.Command.insert(find(Pass.Command, "-x"),
                          {"-mlink-builtin-bitcode", Library});
  }
}

static void adaptHipPass(ClangCommand &Pass, const RocmSdk &Rocm) {
  Strings &Command = Pass.Command;
  // Clang no longer links this library, which older HIP needs for its fences,
  // and so for __syncthreads.
  std::string Fences = Rocm.DeviceLibraryDir + "/hip.bc";
  if (Rocm.MajorVersion < 7 && Pass.has(Rocm.DeviceLibraryDir + "/ocml.bc") &&
      !Pass.has(Fences) && sys::fs::exists(Fences))
    Command.insert(find(Command, "-x"), {"-mlink-builtin-bitcode", Fences});

  auto Wrapper = find(Command, "__clang_hip_runtime_wrapper.h");
  if (Wrapper == Command.end() || Rocm.MajorVersion >= 7)
    return;
  Strings Added;
  if (Rocm.MajorVersion <= 5)
    Added = {"-include", ownHeader("hip_compat.h")};
  // Clang no longer defines this macro, which HIP used until version 7.
  if (none_of(Command, [](StringRef Arg) {
        return Arg.starts_with("__AMDGCN_WAVEFRONT_SIZE=");
      }))
    append_values(Added, "-D",
                  "__AMDGCN_WAVEFRONT_SIZE=" + utostr(wavefrontSize(Pass)));
  Command.insert(Wrapper + 1, Added.begin(), Added.end());
}

static void adaptCudaPass(ClangCommand &Pass, const CudaSdk &Cuda) {
  Strings &Command = Pass.Command;
  auto Wrapper = find(Command, "__clang_cuda_runtime_wrapper.h");
  if (Wrapper == Command.end())
    return;
  Command.insert(Wrapper + 1, {"-include", ownHeader("cuda_compat.h")});
  // The toolkit would define the device runtime's functions as stubs that fail.
  if (Pass.has("-fgpu-rdc"))
    Command.insert(find(Command, "-x"), {"-D", "__CUDACC_INTERNAL_NO_STUBS__"});
  // CUDA 13 moved Thrust, CUB and libcu++ into a folder that only nvcc knows.
  if (std::string Cccl = Cuda.IncludeDir + "/cccl"; sys::fs::is_directory(Cccl))
    Command.insert(find(Command, "-internal-isystem"),
                   {"-internal-isystem", Cccl});
}

void adaptPtxVersion(Strings &Command, StringRef Arch, const CudaSdk &Cuda) {
  if (Cuda.Version < 13000 || (Arch != "sm_88" && !Arch.starts_with("sm_110")))
    return;
  for (std::string &Arg : Command)
    if (Arg == "+ptx88" || Arg == "--plugin-opt=-mattr=+ptx88")
      Arg.replace(Arg.size() - 2, 2, "90");
}

void adaptPass(ClangCommand &Pass, Sdks &Installed) {
  if (Pass.Work.Target.isNVPTX())
    adaptPtxVersion(Pass.Command, Pass.Work.Target.Arch, Installed.cuda());
  if (Pass.OffloadKinds & object::OFK_HIP)
    adaptHipPass(Pass, Installed.rocm());
  if (Pass.onDevice() && Pass.Work.Target.isAMDGPU())
    addControlLibraries(Pass, Installed.rocm());
  if (Pass.OffloadKinds & object::OFK_Cuda)
    adaptCudaPass(Pass, Installed.cuda());
}

} // namespace offload
