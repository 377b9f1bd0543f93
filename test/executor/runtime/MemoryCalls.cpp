// The functions of libcudart that allocate, copy and fill memory. Those that
// take a stream last are aliases of those that take none.

#include "test/executor/runtime/Runtime.h"

using namespace offload::executor;

namespace {

/// cudaMemcpyKind in driver_types.h.
enum Direction : uint8_t {
  HostToHost,
  HostToDevice,
  DeviceToHost,
  DeviceToDevice,
  Inferred
};

/// The start of cudaPointerAttributes.
struct PointerAttributes {
  enum : uint8_t { Unregistered, Host, Device, Managed };

  int Kind, Ordinal;
  uint64_t OnDevice, OnHost;
};

} // namespace

static constexpr uint64_t DefaultPool = 0x100;

static Status allocate(uint64_t *Address, Allocation::KindType Kind,
                       size_t Size) {
  return serve([&](Runtime &State) {
    if (!Address)
      return Status::InvalidValue;
    const Allocation *Made =
        Size ? State.device().Global.allocate(Kind, Size) : nullptr;
    *Address = Made ? Made->Address : 0;
    return Made || !Size ? Status::Success : Status::MemoryAllocation;
  });
}

static Status release(uint64_t Address,
                      llvm::ArrayRef<Allocation::KindType> Kinds,
                      Status Otherwise = Status::InvalidValue) {
  return serve([&](Runtime &State) {
    return !Address || State.device().Global.release(Address, Kinds)
               ? Status::Success
               : Otherwise;
  });
}

/// Returns null unless all the bytes are in one allocation, or else can be the
/// host's.
static uint8_t *bytesAt(Runtime &State, uint64_t Address, uint64_t Size,
                        bool MustBeDevice) {
  if (const Allocation *Found = State.device().Global.find(Address))
    return Found->holds(Address, Size) && Found->Kind != Allocation::Heap
               ? Found->Bytes + (Address - Found->Address)
               : nullptr;
  if (MustBeDevice || layout::isDeviceOnly(Address))
    return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the program gave a pointer.
  return reinterpret_cast<uint8_t *>(Address);
}

/// Calls \p Act with the address of the bytes at \p Offset in a variable.
static Status inVariable(const void *Host, size_t Offset, size_t Size,
                         llvm::function_ref<Status(uint64_t)> Act) {
  return serve([&](Runtime &State) {
    const Allocation *Found = State.findVariable(Host);
    if (!Found)
      return Status::InvalidSymbol;
    return Found->holds(Found->Address + Offset, Size)
               ? Act(Found->Address + Offset)
               : Status::InvalidValue;
  });
}

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
// The names are NVIDIA's.

CUDA_API Status cudaMalloc(uint64_t *Address, size_t Size) {
  return allocate(Address, Allocation::Device, Size);
}

CUDA_API Status cudaMallocManaged(uint64_t *Address, size_t Size) {
  return allocate(Address, Allocation::Managed, Size);
}

CUDA_API Status cudaMallocHost(uint64_t *Address, size_t Size) {
  return allocate(Address, Allocation::Pinned, Size);
}

CUDA_API Status cudaMallocPitch(uint64_t *Address, size_t *Pitch, size_t Width,
                                size_t Height) {
  *Pitch = llvm::alignTo(Width, 256);
  return cudaMalloc(Address, llvm::SaturatingMultiply(*Pitch, Height));
}

CUDA_API Status cudaFree(uint64_t Address) {
  return release(Address, {Allocation::Device, Allocation::Managed});
}

CUDA_API Status cudaFreeHost(uint64_t Address) {
  return release(Address, {Allocation::Pinned});
}

CUDA_API Status cudaHostRegister(void *Bytes, size_t Size) {
  return serve([&](Runtime &State) {
    Memory &Global = State.device().Global;
    auto Start = reinterpret_cast<uint64_t>(Bytes);
    if (!Bytes || !Size)
      return Status::InvalidValue;
    const Allocation *Last = Global.before(Start + Size - 1);
    if (Last && Last->Address + Last->Size > Start)
      return Status::HostMemoryAlreadyRegistered;
    Global.registerHost(Bytes, Size);
    return Status::Success;
  });
}

CUDA_API Status cudaHostUnregister(uint64_t Address) {
  return release(Address, {Allocation::Registered},
                 Status::HostMemoryNotRegistered);
}

CUDA_API Status cudaHostGetDevicePointer(uint64_t *OnDevice, uint64_t OnHost) {
  return serve([&](Runtime &State) {
    const Allocation *Found = State.device().Global.find(OnHost);
    if (!Found || Found->Kind < Allocation::Managed)
      return Status::InvalidValue;
    *OnDevice = OnHost;
    return Status::Success;
  });
}

CUDA_API Status cudaPointerGetAttributes(PointerAttributes *Out,
                                         uint64_t Address) {
  return serve([&](Runtime &State) {
    constexpr int InvalidDeviceId = -2;
    const Allocation *Found = State.device().Global.find(Address);
    if (!Found)
      *Out = {PointerAttributes::Unregistered, InvalidDeviceId, 0, Address};
    else if (Found->Kind < Allocation::Managed)
      *Out = {PointerAttributes::Device, 0, Address, 0};
    else
      *Out = {Found->Kind == Allocation::Managed ? PointerAttributes::Managed
                                                 : PointerAttributes::Host,
              0, Address, Address};
    return Status::Success;
  });
}

CUDA_API Status cudaMemGetInfo(size_t *Free, size_t *Total) {
  return serve([&](Runtime &State) {
    *Total = Memory::Capacity;
    *Free = *Total - State.device().Global.used();
    return Status::Success;
  });
}

CUDA_API Status cudaMemcpy2D(uint64_t To, size_t ToPitch, uint64_t From,
                             size_t FromPitch, size_t Width, size_t Height,
                             unsigned Way) {
  return serve([&](Runtime &State) {
    if (Way > Inferred)
      return Status::InvalidMemcpyDirection;
    if (!Width || !Height)
      return Status::Success;
    if (Width > ToPitch || Width > FromPitch)
      return Status::InvalidPitchValue;
    uint8_t *Target = bytesAt(State, To, (Height - 1) * ToPitch + Width,
                              Way == HostToDevice || Way == DeviceToDevice);
    uint8_t *Source = bytesAt(State, From, (Height - 1) * FromPitch + Width,
                              Way == DeviceToHost || Way == DeviceToDevice);
    if (!Target || !Source)
      return Status::InvalidValue;
    for (size_t Row = 0; Row < Height; ++Row)
      std::memmove(Target + Row * ToPitch, Source + Row * FromPitch, Width);
    return Status::Success;
  });
}

CUDA_API Status cudaMemcpy(uint64_t To, uint64_t From, size_t Size,
                           unsigned Way) {
  return cudaMemcpy2D(To, Size, From, Size, Size, 1, Way);
}

CUDA_API Status cudaMemset2D(uint64_t To, size_t Pitch, int Byte, size_t Width,
                             size_t Height) {
  return serve([&](Runtime &State) {
    if (!Width || !Height)
      return Status::Success;
    uint8_t *Target = bytesAt(State, To, (Height - 1) * Pitch + Width,
                              /*MustBeDevice=*/true);
    if (!Target || Width > Pitch)
      return Status::InvalidValue;
    for (size_t Row = 0; Row < Height; ++Row)
      std::memset(Target + Row * Pitch, Byte, Width);
    return Status::Success;
  });
}

CUDA_API Status cudaMemset(uint64_t To, int Byte, size_t Size) {
  return cudaMemset2D(To, Size, Byte, Size, 1);
}

CUDA_API Status cudaMemcpyToSymbol(const void *Host, uint64_t From, size_t Size,
                                   size_t Offset, unsigned Way) {
  return inVariable(Host, Offset, Size, [&](uint64_t To) {
    return cudaMemcpy(To, From, Size, Way);
  });
}

CUDA_API Status cudaMemcpyFromSymbol(uint64_t To, const void *Host, size_t Size,
                                     size_t Offset, unsigned Way) {
  return inVariable(Host, Offset, Size, [&](uint64_t From) {
    return cudaMemcpy(To, From, Size, Way);
  });
}

CUDA_API Status cudaGetSymbolAddress(uint64_t *Address, const void *Host) {
  return inVariable(Host, 0, 0, [&](uint64_t Start) {
    *Address = Start;
    return Status::Success;
  });
}

CUDA_API Status cudaGetSymbolSize(size_t *Size, const void *Host) {
  return inVariable(Host, 0, 0, [&](uint64_t) {
    *Size = Runtime::instance().findVariable(Host)->Size;
    return Status::Success;
  });
}

// Managed memory is never moved, so advice on it is only checked.
CUDA_API Status cudaMemAdvise(uint64_t Address, size_t Size) {
  return serve([&](Runtime &State) {
    const Allocation *Found = State.device().Global.find(Address);
    return Found && Found->Kind == Allocation::Managed &&
                   Found->holds(Address, Size)
               ? Status::Success
               : Status::InvalidValue;
  });
}

CUDA_API Status cudaStreamAttachMemAsync(uint64_t /*Stream*/, uint64_t Address,
                                         size_t Size) {
  return cudaMemAdvise(Address, Size);
}

// Freed memory is never kept, so the pool's settings for that have no effect.
CUDA_API Status cudaDeviceGetDefaultMemPool(uint64_t *Pool, int Ordinal) {
  return serve([&](Runtime &) {
    *Pool = DefaultPool;
    return Ordinal ? Status::InvalidDevice : Status::Success;
  });
}

CUDA_API Status cudaMemPoolSetAttribute(uint64_t Pool) {
  return serve([&](Runtime &) {
    return Pool == DefaultPool ? Status::Success : Status::InvalidValue;
  });
}

#define WITH_STREAM(Name)                                                      \
  CUDA_ALIAS(Name##Async, Name);                                               \
  CUDA_ALIAS(Name##Async_ptsz, Name);                                          \
  CUDA_ALIAS(Name##_ptds, Name)
WITH_STREAM(cudaMemcpy);
WITH_STREAM(cudaMemcpy2D);
WITH_STREAM(cudaMemset);
WITH_STREAM(cudaMemset2D);
WITH_STREAM(cudaMemcpyToSymbol);
WITH_STREAM(cudaMemcpyFromSymbol);
CUDA_ALIAS(cudaMallocAsync, cudaMalloc);
CUDA_ALIAS(cudaMallocAsync_ptsz, cudaMalloc);
CUDA_ALIAS(cudaFreeAsync, cudaFree);
CUDA_ALIAS(cudaFreeAsync_ptsz, cudaFree);
CUDA_ALIAS(cudaHostAlloc, cudaMallocHost);
CUDA_ALIAS(cudaMemPrefetchAsync, cudaMemAdvise);
CUDA_ALIAS(cudaMemPrefetchAsync_ptsz, cudaMemAdvise);
CUDA_ALIAS(cudaStreamAttachMemAsync_ptsz, cudaStreamAttachMemAsync);

// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
