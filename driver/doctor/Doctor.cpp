#include "driver/doctor/Doctor.h"
#include "bundler/DeviceTarget.h"
#include "driver/cache/RemoteStore.h"
#include "driver/cache/Settings.h"
#include "driver/frontend/internals/Admission.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/OpenMPRuntime.h"
#include "driver/toolchain/VendorTools.h"
#include "support/files/FileBytes.h"
#include "clang/Basic/OffloadArch.h"
#include "clang/Basic/Version.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace offload {

static constexpr char PlainSource[] = "int main() {}\n";
static constexpr char OpenMPSource[] = R"(#include <omp.h>
int main() {
  int onHost = 1;
#pragma omp target map(from : onHost)
  onHost = omp_is_initial_device();
  return onHost;
}
)";
static constexpr char GpuSource[] = R"(#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#include <cstdio>
#ifdef __HIP__
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif
__device__ float result;
__global__ void kernel(float x) { result = sinf(x); }
int main() {
  float got = 0;
  kernel<<<1, 1>>>(1);
  int error = GPU(MemcpyFromSymbol)(&got, result, sizeof got);
  std::printf("the kernel says sin(1) = %g, with error %d\n", got, error);
  return !(got > 0.84f && got < 0.85f);
}
)";

static Strings findGpus(const CommandLine &Line) {
  std::string Clangs = llvmTool("offload-arch");
  return splitArchitectures(
      runProgram(
          Line.Args.getLastArgValue(opt::OPT_offload_arch_tool_EQ, Clangs)
              .str(),
          /*KeepsOutputApart=*/true)
          .Out);
}

namespace {

class Doctor {
public:
  Doctor(const CommandLine &Line, StringRef Folder)
      : Line(Line), Installed(Line), Folder(Folder), Gpus(findGpus(Line)) {}

  void checkLinkers();
  void checkOpenMP();
  void checkCuda();
  void checkHip();
  void listGpus();
  void checkCache();

  bool FoundFault = false;

private:
  Error build(StringRef Text, ArrayRef<std::string> Options) const;
  void tryGpu(Strings Options, const TargetRules &Vendor, StringRef Otherwise);
  void report(StringRef What, Error Problem, StringRef Otherwise = "works");

  const CommandLine &Line;
  Sdks Installed;
  std::string Folder;
  Strings Gpus;
};

} // namespace

/// Further lines of \p Value go below its first.
static void printRow(StringRef Name, const Twine &Value) {
  std::string Text = Value.str();
  for (StringRef Each : split(StringRef(Text).trim(), '\n'))
    outs() << formatv("  {0,-16}{1}\n", std::exchange(Name, ""), Each);
  outs().flush();
}

static void printArchitectures(ArrayRef<std::string> Names) {
  constexpr size_t InRow = 8;
  std::string Text;
  for (auto [Index, Name] : enumerate(Names))
    Text += (Index % InRow ? " " : "\n") + Name;
  printRow("architectures", Names.empty() ? "none" : Text);
}

/// What it printed, as a value or as an error.
static Expected<std::string> outputOf(ArrayRef<std::string> Command) {
  Captured End = runProgram(Command);
  if (!End.succeeded())
    return createStringError(End.Err);
  return End.Err;
}

/// Those that Clang knows, and that are \p Wanted.
static Strings architectures(function_ref<bool(StringRef)> Wanted) {
  Strings Names;
  for (int Arch = 0; Arch < static_cast<int>(clang::OffloadArch::LAST); ++Arch)
    if (StringRef Name =
            clang::OffloadArchToString(static_cast<clang::OffloadArch>(Arch));
        Wanted(Name))
      Names.push_back(Name.str());
  return Names;
}

Error Doctor::build(StringRef Text, ArrayRef<std::string> Options) const {
  std::string Source = Folder + "/trial.cpp";
  if (Error E = writeFile(Source, Text))
    return E;
  Strings Command = {ownPath(), "--driver-mode=g++",
                     "--offload-shortcuts=none"};
  for (const llvm::opt::Arg *Option : Line.ForClang)
    if (!Option->getOption().matches(opt::OPT_offload_arch_EQ))
      append_range(Command, Line.words(*Option));
  append_range(Command, Options);
  append_values(Command, Source, "-o", Folder + "/trial");
  return outputOf(Command).takeError();
}

void Doctor::report(StringRef What, Error Problem, StringRef Otherwise) {
  if (!Problem)
    return printRow(What, Otherwise);
  FoundFault = true;
  printRow(What, "FAILS\n" + toString(std::move(Problem)));
}

/// \p Otherwise is the architecture to build for if the machine has no GPU of
/// that vendor's.
void Doctor::tryGpu(Strings Options, const TargetRules &Vendor,
                    StringRef Otherwise) {
  Strings Found;
  copy_if(Gpus, std::back_inserter(Found),
          [&](StringRef Gpu) { return Vendor.hasArch(Gpu); });
  std::string Archs = Found.empty() ? Otherwise.str() : join(Found, ",");
  if (!Archs.empty())
    Options.push_back("--offload-arch=" + Archs);
  Error Problem = build(GpuSource, Options);
  if (Problem || Found.empty())
    return report("trial build", std::move(Problem));
  report("trial build", outputOf({Folder + "/trial"}).takeError(),
         "works, and runs on the GPU");
}

void Doctor::checkLinkers() {
  outs() << "\nHost linkers\n";
  report("default", build(PlainSource, {}));
  for (auto [Name, Package] : {std::pair("bfd", "binutils"),
                               {"gold", "binutils"},
                               {"lld", "lld-" CLANG_VERSION_MAJOR_STRING},
                               {"mold", "mold"}}) {
    std::string Program = "ld." + std::string(Name);
    if (sys::findProgramByName(Program) ||
        sys::findProgramByName(Program, sys::path::parent_path(clangPath())))
      report(Name, build(PlainSource, {"-fuse-ld=" + std::string(Name)}));
    else
      printRow(Name, "not found; on Debian, install " + Twine(Package));
  }
}

void Doctor::checkOpenMP() {
  outs() << "\nOpenMP\n";
  if (!sys::fs::exists(llvmLibraryDir() + "/libomptarget.so"))
    return printRow("runtime",
                    "not found; this LLVM has no libomptarget (on Debian,\n"
                    "install libomp-" CLANG_VERSION_MAJOR_STRING
                    "-dev and liboffload-" CLANG_VERSION_MAJOR_STRING "-dev)");
  printRow("runtime", llvmLibraryDir() + "/libomptarget.so");
  for (const TargetRules *Gpu : TargetRules::gpus()) {
    std::string Path = findOpenMPRuntime(Gpu->Traits.Triple);
    printRow(Gpu->Traits.Vendor.str() + " GPUs",
             Path.empty() ? "no device runtime; " + openMPRuntimeCure() : Path);
  }
  Error Problem =
      build(OpenMPSource,
            {"-fopenmp", "-fopenmp-targets=" + sys::getProcessTriple()});
  if (!Problem)
    Problem =
        outputOf({"env", "OMP_TARGET_OFFLOAD=mandatory", Folder + "/trial"})
            .takeError();
  report("trial build", std::move(Problem),
         "works, and runs on the CPU device");
}

void Doctor::checkCuda() {
  outs() << "\nCUDA\n";
  const CudaSdk &Cuda = Installed.cuda();
  if (Cuda.From.IsChosen && !Cuda.Problem.empty())
    return printRow("toolkit", Cuda.Problem);
  if (!Cuda.Found)
    return printRow("toolkit", "not found; install NVIDIA's CUDA toolkit, or\n"
                               "name its folder with --cuda-path or CUDA_PATH");
  printRow("toolkit", Cuda.describe());
  Expected<std::string> Help = outputOf({cudaTool(Cuda, "ptxas"), "--help"});
  if (!Help)
    return report("ptxas", Help.takeError());
  Strings Names = architectures([&](StringRef Name) {
    return TargetRules::ofKind(object::OFK_Cuda).hasArch(Name) &&
           StringRef(*Help).contains(("'" + Name + "'").str());
  });
  printArchitectures(Names);
  tryGpu({"-x", "cuda", "-fgpu-rdc"}, TargetRules::ofKind(object::OFK_Cuda),
         "");
}

void Doctor::checkHip() {
  outs() << "\nHIP\n";
  const RocmSdk &Rocm = Installed.rocm();
  if (!Rocm.Found && !Rocm.Path.empty())
    return printRow("ROCm", Rocm.Problem);
  if (!Rocm.Found)
    return printRow("ROCm",
                    "not found; on Debian, install libamdhip64-dev and\n"
                    "rocm-device-libs, or name its folder with --rocm-path");
  printRow("ROCm", Rocm.describe());
  printRow("runtime", Rocm.LibraryDir.empty() ? "not found" : Rocm.LibraryDir);
  printRow("bitcode",
           Rocm.DeviceLibraryDir.empty() ? "not found" : Rocm.DeviceLibraryDir);
  Strings Names = architectures([&](StringRef Name) {
    return Name.consume_front("gfx") &&
           sys::fs::exists(Rocm.DeviceLibraryDir + "/oclc_isa_version_" + Name +
                           ".bc");
  });
  printArchitectures(Names);
  if (Names.empty())
    return report("trial build",
                  createStringError("there are no device libraries; on Debian, "
                                    "install rocm-device-libs"));
  tryGpu({"-x", "hip", "-fgpu-rdc"}, TargetRules::ofKind(object::OFK_HIP),
         Names.back());
}

void Doctor::listGpus() {
  outs() << "\nThis machine\n";
  printRow("GPUs",
           Gpus.empty() ? "none found; building needs none" : join(Gpus, "\n"));
}

/// One that fails its trial only costs time.
static void tryPrivateFeatures() {
  outs() << "\nTrials with this LLVM\n";
  for (PrivateFeature Feature : PrivateFeatures) {
    Attempt<> Done = tryAgain(Feature);
    printRow(nameOf(Feature), Done ? "works" : "off; " + Done.declined().Why);
  }
}

void Doctor::checkCache() {
  outs() << "\nCache\n";
  bool IsOn = false;
  if (Error E = cacheIsOn().moveInto(IsOn))
    return report("setting", std::move(E));
  Expected<std::optional<Store>> Found = usersStore();
  if (!Found)
    return report("setting", Found.takeError());
  std::optional<Store> &Cache = *Found;
  if (!IsOn || !Cache)
    return printRow("folder", IsOn ? NoCacheFolder : "none; the cache is off");
  report("folder",
         Cache->put(digestOf("probe"), "")
             ? Error::success()
             : createStringError("cannot write in '" + Cache->Folder +
                                 "'; set OFFLOAD_CLANG_CACHE_DIR"),
         Cache->Folder);
  if (Error E = addSharedCache(*Cache))
    return report("shared", std::move(E));
  if (!Cache->Remote)
    return printRow("shared", "none; OFFLOAD_CLANG_REMOTE names one");
  report("shared", Cache->Remote->probe(), Cache->Remote->name() + " works");
}

Expected<int> runDoctor(const CommandLine &Line) {
  SmallString<128> Folder;
  sys::fs::createUniquePath("offload-clang-%%%%%%%%%%%%", Folder,
                            /*MakeAbsolute=*/true);
  if (std::error_code Code = sys::fs::create_directory(
          Folder, /*IgnoreExisting=*/false, sys::fs::owner_all))
    return createFileError(Folder, Code);
  scope_exit Remove([&] { std::ignore = sys::fs::remove_directories(Folder); });
  outs() << "offload-clang " OFFLOAD_VERSION ", on Clang " CLANG_VERSION_STRING
            " in "
         << llvmPrefix() << '\n';
  Doctor Visit(Line, Folder);
  Visit.checkLinkers();
  Visit.checkOpenMP();
  Visit.checkCuda();
  Visit.checkHip();
  Visit.listGpus();
  tryPrivateFeatures();
  Visit.checkCache();
  return Visit.FoundFault ? 1 : 0;
}

} // namespace offload
