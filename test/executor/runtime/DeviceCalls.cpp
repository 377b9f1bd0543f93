// The functions of libcudart that describe the device and report errors.

#include "test/executor/Report.h"
#include "test/executor/runtime/Runtime.h"

using namespace offload::executor;

namespace {

/// A field of cudaDeviceProp that has the value of a cudaDeviceAttr.
struct Property {
  int Attribute;
  /// In CUDA 13, and in CUDA 12. A field that is gone has 0.
  unsigned Offset[2];
  unsigned Size = sizeof(int);
};

struct ErrorText {
  Status Code;
  const char *Name, *Meaning;
};

} // namespace

/// The rest of the fields are zero.
static constexpr Property Properties[] = {
    {8, {296, 296}, 8},  {12, {304, 304}},    {10, {308, 308}},
    {11, {312, 312}, 8}, {1, {320, 320}},     {2, {324, 324}},
    {3, {328, 328}},     {4, {332, 332}},     {5, {336, 336}},
    {6, {340, 340}},     {7, {344, 344}},     {13, {0, 348}},
    {9, {352, 352}, 8},  {75, {360, 360}},    {76, {364, 364}},
    {14, {368, 368}, 8}, {51, {376, 376}, 8}, {15, {0, 384}},
    {16, {384, 388}},    {19, {392, 400}},    {31, {560, 576}},
    {40, {584, 600}},    {41, {588, 604}},    {36, {0, 608}},
    {37, {592, 612}},    {38, {596, 616}},    {39, {604, 624}},
    {78, {608, 628}},    {81, {624, 640}, 8}, {82, {632, 648}},
    {83, {636, 652}},    {89, {656, 676}},    {95, {668, 688}},
    {97, {672, 696}, 8}, {106, {688, 712}},   {111, {696, 720}, 8},
    {99, {704, 728}},    {115, {720, 744}},   {120, {748, 772}}};

static Status onDevice(int Ordinal, llvm::function_ref<void(Device &)> Act) {
  return serve([&](Runtime &State) {
    if (Ordinal != 0)
      return Status::InvalidDevice;
    Act(State.device());
    return Status::Success;
  });
}

static Status describeDevice(char *Out, int Ordinal, bool IsCuda12) {
  constexpr size_t Sizes[] = {1008, 1032}, TotalMemoryOffset = 288;
  constexpr llvm::StringLiteral Name = "offload-clang's PTX executor";
  return onDevice(Ordinal, [&](Device &Gpu) {
    std::fill(llvm::copy(Name, Out), Out + Sizes[IsCuda12], 0);
    std::memcpy(Out + TotalMemoryOffset, &Memory::Capacity, sizeof(size_t));
    for (const Property &Each : Properties)
      if (uint64_t Number = *Gpu.attribute(Each.Attribute);
          Each.Offset[IsCuda12])
        std::memcpy(Out + Each.Offset[IsCuda12], &Number, Each.Size);
  });
}

static ErrorText textOf(Status Code) {
#define TEXT(Name, Meaning)                                                    \
  {                                                                            \
    Status::Name, "cudaError" #Name, Meaning                                   \
  }
  static constexpr ErrorText All[] = {
      {Status::Success, "cudaSuccess", "no error"},
      TEXT(InvalidValue, "invalid argument"),
      TEXT(MemoryAllocation, "out of memory"),
      TEXT(InvalidConfiguration, "invalid configuration argument"),
      TEXT(InvalidPitchValue, "invalid pitch argument"),
      TEXT(InvalidSymbol, "invalid device symbol"),
      TEXT(InvalidMemcpyDirection, "invalid copy direction for memcpy"),
      TEXT(MissingConfiguration, "__global__ function call is not configured"),
      TEXT(InvalidDeviceFunction, "invalid device function"),
      TEXT(InvalidDevice, "invalid device ordinal"),
      TEXT(InvalidResourceHandle, "invalid resource handle"),
      TEXT(Assert, "device-side assert triggered"),
      TEXT(HostMemoryAlreadyRegistered,
           "part or all of the requested memory range is already mapped"),
      TEXT(HostMemoryNotRegistered,
           "pointer does not correspond to a registered memory region"),
      TEXT(LaunchFailure, "unspecified launch failure"),
      TEXT(CooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
      TEXT(InvalidClusterSize, "a kernel launch error has occurred due to "
                               "cluster misconfiguration")};
#undef TEXT
  for (const ErrorText &Each : All)
    if (Each.Code == Code)
      return Each;
  refuse("it lacks the text of error " + llvm::Twine(static_cast<int>(Code)));
}

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
// The names are NVIDIA's.

CUDA_API Status cudaSetDevice(int Ordinal) {
  return onDevice(Ordinal, [](Device &) {});
}

CUDA_API Status cudaDeviceSynchronize() { return cudaSetDevice(0); }

CUDA_API Status cudaGetDevice(int *Ordinal) {
  *Ordinal = 0;
  return Status::Success;
}

CUDA_API Status cudaGetDeviceCount(int *Count) {
  *Count = 1;
  return Status::Success;
}

CUDA_API Status cudaDriverGetVersion(int *Version) {
  *Version = 13000;
  return Status::Success;
}

CUDA_API Status cudaGetDeviceProperties(char *Out, int Ordinal) {
  return describeDevice(Out, Ordinal, /*IsCuda12=*/false);
}

CUDA_API Status cudaGetDeviceProperties_v2(char *Out, int Ordinal) {
  return describeDevice(Out, Ordinal, /*IsCuda12=*/true);
}

CUDA_API Status cudaDeviceGetAttribute(int *Value, int Which, int Ordinal) {
  return onDevice(Ordinal, [&](Device &Gpu) {
    std::optional<int> Known = Gpu.attribute(Which);
    if (!Known)
      refuse("it lacks the device attribute " + llvm::Twine(Which));
    *Value = *Known;
  });
}

CUDA_API Status cudaDeviceGetPCIBusId(char *Text, int Size, int Ordinal) {
  return onDevice(Ordinal, [&](Device &) {
    std::snprintf(Text, std::max(Size, 0), "0000:00:00.0");
  });
}

// The limits are kept, and not enforced.
CUDA_API Status cudaDeviceSetLimit(int Which, size_t Value) {
  return onDevice(0,
                  [&](Device &) { Runtime::instance().Limits[Which] = Value; });
}

CUDA_API Status cudaDeviceGetLimit(size_t *Value, int Which) {
  constexpr int StackSize = 0;
  return onDevice(0, [&](Device &) {
    *Value = Runtime::instance()
                 .Limits
                 .emplace(Which, Which == StackSize ? device::LocalPerThread
                                                    : Memory::Capacity)
                 .first->second;
  });
}

CUDA_API Status cudaDeviceReset() {
  Runtime &State = Runtime::instance();
  std::scoped_lock Guard(State.Lock);
  for (Registration &Each : State.Registrations)
    Each.Loaded.reset();
  State.Streams.clear();
  State.Events.clear();
  State.Limits.clear();
  State.device().Global.releaseAll();
  return lastError() = State.device().Fault = Status::Success;
}

CUDA_API Status cudaPeekAtLastError() {
  cudaDeviceSynchronize();
  return lastError();
}

CUDA_API Status cudaGetLastError() {
  cudaDeviceSynchronize();
  return std::exchange(lastError(), Status::Success);
}

CUDA_API const char *cudaGetErrorName(Status Code) { return textOf(Code).Name; }

CUDA_API const char *cudaGetErrorString(Status Code) {
  return textOf(Code).Meaning;
}

// These change only how fast a GPU runs, or what a profiler sees.
CUDA_ALIAS(cudaSetDeviceFlags, cudaDeviceSynchronize);
CUDA_ALIAS(cudaDeviceSetCacheConfig, cudaDeviceSynchronize);
CUDA_ALIAS(cudaDeviceSetSharedMemConfig, cudaDeviceSynchronize);
CUDA_ALIAS(cudaProfilerStart, cudaDeviceSynchronize);
CUDA_ALIAS(cudaProfilerStop, cudaDeviceSynchronize);
CUDA_ALIAS(cudaRuntimeGetVersion, cudaDriverGetVersion);

// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
