#include "test/executor/runtime/Runtime.h"
#include "test/executor/Report.h"
#include "test/executor/Settings.h"
#include "test/executor/load/FatBinary.h"
#include "test/executor/machine/Grid.h"
#include <cfenv>

using namespace llvm;

namespace offload::executor {

Runtime::Runtime() {
  if (settings().Statistics)
    std::atexit([] {
      const Runtime &Done = instance();
      note(Twine(Done.Gpu.Grids) + " grids, " + Twine(Done.Gpu.Instructions) +
           " thread-instructions, " + std::to_string(Done.KernelSeconds) +
           " CPU seconds");
    });
}

Runtime &Runtime::instance() {
  static auto *const Instance = new Runtime;
  return *Instance;
}

Device &Runtime::device() {
  if (!Gpu.Capability)
    Gpu.Capability = settings().Capability;
  if (!Gpu.Capability) {
    // The oldest for which CUDA 13 compiles.
    Gpu.Capability = Registrations.empty() ? 75 : 0;
    for (const Registration &Each : Registrations)
      Gpu.Capability =
          std::max(Gpu.Capability, newestArchitecture(Each.Descriptor));
  }
  return Gpu;
}

Registration &Runtime::registration(void *Handle) {
  for (Registration &Each : Registrations)
    if (&Each == Handle)
      return Each;
  fail("the handle belongs to no registered image");
}

Image &Runtime::load(Registration &Registered) {
  if (!Registered.Complete)
    fail("an image is used before its registration has ended");
  if (Registered.Loaded)
    return *Registered.Loaded;
  Registered.Loaded = std::make_unique<Image>(
      findPtx(Registered.Descriptor, device().Capability), Gpu.Global);
  for (const auto &[Host, Each] : Registered.Entries) {
    if (!Each.Pointer)
      continue;
    const Variable *Found = Registered.Loaded->find(Each.Name).Data;
    if (!Found || !Found->Storage ||
        Found->Storage->Kind != Allocation::Managed)
      fail("the image has no managed variable " + Each.Name);
    *Each.Pointer = Found->Storage->Bytes;
  }
  return *Registered.Loaded;
}

Symbol Runtime::find(const void *Host) {
  for (Registration &Each : Registrations) {
    auto Entry = Each.Entries.find(Host);
    if (Entry == Each.Entries.end())
      continue;
    const auto &[Name, Size, Pointer] = Entry->second;
    Symbol Found = load(Each).find(Name);
    if (Size ? !Found.Data || !Found.Data->Storage
             : !Found.Callable || !Found.Callable->Syntax->IsKernel)
      fail(Name + " is registered, but is not in its image");
    if (Size && *Size != Found.Data->Storage->Size)
      fail(Name + " has " + Twine(Found.Data->Storage->Size) +
           " bytes on the device and " + Twine(*Size) + " on the host");
    return Found;
  }
  return {};
}

Function *Runtime::findKernel(const void *Host) { return find(Host).Callable; }

const Allocation *Runtime::findVariable(const void *Host) {
  if (const Variable *Found = find(Host).Data)
    return Found->HostView;
  // Host code that names a managed variable gets its true address.
  auto Address = reinterpret_cast<uint64_t>(Host);
  const Allocation *Managed = Gpu.Global.find(Address);
  return Managed && Managed->Address == Address &&
                 Managed->Kind == Allocation::Managed && !Managed->Name.empty()
             ? Managed
             : nullptr;
}

bool Runtime::isStream(uint64_t Handle) const {
  // 1 and 2 are cudaStreamLegacy and cudaStreamPerThread.
  return Handle <= 2 || Streams.contains(Handle);
}

static double threadSeconds() {
  timespec Now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Now);
  return Now.tv_sec + Now.tv_nsec * 1e-9;
}

Status Runtime::launch(const void *Host, Launch Wanted, void **Arguments) {
  Wanted.Kernel = findKernel(Host);
  if (!Wanted.Kernel)
    return Status::InvalidDeviceFunction;

  // The program may have changed its rounding, or asked to flush subnormals.
  std::fenv_t Programs;
  std::fegetenv(&Programs);
  std::fesetenv(FE_DFL_ENV);
  Status Result = validate(Gpu, Wanted);
  if (Result == Status::Success) {
    Wanted.Parameters.resize(Wanted.Kernel->parameterBytes());
    for (const PlacedVariable &Each : Wanted.Kernel->Parameters)
      std::memcpy(Wanted.Parameters.data() + Each.Offset, *Arguments++,
                  Each.Size);
    KernelSeconds -= threadSeconds();
    Grid(Gpu, std::move(Wanted)).run();
    KernelSeconds += threadSeconds();
  }
  std::fesetenv(&Programs);
  return Result;
}

Status &lastError() {
  thread_local Status Last = Status::Success;
  return Last;
}

Status serve(function_ref<Status(Runtime &)> Body) {
  Runtime &State = Runtime::instance();
  std::scoped_lock Guard(State.Lock);
  Status Result = State.device().Fault;
  if (Result == Status::Success)
    Result = Body(State);
  if (Result != Status::Success)
    lastError() = Result;
  return Result;
}

} // namespace offload::executor
