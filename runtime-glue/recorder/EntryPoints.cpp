// The functions of libcudart and libamdhip64 that the recording runtime has.
// Device memory is host memory, and kernels do not run.

#include "runtime-glue/recorder/RealHip.h"
#include "runtime-glue/recorder/Recorder.h"
#include <cstdlib>
#include <cstring>

using llvm::Twine;
using offload::Recorder;

namespace {

struct Dim3 {
  unsigned X, Y, Z;
};

struct LaunchShape {
  Dim3 Grid, Block;
  size_t SharedBytes;
  void *Stream;
};

} // namespace

/// What <<<...>>> hands to the kernel's host stub.
static std::vector<LaunchShape> &pendingLaunches() {
  thread_local auto *const Pending = new std::vector<LaunchShape>;
  return *Pending;
}

/// Repeats a registration to the real HIP runtime, if that has the image.
template <class... Types>
static void forward(const char *Function, void *Handle, Types... Args) {
  if (void *Real = Recorder::instance().realHandle(Handle))
    offload::callRealHip(Function, Real, Args...);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,misc-use-internal-linkage)
// The names are the vendors'.
extern "C" {

void *__cudaRegisterFatBinary(const void *Descriptor) {
  return Recorder::instance().registerImage(Descriptor);
}

void __cudaRegisterFatBinaryEnd(void *Handle) {
  Recorder::instance().finishImage(Handle);
}

void __cudaUnregisterFatBinary(void *Handle) {
  Recorder::instance().unregisterImage(Handle);
}

void __cudaRegisterFunction(void *Handle, const void *Host, char *Device,
                            const char *Name, int Limit, void *Thread,
                            void *Block, void *BlockSize, void *GridSize,
                            int *WarpSize) {
  Recorder::instance().registerSymbol(Handle, "kernel", Host, Name, {});
  forward("__hipRegisterFunction", Handle, Host, Device, Name, Limit, Thread,
          Block, BlockSize, GridSize, WarpSize);
}

void __cudaRegisterVar(void *Handle, void *Host, char *Device, const char *Name,
                       int Extern, size_t Size, int Constant, int Global) {
  Recorder::instance().registerSymbol(Handle,
                                      Constant ? "constant" : "variable", Host,
                                      Name, Size, " size " + Twine(Size));
  forward("__hipRegisterVar", Handle, Host, Device, Name, Extern, Size,
          Constant, Global);
}

void __cudaRegisterManagedVar(void *Handle, void **Pointer, char *,
                              const char *Name, int /*Extern*/, size_t Size,
                              int /*Constant*/, int) {
  Recorder::instance().registerSymbol(Handle, "managed",
                                      static_cast<const void *>(Pointer), Name,
                                      Size, " size " + Twine(Size));
  Recorder::instance().addManaged(Handle, Pointer, Size);
}

char __cudaInitModule(void *Handle) {
  Recorder::instance().loadImage(Handle);
  return 1;
}

// The real one allocates the variable at once, and crashes without a GPU.
void __hipRegisterManagedVar(void *Handle, void **Pointer, void *Initial,
                             const char *Name, size_t Size, unsigned Align) {
  // On the device, the name belongs to a pointer.
  *Pointer = Initial;
  Recorder::instance().registerSymbol(
      Handle, "managed", Initial, Name, sizeof(void *),
      " size " + Twine(Size) + " align " + Twine(Align));
}

void __cudaRegisterSurface(void *Handle, void *Host, char *Device,
                           const char *Name, int Type, int Extern) {
  Recorder::instance().registerSymbol(Handle, "surface", Host, Name, {},
                                      " type " + Twine(Type));
  forward("__hipRegisterSurface", Handle, Host, Device, Name, Type, Extern);
}

void __cudaRegisterTexture(void *Handle, void *Host, char *Device,
                           const char *Name, int Type, int Normalized,
                           int Extern) {
  Recorder::instance().registerSymbol(Handle, "texture", Host, Name, {},
                                      " type " + Twine(Type) + " normalized " +
                                          Twine(Normalized));
  forward("__hipRegisterTexture", Handle, Host, Device, Name, Type, Normalized,
          Extern);
}

int __cudaPushCallConfiguration(Dim3 Grid, Dim3 Block, size_t SharedBytes,
                                void *Stream) {
  pendingLaunches().push_back({Grid, Block, SharedBytes, Stream});
  return 0;
}

int __cudaPopCallConfiguration(Dim3 *Grid, Dim3 *Block, size_t *SharedBytes,
                               void **Stream) {
  LaunchShape Shape = pendingLaunches().back();
  pendingLaunches().pop_back();
  *Grid = Shape.Grid;
  *Block = Shape.Block;
  *SharedBytes = Shape.SharedBytes;
  *Stream = Shape.Stream;
  return 0;
}

int cudaLaunchKernel(const void *Host, Dim3, Dim3, void **, size_t, void *) {
  Recorder::instance().use("launch", Host);
  return 0;
}

// nvcc's stubs first ask for a kernel's handle.
int __cudaGetKernel(const void **Kernel, const void *Host) {
  *Kernel = Host;
  return 0;
}

[[gnu::alias(
    "cudaLaunchKernel")]] decltype(cudaLaunchKernel) __cudaLaunchKernel;

int cudaMemcpyToSymbol(const void *Host, const void *, size_t, size_t, int) {
  Recorder::instance().use("write", Host);
  return 0;
}

int cudaMemcpyFromSymbol(void *To, const void *Host, size_t Size, size_t, int) {
  Recorder::instance().use("read", Host);
  std::memset(To, 0, Size);
  return 0;
}

int cudaMalloc(void **Memory, size_t Size) {
  *Memory = std::calloc(1, Size);
  return 0;
}

int cudaFree(void *Memory) {
  std::free(Memory);
  return 0;
}

int cudaMemcpy(void *To, const void *From, size_t Size, int) {
  std::memcpy(To, From, Size);
  return 0;
}

int cudaDeviceSynchronize() { return 0; }
int cudaGetLastError() { return 0; }

// HIP's functions take the same arguments as CUDA's.
#define HIP_TWIN(Prefix, Name)                                                 \
  [[gnu::alias(#Prefix                                                         \
               "cuda" #Name)]] decltype(Prefix##cuda##Name) Prefix##hip##Name
HIP_TWIN(__, RegisterFatBinary);
HIP_TWIN(__, UnregisterFatBinary);
HIP_TWIN(__, RegisterFunction);
HIP_TWIN(__, RegisterVar);
HIP_TWIN(__, RegisterSurface);
HIP_TWIN(__, RegisterTexture);
HIP_TWIN(__, PushCallConfiguration);
HIP_TWIN(__, PopCallConfiguration);
HIP_TWIN(, LaunchKernel);
HIP_TWIN(, MemcpyToSymbol);
HIP_TWIN(, MemcpyFromSymbol);
HIP_TWIN(, Malloc);
HIP_TWIN(, Free);
HIP_TWIN(, Memcpy);
HIP_TWIN(, DeviceSynchronize);
HIP_TWIN(, GetLastError);

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,misc-use-internal-linkage)
