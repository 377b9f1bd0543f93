// The runtime as kernels call it, in place of libcudadevrt. A kernel that is
// launched from a kernel runs after its parent has ended, which CUDA permits.

#include "test/executor/Report.h"
#include "test/executor/machine/Grid.h"
#include "test/executor/runtime/SystemCalls.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace offload::executor {

/// cudaStreamTailLaunch in cuda_device_runtime_api.h.
static constexpr uint64_t TailStream = 3;

static Grid &gridOf(const SystemCall &Call) { return Call.By.Owner.Launched; }

static uint64_t threadOf(const SystemCall &Call) {
  Dim3 Shape = gridOf(Call).Config.GridShape, At = Call.By.Owner.Index;
  uint64_t Block = (uint64_t(At.Z) * Shape.Y + At.Y) * Shape.X + At.X;
  return Block * device::ThreadsPerBlock + uint64_t(Call.By.Index) * WarpSize +
         Call.Lane;
}

static uint64_t finish(const SystemCall &Call, Status Result) {
  if (Result != Status::Success)
    gridOf(Call).Children.LastErrors[threadOf(Call)] = Result;
  return static_cast<uint64_t>(Result);
}

template <class T> static uint64_t answer(const SystemCall &Call, T Result) {
  std::memcpy(Call.writable(Call.argument(0), sizeof(T), sizeof(T)), &Result,
              sizeof(T));
  return finish(Call, Status::Success);
}

/// The kernel is argument 0, and its configuration begins at \p First.
static Launch launchFrom(const SystemCall &Call, size_t First) {
  Function *Kernel =
      gridOf(Call).Config.Kernel->Home->Owner->functionAt(Call.argument(0));
  if (!Kernel || !Kernel->Syntax->IsKernel || Kernel->Syntax->Body.empty())
    Call.By.fail(Call.Lane,
                 "no kernel of this image is at " + hex(Call.argument(0)));
  return {Kernel, Call.argument<Dim3>(First), Call.argument<Dim3>(First + 1),
          Call.argument<uint32_t>(First + 2)};
}

static uint64_t parameterBuffer(const SystemCall &Call, uint64_t Size) {
  const Allocation *Made =
      gridOf(Call).Gpu.Global.allocate(Allocation::Heap, Size);
  return Made ? Made->Address : 0;
}

static uint64_t prepareLaunch(const SystemCall &Call) {
  Launch Child = launchFrom(Call, 1);
  uint64_t Buffer = parameterBuffer(Call, Child.Kernel->parameterBytes());
  gridOf(Call).Children.Prepared[Buffer] = Child;
  return Buffer;
}

static uint64_t enqueue(const SystemCall &Call, Launch Child, uint64_t Buffer,
                        uint64_t Stream) {
  Grid &Parent = gridOf(Call);
  if (uint64_t Size = Child.Kernel->parameterBytes())
    Child.Parameters = ArrayRef(Call.readable(Buffer, Size), Size).vec();
  Parent.Gpu.Global.release(Buffer, {Allocation::Heap});
  Status Result = validate(Parent.Gpu, Child);
  if (Result == Status::Success)
    (Stream == TailStream ? Parent.Children.TailLaunches
                          : Parent.Children.Launches)
        .push_back(std::move(Child));
  return finish(Call, Result);
}

static uint64_t launchPrepared(const SystemCall &Call) {
  auto Found = gridOf(Call).Children.Prepared.extract(Call.argument(0));
  if (!Found)
    Call.By.fail(Call.Lane, hex(Call.argument(0)) + " is no parameter buffer");
  return enqueue(Call, Found.mapped(), Found.key(), Call.argument(1));
}

template <bool Clears> static uint64_t lastError(const SystemCall &Call) {
  std::map<uint64_t, Status> &All = gridOf(Call).Children.LastErrors;
  auto Found = All.find(threadOf(Call));
  if (Found == All.end())
    return 0;
  return static_cast<uint64_t>(
      Clears ? std::exchange(Found->second, Status::Success) : Found->second);
}

static uint64_t getAttribute(const SystemCall &Call) {
  std::optional<int> Known = gridOf(Call).Gpu.attribute(Call.argument<int>(1));
  if (!Known)
    Call.By.refuse(Call.Lane, "it lacks the device attribute " +
                                  Twine(Call.argument<int>(1)));
  return answer(Call, *Known);
}

static uint64_t allocate(const SystemCall &Call) {
  uint64_t Address = parameterBuffer(Call, Call.argument(1));
  return Address ? answer(Call, Address)
                 : finish(Call, Status::MemoryAllocation);
}

static uint64_t release(const SystemCall &Call) {
  bool Valid = !Call.argument(0) || gridOf(Call).Gpu.Global.release(
                                        Call.argument(0), {Allocation::Heap});
  return finish(Call, Valid ? Status::Success : Status::InvalidValue);
}

SystemFunction findInDeviceRuntime(StringRef Name) {
  using Call = const SystemCall &;
  return StringSwitch<SystemFunction>(Name)
      .Case("GetParameterBuffer",
            [](Call C) { return parameterBuffer(C, C.argument(1)); })
      .Case("LaunchDevice",
            [](Call C) {
              return enqueue(C, launchFrom(C, 2), C.argument(1), C.argument(5));
            })
      .Case("GetParameterBufferV2", prepareLaunch)
      .Case("LaunchDeviceV2", launchPrepared)
      .Case("GetLastError", lastError<true>)
      .Case("PeekAtLastError", lastError<false>)
      .Case("GetDevice", [](Call C) { return answer(C, 0); })
      .Case("GetDeviceCount", [](Call C) { return answer(C, 1); })
      .Case("DeviceGetAttribute", getAttribute)
      .Case("Malloc", allocate)
      .Case("Free", release)
      // Launches run in order, so all streams and events can be the same.
      .Cases({"StreamCreateWithFlags", "EventCreateWithFlags"},
             [](Call C) { return answer<uint64_t>(C, 0x100); })
      .Cases({"StreamDestroy", "StreamWaitEvent", "EventRecord",
              "EventRecordWithFlags", "EventDestroy"},
             [](Call C) { return finish(C, Status::Success); })
      .Default(nullptr);
}

} // namespace offload::executor
