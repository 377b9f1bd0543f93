// The functions of libcudart for streams and events. All work is done by the
// time that these are called, so they mostly check their handles.

#include "test/executor/runtime/Runtime.h"

using namespace offload::executor;

/// The range of a stream's priority. A lower number is more urgent.
static constexpr int LeastPriority = 0, GreatestPriority = -1;

static Status withStream(uint64_t Stream,
                         llvm::function_ref<void(Runtime::StreamInfo)> Act) {
  return serve([&](Runtime &State) {
    if (!State.isStream(Stream))
      return Status::InvalidResourceHandle;
    auto Found = State.Streams.find(Stream);
    Act(Found == State.Streams.end() ? Runtime::StreamInfo() : Found->second);
    return Status::Success;
  });
}

static Status handleStatus(bool Valid) {
  return Valid ? Status::Success : Status::InvalidResourceHandle;
}

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
// The names are NVIDIA's.

CUDA_API Status cudaStreamCreateWithPriority(uint64_t *Stream, unsigned Flags,
                                             int Priority) {
  return serve([&](Runtime &State) {
    *Stream = State.NextHandle++;
    State.Streams[*Stream] = {
        Flags, std::clamp(Priority, GreatestPriority, LeastPriority)};
    return Status::Success;
  });
}

CUDA_API Status cudaStreamCreateWithFlags(uint64_t *Stream, unsigned Flags) {
  return cudaStreamCreateWithPriority(Stream, Flags, LeastPriority);
}

CUDA_API Status cudaStreamCreate(uint64_t *Stream) {
  return cudaStreamCreateWithFlags(Stream, 0);
}

CUDA_API Status cudaStreamDestroy(uint64_t Stream) {
  return serve([&](Runtime &State) {
    return handleStatus(State.Streams.erase(Stream));
  });
}

CUDA_API Status cudaDeviceGetStreamPriorityRange(int *Least, int *Greatest) {
  return withStream(0, [&](Runtime::StreamInfo) {
    if (Least)
      *Least = LeastPriority;
    if (Greatest)
      *Greatest = GreatestPriority;
  });
}

CUDA_API Status cudaStreamSynchronize(uint64_t Stream) {
  return withStream(Stream, [](Runtime::StreamInfo) {});
}

CUDA_API Status cudaStreamGetFlags(uint64_t Stream, unsigned *Flags) {
  return withStream(Stream,
                    [&](Runtime::StreamInfo Own) { *Flags = Own.Flags; });
}

CUDA_API Status cudaStreamGetPriority(uint64_t Stream, int *Priority) {
  return withStream(Stream,
                    [&](Runtime::StreamInfo Own) { *Priority = Own.Priority; });
}

CUDA_API Status cudaStreamGetDevice(uint64_t Stream, int *Ordinal) {
  return withStream(Stream, [&](Runtime::StreamInfo) { *Ordinal = 0; });
}

// No capture can begin, so the answer is cudaStreamCaptureStatusNone.
CUDA_API Status cudaStreamIsCapturing(uint64_t Stream, int *Capture) {
  return withStream(Stream, [&](Runtime::StreamInfo) { *Capture = 0; });
}

CUDA_API Status cudaStreamAddCallback(
    uint64_t Stream, void (*Callback)(uint64_t, Status, void *), void *Data) {
  Status Result = cudaStreamSynchronize(Stream);
  if (Result != Status::InvalidResourceHandle)
    Callback(Stream, Result, Data);
  return Result;
}

CUDA_API Status cudaLaunchHostFunc(uint64_t Stream, void (*Callback)(void *),
                                   void *Data) {
  Status Result = cudaStreamSynchronize(Stream);
  if (Result == Status::Success)
    Callback(Data);
  return Result;
}

CUDA_API Status cudaEventCreate(uint64_t *Event) {
  return serve([&](Runtime &State) {
    *Event = State.NextHandle++;
    State.Events[*Event] = std::nullopt;
    return Status::Success;
  });
}

CUDA_API Status cudaEventDestroy(uint64_t Event) {
  return serve(
      [&](Runtime &State) { return handleStatus(State.Events.erase(Event)); });
}

CUDA_API Status cudaStreamWaitEvent(uint64_t Stream, uint64_t Event) {
  return serve([&](Runtime &State) {
    return handleStatus(State.isStream(Stream) && State.Events.contains(Event));
  });
}

CUDA_API Status cudaEventSynchronize(uint64_t Event) {
  return cudaStreamWaitEvent(0, Event);
}

CUDA_API Status cudaEventRecord(uint64_t Event, uint64_t Stream) {
  return serve([&](Runtime &State) {
    Status Result = cudaStreamWaitEvent(Stream, Event);
    if (Result == Status::Success)
      State.Events[Event] = std::chrono::steady_clock::now();
    return Result;
  });
}

CUDA_API Status cudaEventElapsedTime(float *Milliseconds, uint64_t Start,
                                     uint64_t End) {
  return serve([&](Runtime &State) {
    auto First = State.Events.find(Start), Last = State.Events.find(End);
    if (First == State.Events.end() || Last == State.Events.end() ||
        !First->second || !Last->second)
      return Status::InvalidResourceHandle;
    *Milliseconds =
        std::chrono::duration<float, std::milli>(*Last->second - *First->second)
            .count();
    return Status::Success;
  });
}

CUDA_ALIAS(cudaEventCreateWithFlags, cudaEventCreate);
CUDA_ALIAS(cudaEventQuery, cudaEventSynchronize);
CUDA_ALIAS(cudaEventRecord_ptsz, cudaEventRecord);
CUDA_ALIAS(cudaEventRecordWithFlags, cudaEventRecord);
CUDA_ALIAS(cudaEventRecordWithFlags_ptsz, cudaEventRecord);
CUDA_ALIAS(cudaLaunchHostFunc_ptsz, cudaLaunchHostFunc);
CUDA_ALIAS(cudaStreamAddCallback_ptsz, cudaStreamAddCallback);
CUDA_ALIAS(cudaStreamGetDevice_ptsz, cudaStreamGetDevice);
CUDA_ALIAS(cudaStreamGetFlags_ptsz, cudaStreamGetFlags);
CUDA_ALIAS(cudaStreamGetPriority_ptsz, cudaStreamGetPriority);
CUDA_ALIAS(cudaStreamIsCapturing_ptsz, cudaStreamIsCapturing);
CUDA_ALIAS(cudaStreamQuery, cudaStreamSynchronize);
CUDA_ALIAS(cudaStreamQuery_ptsz, cudaStreamSynchronize);
CUDA_ALIAS(cudaStreamSynchronize_ptsz, cudaStreamSynchronize);
CUDA_ALIAS(cudaStreamWaitEvent_ptsz, cudaStreamWaitEvent);

// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
