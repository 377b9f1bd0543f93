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

/// What a compile reads of an SDK beside headers.
static Strings filesOf(Sdks &Installed, OffloadKind Sdk) {
  if (Sdk == object::OFK_HIP) {
    Strings Files = filesIn(Installed.rocm().DeviceLibraryDir);
    Files.push_back(llvmTool("lld"));
    sort(Files);
    return Files;
  }
  const CudaSdk &Cuda = Installed.cuda();
  return {Installed.Line.Args.getLastArgValue(opt::OPT_ptxas_path_EQ).str(),
          cudaTool(Cuda, "ptxas"), cudaTool(Cuda, "fatbinary"),
          Cuda.Path + "/nvvm/libdevice/libdevice.10.bc",
          findOpenMPRuntime(TargetRules::ofKind(Sdk).Traits.Triple)};
}

void stateSdkIdentity(MutableArrayRef<ClangCommand> Passes, Sdks &Installed) {
  const CommandLine &Line = Installed.Line;
  if (!Line.Args.hasArg(opt::OPT_E))
    return;
  Strings Facts;
  for (auto [HasSource, Sdk] :
       {std::pair(Line.HasCudaSource, object::OFK_Cuda),
        std::pair(Line.HasHipSource, object::OFK_HIP)}) {
    if (!HasSource && !Line.offloadsOpenMPWith(Sdk))
      continue;
    Facts.push_back(ownIdentity().text());
    if (Sdk == object::OFK_HIP)
      Facts.push_back(Installed.rocm().RuntimeRelease.getAsString());
    // As ccache does for a compiler, this goes by size and time.
    for (const std::string &Path : filesOf(Installed, Sdk)) {
      FileStamp Stamp = FileStamp::of(Path);
      Facts.push_back(encode(Stamp.Size, Stamp.Modified));
    }
  }
  if (Facts.empty())
    return;
  Strings Words = sdkHeadersNotice();
  append_values(Words, "-D",
                "__OFFLOAD_SDK_IDENTITY=_" + digestOfFields(Facts).text());
  for (ClangCommand &Pass : Passes)
    if (Pass.Work.Kind == JobKind::Compile)
      Pass.Command.insert(find(Pass.Command, "-x"), Words.begin(), Words.end());
}

} // namespace offload
