#include "driver/toolchain/SdkIdentity.h"
#include "driver/cache/DependencyManifest.h"
#include "driver/cache/Identity.h"
#include "driver/toolchain/Installation.h"
#include "driver/toolchain/OpenMPRuntime.h"
#include "driver/toolchain/VendorTools.h"
#include "driver/toolchain/sdks/Search.h"

using namespace llvm;

namespace offload {

Strings sdkHeadersNotice() { return {"-include", ownHeader("sdk_identity.h")}; }

/// What a compile for NVIDIA or for AMD reads beside headers.
static Strings filesOf(Sdks &Installed, bool IsNvidia) {
  if (!IsNvidia) {
    Strings Files = filesIn(Installed.rocm().DeviceLibraryDir);
    Files.push_back(llvmTool("lld"));
    sort(Files);
    return Files;
  }
  const CudaSdk &Cuda = Installed.cuda();
  return {Installed.Line.Args.getLastArgValue(opt::OPT_ptxas_path_EQ).str(),
          cudaTool(Cuda, "ptxas"), cudaTool(Cuda, "fatbinary"),
          Cuda.Path + "/nvvm/libdevice/libdevice.10.bc",
          findOpenMPRuntime(NvidiaTriple)};
}

void stateSdkIdentity(MutableArrayRef<ClangCommand> Passes, Sdks &Installed) {
  const CommandLine &Line = Installed.Line;
  if (!Line.Args.hasArg(opt::OPT_E))
    return;
  bool IsNvidia = Line.HasCudaSource, IsAmd = Line.HasHipSource;
  if (Line.offloadsOpenMP()) {
    Strings Names = Line.Args.getAllArgValues(opt::OPT_offload_targets_EQ);
    append_range(Names, Line.Archs);
    for (StringRef Name : Names) {
      IsNvidia |= Name.starts_with("nvptx") || nvidiaRules().hasArch(Name);
      IsAmd |= Name.starts_with("amdgcn") || amdRules().hasArch(Name);
    }
  }
  Strings Facts = {ownIdentity().text()};
  if (IsAmd)
    Facts.push_back(Installed.rocm().RuntimeRelease.getAsString());
  // As ccache does for a compiler, this goes by size and time.
  for (bool Vendor : {true, false})
    for (const std::string &Path :
         (Vendor ? IsNvidia : IsAmd) ? filesOf(Installed, Vendor) : Strings()) {
      FileStamp Stamp = FileStamp::of(Path);
      Facts.push_back(encode(Stamp.Size, Stamp.Modified));
    }
  if (!IsNvidia && !IsAmd)
    return;
  Strings Words = sdkHeadersNotice();
  append_values(Words, "-D",
                "__OFFLOAD_SDK_IDENTITY=_" + digestOfFields(Facts).text());
  for (ClangCommand &Pass : Passes)
    if (Pass.Work.Kind == JobKind::Compile)
      Pass.Command.insert(find(Pass.Command, "-x"), Words.begin(), Words.end());
}

} // namespace offload
