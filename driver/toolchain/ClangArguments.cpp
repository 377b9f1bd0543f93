#include "driver/toolchain/ClangArguments.h"
#include "driver/toolchain/HostOptions.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/NvccPass.h"
#include "driver/toolchain/OpenMPRuntime.h"
#include "driver/toolchain/PassSettings.h"
#include "runtime-glue/SdkRecord.h"
#include "support/LLVMVersions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using llvm::opt::Arg;

namespace offload {

Strings cudaArguments(const CudaSdk &Cuda) {
  Strings Args;
  if (!Cuda.Path.empty())
    Args.push_back("--cuda-path=" + Cuda.Path);
  // Clang 22 warns of anything after 12.9. Our tests go up to 13.2.
  if (Cuda.Release <= VersionTuple(13, 2))
    Args.emplace_back("-Wno-unknown-cuda-version");
  return Args;
}

Strings rocmArguments(const CommandLine &Line, const RocmSdk &Rocm) {
  Strings Args;
  if (!Rocm.Path.empty())
    Args.push_back("--hip-path=" + Rocm.Path);
  if (!Rocm.FullVersion.empty())
    Args.push_back("--hip-version=" + Rocm.FullVersion);
  if (!Rocm.DeviceLibraryDir.empty() && Line.usesDeviceLibraries())
    Args.push_back("--rocm-device-lib-path=" + Rocm.DeviceLibraryDir);
  // Generic targets exist only in Clang's default version.
  if (none_of(Line.Archs,
              [](StringRef Arch) { return Arch.contains("-generic"); }) &&
      !Line.Args.hasArg(opt::OPT_mcode_object_version_EQ))
    // OpenMP's own runtime loads its code, and takes no version before 5.
    if (unsigned Version =
            std::max(Rocm.CodeObjectVersion, Line.offloadsOpenMP() ? 5U : 4U);
        Version < 6)
      Args.push_back("-mcode-object-version=" + utostr(Version));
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

static bool usesSdkHeaders(const CommandLine &Line) {
  return Line.Args.hasFlag(opt::OPT_offload_inc, opt::OPT_no_offload_inc, true);
}

static Expected<Strings> sdkArguments(const CommandLine &Line,
                                      Sdks &Installed) {
  for (auto [IsUsed, Kind] : {std::pair(Line.HasCudaSource, object::OFK_Cuda),
                              std::pair(Line.HasHipSource, object::OFK_HIP)})
    if (IsUsed && usesSdkHeaders(Line) && !Installed.of(Kind).Problem.empty())
      return createStringError(Twine(Installed.of(Kind).Problem));
  // -v alone asks what is installed.
  bool Lists =
      Line.Args.hasArg(opt::OPT_v) && !Line.Args.hasArg(opt::OPT_INPUT);
  Strings Args;
  if (Line.HasCudaSource || Line.offloadsOpenMP() || Lists)
    Args = cudaArguments(Installed.cuda());
  if (Line.HasHipSource || Line.offloadsOpenMPWith(object::OFK_HIP) ||
      (Line.offloadsOpenMP() && is_contained(Line.Archs, "native")) || Lists)
    append_range(Args, rocmArguments(Line, Installed.rocm()));
  if (Line.offloadsOpenMP()) {
    const TargetTraits &Cuda = TargetRules::ofKind(object::OFK_Cuda).Traits;
    std::string Archive =
        findOpenMPRuntime(Cuda.Triple, Line.Args.getAllArgValues(opt::OPT_L));
    std::string Bitcode =
        (sys::path::parent_path(Archive) + "/" + Cuda.OpenMPRuntime).str();
    if (!Archive.empty() && sys::fs::exists(Bitcode))
      Args.push_back("--libomptarget-nvptx-bc-path=" + Bitcode);
  }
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
  // Clang 23 leaves this to the pass, whose messages go to a file.
  if (LLVM_VERSION_MAJOR >= 23 && sys::Process::StandardErrHasColors() &&
      sys::Process::GetEnv("NO_COLOR").value_or("").empty())
    Defaults->emplace_back("-fcolor-diagnostics");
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
    // Clang knows only one layout.
    if (ID == opt::OPT_cuda_path_EQ && !Installed.cuda().Path.empty())
      Words = {"--cuda-path=" + Installed.cuda().Path};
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
      Args.push_back("--offload-arch=" + withoutFamily(Pass));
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

/// Clang searches an SDK's headers last, so those of a distribution's own SDK
/// would win.
static void searchBeforeSystem(Strings &Command, const std::string &Folder) {
  auto System = std::adjacent_find(
      Command.begin(), Command.end(), [](StringRef Flag, StringRef Path) {
        return Flag == "-internal-externc-isystem" ||
               (Flag == "-internal-isystem" &&
                Path.ends_with("/usr/local/include"));
      });
  if (System != Command.end() && !Folder.empty() &&
      !is_contained({"/usr/include", "/usr/local/include"}, Folder))
    Command.insert(System, {"-internal-isystem", Folder});
}

/// A module of another version may have put its headers into these variables.
static void searchOtherSdksLast(Strings &Command, const Sdk &Used,
                                StringRef Header) {
  for (const char *Variable : {"CPATH", "CPLUS_INCLUDE_PATH"}) {
    std::string Listed = sys::Process::GetEnv(Variable).value_or("");
    for (StringRef Folder : split(Listed, ':')) {
      if (Used.IncludeDir.empty() || !sys::fs::exists(Folder + Header) ||
          sys::fs::equivalent(Folder + Header, Used.IncludeDir + Header))
        continue;
      for (auto [Flag, Next] : zip(Command, drop_begin(Command))) {
        if (Flag == ("-I" + Folder).str())
          Flag = ("-idirafter" + Folder).str();
        else if (Flag == "-cxx-isystem" && Next == Folder)
          Flag = "-idirafter";
      }
    }
  }
}

static void adaptHipPass(ClangCommand &Pass, const RocmSdk &Rocm) {
  Strings &Command = Pass.Command;
  if (Pass.has("__clang_hip_runtime_wrapper.h")) {
    searchBeforeSystem(Command, Rocm.IncludeDir);
    searchOtherSdksLast(Command, Rocm, "/hip/hip_runtime.h");
  }
  // Clang no longer links this library, which older HIP needs for its fences,
  // and so for __syncthreads.
  std::string Fences = Rocm.DeviceLibraryDir + "/hip.bc";
  if (Rocm.Release.getMajor() < 7 &&
      Pass.has(Rocm.DeviceLibraryDir + "/ocml.bc") && !Pass.has(Fences) &&
      sys::fs::exists(Fences))
    Command.insert(find(Command, "-x"), {"-mlink-builtin-bitcode", Fences});

  auto Wrapper = find(Command, "__clang_hip_runtime_wrapper.h");
  if (Wrapper == Command.end() || Rocm.Release.getMajor() >= 7)
    return;
  Strings Added = {"-include", ownHeader("hip_ocml.h")};
  if (Rocm.Release.getMajor() <= 5)
    append_values(Added, "-include", ownHeader("hip_compat.h"));
  // Clang no longer defines this macro, which HIP used until version 7.
  if (none_of(Command, [](StringRef Arg) {
        return Arg.starts_with("__AMDGCN_WAVEFRONT_SIZE=");
      }))
    append_values(Added, "-D",
                  "__AMDGCN_WAVEFRONT_SIZE=" + utostr(wavefrontSize(Pass)));
  Command.insert(Wrapper + 1, Added.begin(), Added.end());
}

/// The toolkit's headers and programs choose their code by these.
static void defineSuffixMacros(ClangCommand &Pass, const CudaSdk &Cuda) {
  StringRef Arch = Pass.Work.Target.Arch;
  constexpr unsigned First = 12090;
  if (!Arch.consume_front("sm_") || isDigit(Arch.back()) ||
      (Cuda.Version && Cuda.Version < First))
    return;
  std::string Value = ("_SPECIFIC__=" + Arch.drop_back() + "0").str();
  Strings Words = {"-D__CUDA_ARCH_FAMILY" + Value};
  if (Arch.ends_with("a"))
    Words.push_back("-D__CUDA_ARCH" + Value);
  Pass.Command.insert(find(Pass.Command, "-resource-dir"), Words.begin(),
                      Words.end());
}

static void adaptCudaPass(ClangCommand &Pass, const CommandLine &Line,
                          const CudaSdk &Cuda) {
  defineSuffixMacros(Pass, Cuda);
  Strings &Command = Pass.Command;
  auto Wrapper = find(Command, "__clang_cuda_runtime_wrapper.h");
  if (Wrapper == Command.end())
    return;
  if (Line.Nvcc)
    adaptNvccPass(Pass, *Line.Nvcc, Cuda);
  else
    Command.insert(Wrapper + 1, {"-include", ownHeader("cuda_compat.h")});
  // Clang's sqrtf would be approximate. Its __builtin_sqrtf is not.
  if (!Line.Nvcc && Pass.onDevice() &&
      !Pass.has("-fgpu-approx-transcendentals") && !Pass.has("-fapprox-func") &&
      none_of(Command,
              [](StringRef Arg) { return Arg.contains("__CUDA_PREC_SQRT="); }))
    Command.insert(find(Command, "-x"),
                   {"-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1"});
  // The toolkit would define the device runtime's functions as stubs that fail.
  if (!Line.Nvcc && Pass.has("-fgpu-rdc"))
    Command.insert(find(Command, "-x"), {"-D", "__CUDACC_INTERNAL_NO_STUBS__"});
  // CUDA 13 moved Thrust, CUB and libcu++ into a folder that only nvcc knows.
  if (std::string Cccl = Cuda.IncludeDir + "/cccl"; sys::fs::is_directory(Cccl))
    Command.insert(find(Command, "-internal-isystem"),
                   {"-internal-isystem", Cccl});
  searchBeforeSystem(Command, Cuda.IncludeDir);
  searchOtherSdksLast(Command, Cuda, "/cuda_runtime.h");
  // The headers would switch every call but the launch, which Clang writes.
  if (any_of(zip(Command, drop_begin(Command)), [](const auto &Pair) {
        return std::get<0>(Pair) == "-D" &&
               StringRef(std::get<1>(Pair)).split('=').first ==
                   "CUDA_API_PER_THREAD_DEFAULT_STREAM";
      }))
    Command.insert(find(Command, "-x"), "-fgpu-default-stream=per-thread");
  if (!Cuda.MathDir.empty())
    searchBeforeSystem(Command, Cuda.MathDir + "/include");
  // It goes before the -isystem by which CMake names those libraries.
  if (Cuda.Version >= 13010)
    Command.insert(find_if(Command,
                           [](StringRef Arg) {
                             return Arg == "-isystem" ||
                                    Arg == "-internal-isystem";
                           }),
                   {"-isystem", ownHeader("cccl_repairs")});
}

void adaptPtxVersion(Strings &Command, StringRef Arch, const CudaSdk &Cuda) {
  if (Cuda.Version < 13000 || (Arch != "sm_88" && !Arch.starts_with("sm_110")))
    return;
  for (std::string &Arg : Command)
    if (Arg == "+ptx88" || Arg == "--plugin-opt=-mattr=+ptx88")
      Arg.replace(Arg.size() - 2, 2, "90");
}

/// What CUDA and HIP have in common.
static void adaptSide(ClangCommand &Pass, const CommandLine &Line) {
  Strings Added;
  const std::string *Host = Pass.valueOf("-aux-triple");
  if (!Pass.onDevice() && Line.OnlyWarns)
    Added = {"-D", OnlyWarnsSetting.str()};
  // Every type must have one layout on both sides.
  if (Triple Its(Host ? *Host : "");
      Pass.onDevice() && Its.isOSLinux() && !Its.isAndroid() &&
      (Its.getArch() == Triple::x86_64 || Its.isAArch64()) &&
      !Line.Args.hasArg(opt::OPT_LongDouble_Group))
    Added = {Its.isAArch64() ? "-mlong-double-128" : "-mlong-double-80"};
  Pass.Command.insert(find(Pass.Command, "-x"), Added.begin(), Added.end());
}

void adaptPass(ClangCommand &Pass, Sdks &Installed) {
  for (OffloadKind Kind : {object::OFK_Cuda, object::OFK_HIP})
    if (Pass.OffloadKinds & Kind && !Pass.onDevice() &&
        usesSdkHeaders(Installed.Line) && !Installed.of(Kind).Release.empty())
      Pass.Command.insert(
          find(Pass.Command, "-x"),
          {"-D", SdkMacro.str() + "=" +
                     SdkRecord{Kind, Installed.of(Kind).Release}.text()});
  if (Pass.OffloadKinds & (object::OFK_Cuda | object::OFK_HIP))
    adaptSide(Pass, Installed.Line);
  OffloadKind Sdk = Pass.Work.Target.traits().NativeKind;
  if (Sdk == object::OFK_Cuda)
    adaptPtxVersion(Pass.Command, Pass.Work.Target.Arch, Installed.cuda());
  if (Pass.OffloadKinds & object::OFK_HIP)
    adaptHipPass(Pass, Installed.rocm());
  if (Pass.onDevice() && Sdk == object::OFK_HIP)
    addControlLibraries(Pass, Installed.rocm());
  if (Pass.OffloadKinds & object::OFK_Cuda)
    adaptCudaPass(Pass, Installed.Line, Installed.cuda());
}

} // namespace offload
