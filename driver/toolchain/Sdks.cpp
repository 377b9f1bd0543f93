#include "driver/toolchain/Sdks.h"
#include "driver/toolchain/Installation.h"
#include "support/files/FileBytes.h"
#include "clang/Driver/CudaInstallationDetector.h"
#include "clang/Driver/RocmInstallationDetector.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace clang::driver;

namespace offload {
namespace {

/// What Clang's detectors need around them.
struct Detection {
  explicit Detection(const CommandLine &Line)
      : Host(Triple::normalize(Line.Args.getLastArgValue(
            opt::OPT_target, sys::getDefaultTargetTriple()))) {
    Clang.SysRoot = Line.Args.getLastArgValue(opt::OPT__sysroot_EQ);
  }

  /// Debian's folder of libraries for the host, below \p Prefix.
  std::string multiarch(const Twine &Prefix) const {
    return (Prefix + "/lib/" + Host.getArchName() + "-linux-gnu").str();
  }

  Triple Host;
  clang::DiagnosticOptions Options;
  clang::IgnoringDiagConsumer Silence;
  clang::DiagnosticsEngine Diags{clang::DiagnosticIDs::create(), Options,
                                 &Silence, /*ShouldOwnClient=*/false};
  Driver Clang{ClangPath, Host.str(), Diags};
};

} // namespace

static std::string firstHolding(ArrayRef<std::string> Folders, StringRef File) {
  for (const std::string &Folder : Folders)
    if (sys::fs::exists(Folder + "/" + File))
      return Folder;
  return "";
}

unsigned CudaSdk::oldestArch() const {
  return Version >= 13000 ? 75 : Version >= 12000 ? 50 : 0;
}

static CudaSdk detectCuda(const Detection &With,
                          const llvm::opt::ArgList &Args) {
  CudaInstallationDetector Detector(With.Clang, With.Host, Args);
  if (!Detector.isValid())
    return {};
  CudaSdk Sdk{.Found = true,
              .Path = Detector.getInstallPath().str(),
              .BinDir = Detector.getBinPath().str(),
              .IncludeDir = Detector.getIncludePath().str()};
  Sdk.LibraryDir = firstHolding(
      {Sdk.Path + "/lib64", Sdk.Path + "/lib", With.multiarch("/usr")},
      "libcudart.so");

  // Clang reports no version past the newest that it knows.
  FileBytes Files;
  expectedToOptional(Files.read(Sdk.IncludeDir + "/cuda.h"))
      .value_or("")
      .split("#define CUDA_VERSION")
      .second.ltrim()
      .take_while(isDigit)
      .getAsInteger(10, Sdk.Version);
  return Sdk;
}

const CudaSdk &Sdks::cuda() {
  if (Cuda)
    return *Cuda;
  Detection With(Line);
  CudaSdk Sdk = detectCuda(With, Line.Args);
  for (const char *Variable : {"CUDA_PATH", "CUDA_HOME"}) {
    std::optional<std::string> Path = sys::Process::GetEnv(Variable);
    if (Sdk.Found || !Path ||
        Line.Args.hasArg(opt::OPT_cuda_path_EQ, opt::OPT_cuda_path_ignore_env))
      continue;
    std::string Flag = "--cuda-path=" + *Path;
    unsigned MissingIndex = 0, MissingCount = 0;
    Sdk = detectCuda(With, clang::getDriverOptTable().ParseArgs(
                               Flag.c_str(), MissingIndex, MissingCount));
    Sdk.UnknownToClang = Sdk.Found;
  }
  return Cuda.emplace(Sdk);
}

const RocmSdk &Sdks::rocm() {
  if (Rocm)
    return *Rocm;
  Detection With(Line);
  RocmInstallationDetector Detector(With.Clang, With.Host, Line.Args,
                                    /*DetectHIPRuntime=*/true,
                                    /*DetectDeviceLib=*/true);
  bool HasRuntime = Detector.hasHIPRuntime();
  std::string Multiarch = With.multiarch(
      HasRuntime ? Detector.getInstallPath() : With.Clang.SysRoot + "/usr");

  RocmSdk Sdk;
  Sdk.HasHeaders = HasRuntime && sys::fs::exists(Detector.getIncludePath() +
                                                 "/hip/hip_runtime.h");
  Sdk.LibraryDir =
      firstHolding({Detector.getLibPath().str(), Multiarch}, "libamdhip64.so");
  if (Sdk.HasHeaders) {
    Sdk.Version = Detector.getHIPVersion();
    auto [Major, Rest] = Detector.getHIPVersion().split('.');
    Major.getAsInteger(10, Sdk.MajorVersion);
    Rest.split('.').first.getAsInteger(10, Sdk.MinorVersion);
  }
  if (Detector.hasDeviceLibrary()) {
    Sdk.DeviceLibraryDir = Detector.getLibDevicePath();
  } else if (Detector.getRocmDeviceLibPathArg().empty() &&
             !sys::Process::GetEnv("HIP_DEVICE_LIB_PATH")) {
    Sdk.DeviceLibraryDir =
        firstHolding(Multiarch + "/amdgcn/bitcode", "ocml.bc");
    Sdk.UnknownToClang = !Sdk.DeviceLibraryDir.empty();
  }
  return Rocm.emplace(Sdk);
}

} // namespace offload
