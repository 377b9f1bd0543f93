#include "runtime-glue/Runtime.h"
#include "bundler/ClangBundle.h"

namespace offload {

static constexpr Runtime Runtimes[] = {
    {.Kind = OffloadKind::OFK_Cuda,
     .Name = "CUDA",
     .Library = "cudart",
     .RegisterImage = "__cudaRegisterFatBinary",
     .ImageSection = ".nv_fatbin",
     .ImageAlignment = 8,
     .FunctionPrefix = "__cuda",
     .DescriptorSection = ".nvFatBinSegment",
     .DescriptorMagic = 0x466243b1},
    {.Kind = OffloadKind::OFK_HIP,
     .Name = "HIP",
     .Library = "amdhip64",
     .RegisterImage = "__hipRegisterFatBinary",
     .ImageSection = ".hip_fatbin",
     .ImageAlignment = CodeObjectAlignment,
     .FunctionPrefix = "__hip",
     .DescriptorSection = ".hipFatBinSegment",
     .DescriptorMagic = 0x48495046},
    {.Kind = OffloadKind::OFK_OpenMP,
     .Name = "OpenMP",
     .Library = "omptarget",
     .RegisterImage = "__tgt_register_lib",
     .ImageSection = ".llvm.offloading.relocatable",
     .ImageAlignment = 8},
};

ArrayRef<Runtime> runtimes() { return Runtimes; }

const Runtime *runtimeFor(OffloadKind Kind) {
  for (const Runtime &Candidate : Runtimes)
    if (Candidate.Kind == Kind)
      return &Candidate;
  return nullptr;
}

} // namespace offload
