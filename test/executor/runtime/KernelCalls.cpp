// The functions of libcudart that register, describe and launch kernels.

#include "test/executor/Report.h"
#include "test/executor/decode/Decode.h"
#include "test/executor/runtime/Runtime.h"

using namespace offload::executor;

namespace {

/// cudaLaunchAttribute in driver_types.h.
struct LaunchAttribute {
  enum : uint8_t {
    Cooperative = 2,
    ClusterDimension = 4,
    /// These two record events, and that one needs a graph.
    ProgrammaticEvent = 7,
    CompletionEvent = 12,
    UpdatableNode = 13
  };

  int Id;
  alignas(8) Dim3 Value;
  char Rest[52];
};

/// cudaLaunchConfig_t.
struct LaunchConfig {
  Dim3 Grid, Block;
  size_t DynamicShared;
  uint64_t Stream;
  const LaunchAttribute *Attributes;
  unsigned AttributeCount;
};

/// cudaFuncAttributes.
struct KernelAttributes {
  size_t SharedBytes, ConstBytes, LocalBytes;
  int MaxThreads, Registers, PtxVersion, BinaryVersion, CacheMode,
      MaxDynamicShared, Carveout, ClusterMustBeSet;
  Dim3 RequiredCluster;
  char Rest[76];
};

} // namespace

/// What <<<...>>> hands to the kernel's host stub.
static std::vector<LaunchConfig> &pendingLaunches() {
  thread_local auto *const Pending = new std::vector<LaunchConfig>;
  return *Pending;
}

/// Registration must not settle the device, as serve does.
static void withImage(void *Handle,
                      llvm::function_ref<void(Registration &)> Act) {
  Runtime &State = Runtime::instance();
  std::scoped_lock Guard(State.Lock);
  Act(State.registration(Handle));
}

static void addEntry(void *Handle, const void *Host,
                     const Registration::Entry &Added) {
  withImage(Handle, [&](Registration &Image) {
    if (Image.Complete)
      fail(Added.Name + " is registered after the registration has ended");
    Image.Entries[Host] = Added;
  });
}

static Status withKernel(const void *Host,
                         llvm::function_ref<Status(Device &, Function &)> Act) {
  return serve([&](Runtime &State) {
    Function *Kernel = State.findKernel(Host);
    return Kernel ? Act(State.device(), *Kernel)
                  : Status::InvalidDeviceFunction;
  });
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,misc-use-internal-linkage)
// The names are NVIDIA's.

CUDA_API void *__cudaRegisterFatBinary(const void *Descriptor) {
  Runtime &State = Runtime::instance();
  std::scoped_lock Guard(State.Lock);
  return &State.Registrations.emplace_back(Registration{Descriptor});
}

CUDA_API void __cudaRegisterFatBinaryEnd(void *Handle) {
  withImage(Handle, [](Registration &Image) { Image.Complete = true; });
}

CUDA_API void __cudaUnregisterFatBinary(void *Handle) {
  withImage(Handle, [&](Registration &) {
    Runtime::instance().Registrations.remove_if(
        [&](const Registration &Each) { return &Each == Handle; });
  });
}

CUDA_API void __cudaRegisterFunction(void *Handle, const void *Host, char *,
                                     const char *Name) {
  addEntry(Handle, Host, {Name});
}

CUDA_API void __cudaRegisterVar(void *Handle, void *Host, char *,
                                const char *Name, int /*Extern*/, size_t Size) {
  addEntry(Handle, Host, {Name, Size});
}

CUDA_API void __cudaRegisterManagedVar(void *Handle, void **Pointer, char *,
                                       const char *Name, int /*Extern*/,
                                       size_t Size) {
  addEntry(Handle, static_cast<const void *>(Pointer), {Name, Size, Pointer});
}

CUDA_API char __cudaInitModule(void *Handle) {
  withImage(Handle,
            [](Registration &Image) { Runtime::instance().load(Image); });
  return 1;
}

CUDA_API Status __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block,
                                            size_t DynamicShared,
                                            uint64_t Stream) {
  pendingLaunches().push_back({Grid, Block, DynamicShared, Stream});
  return Status::Success;
}

CUDA_API Status __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block,
                                           size_t *DynamicShared,
                                           uint64_t *Stream) {
  if (pendingLaunches().empty())
    return lastError() = Status::MissingConfiguration;
  const LaunchConfig &Last = pendingLaunches().back();
  std::tie(*Grid, *Block, *DynamicShared, *Stream) =
      std::tie(Last.Grid, Last.Block, Last.DynamicShared, Last.Stream);
  pendingLaunches().pop_back();
  return Status::Success;
}

// A kernel's handle is the address of its host stub.
CUDA_API Status __cudaGetKernel(const void **Kernel, const void *Host) {
  *Kernel = Host;
  return Status::Success;
}

CUDA_API Status cudaLaunchKernelExC(const LaunchConfig *Config,
                                    const void *Host, void **Arguments) {
  Launch Wanted{nullptr, Config->Grid, Config->Block, Config->DynamicShared};
  // The other attributes are about speed and overlap.
  for (const LaunchAttribute &Each :
       llvm::ArrayRef(Config->Attributes, Config->AttributeCount))
    if (Each.Id == LaunchAttribute::Cooperative)
      Wanted.Cooperative = Each.Value.X;
    else if (Each.Id == LaunchAttribute::ClusterDimension)
      Wanted.ClusterShape = Each.Value;
    else if (Each.Id == LaunchAttribute::ProgrammaticEvent ||
             Each.Id == LaunchAttribute::CompletionEvent ||
             Each.Id == LaunchAttribute::UpdatableNode)
      refuse("it lacks the launch attribute " + llvm::Twine(Each.Id));
  return serve([&](Runtime &State) {
    return State.isStream(Config->Stream)
               ? State.launch(Host, Wanted, Arguments)
               : Status::InvalidResourceHandle;
  });
}

CUDA_API Status cudaLaunchKernel(const void *Host, Dim3 Grid, Dim3 Block,
                                 void **Arguments, size_t DynamicShared,
                                 uint64_t Stream) {
  LaunchConfig Config{Grid, Block, DynamicShared, Stream};
  return cudaLaunchKernelExC(&Config, Host, Arguments);
}

CUDA_API Status cudaLaunchCooperativeKernel(const void *Host, Dim3 Grid,
                                            Dim3 Block, void **Arguments,
                                            size_t DynamicShared,
                                            uint64_t Stream) {
  LaunchAttribute Together{LaunchAttribute::Cooperative, {1}};
  LaunchConfig Config{Grid, Block, DynamicShared, Stream, &Together, 1};
  return cudaLaunchKernelExC(&Config, Host, Arguments);
}

CUDA_API Status cudaFuncGetAttributes(KernelAttributes *Out, const void *Host) {
  return withKernel(Host, [&](Device &, Function &Kernel) {
    int Target = Kernel.Home->Source->Target;
    // With this many registers, they never limit a kernel's occupancy.
    *Out = {.SharedBytes = staticSharedBytes(Kernel),
            .LocalBytes = codeOf(Kernel).FrameSize,
            .MaxThreads = static_cast<int>(maxThreads(Kernel)),
            .Registers = 32,
            .PtxVersion = Target,
            .BinaryVersion = Target,
            .MaxDynamicShared = static_cast<int>(maxDynamicShared(Kernel)),
            .Carveout = -1,
            .RequiredCluster =
                Kernel.Syntax->ClusterShape.value_or(Dim3{0, 0, 0})};
    return Status::Success;
  });
}

CUDA_API Status cudaFuncSetAttribute(const void *Host, int Which, int Value) {
  constexpr int MaxDynamicShared = 8, PreferredCarveout = 9;
  return withKernel(Host, [&](Device &Gpu, Function &Kernel) {
    if (Which == PreferredCarveout)
      return Status::Success;
    if (Which != MaxDynamicShared)
      refuse("it lacks the kernel attribute " + llvm::Twine(Which));
    if (Value < 0 ||
        Value + staticSharedBytes(Kernel) > Gpu.sharedPerBlockOptIn())
      return Status::InvalidValue;
    Kernel.MaxDynamicShared = Value;
    return Status::Success;
  });
}

CUDA_API Status cudaFuncSetCacheConfig(const void *Host) {
  return withKernel(Host, [](Device &, Function &) { return Status::Success; });
}

CUDA_API Status cudaOccupancyMaxActiveBlocksPerMultiprocessor(
    int *Blocks, const void *Host, int Threads, size_t DynamicShared) {
  return withKernel(Host, [&](Device &Gpu, Function &Kernel) {
    *Blocks = occupancy(Gpu, Kernel, Threads, DynamicShared);
    return Status::Success;
  });
}

CUDA_ALIAS(cudaGetKernel, __cudaGetKernel);
CUDA_ALIAS(__cudaLaunchKernel, cudaLaunchKernel);
CUDA_ALIAS(__cudaLaunchKernel_ptsz, cudaLaunchKernel);
CUDA_ALIAS(cudaLaunchKernel_ptsz, cudaLaunchKernel);
CUDA_ALIAS(cudaLaunchKernelExC_ptsz, cudaLaunchKernelExC);
CUDA_ALIAS(cudaLaunchCooperativeKernel_ptsz, cudaLaunchCooperativeKernel);
CUDA_ALIAS(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
           cudaOccupancyMaxActiveBlocksPerMultiprocessor);

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,misc-use-internal-linkage)
