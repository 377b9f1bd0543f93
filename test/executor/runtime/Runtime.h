// The state behind the functions of libcudart that the executor has. Every call
// is complete when it returns, whatever its stream.

#ifndef OFFLOAD_TEST_EXECUTOR_RUNTIME_RUNTIME_H
#define OFFLOAD_TEST_EXECUTOR_RUNTIME_RUNTIME_H

#include "test/executor/machine/Launch.h"
#include <chrono>
#include <list>
#include <mutex>
#include <set>

namespace offload::executor {

/// A fat binary, which is loaded when something in it is first used.
struct Registration {
  const void *Descriptor;
  bool Complete = false;
  std::unique_ptr<Image> Loaded;

  struct Entry {
    std::string Name;
    /// A kernel has none.
    std::optional<uint64_t> Size;
    /// The host's pointer to a managed variable.
    void **Pointer = nullptr;
  };
  /// By the address of what stands for it on the host.
  std::map<const void *, Entry> Entries;
};

class Runtime {
public:
  /// It is never destroyed, since images unregister during exit.
  static Runtime &instance();

  Registration &registration(void *Handle);
  Image &load(Registration &Registered);
  /// These return null if \p Host is not registered.
  Function *findKernel(const void *Host);
  const Allocation *findVariable(const void *Host);

  /// Its capability is settled by the first call.
  Device &device();
  /// Takes one pointer for each of the kernel's parameters.
  Status launch(const void *Host, Launch Wanted, void **Arguments);

  struct StreamInfo {
    unsigned Flags;
    int Priority;
  };
  using Moment = std::chrono::steady_clock::time_point;

  bool isStream(uint64_t Handle) const;

  std::recursive_mutex Lock;
  std::list<Registration> Registrations;
  std::map<uint64_t, StreamInfo> Streams;
  /// When each was last recorded.
  std::map<uint64_t, std::optional<Moment>> Events;
  uint64_t NextHandle = 0x1000;
  std::map<int, size_t> Limits;

private:
  Runtime();
  Symbol find(const void *Host);

  Device Gpu;
  double KernelSeconds = 0;
};

/// What cudaGetLastError returns on this thread.
Status &lastError();

/// Runs the body of a call under the lock, unless the device has failed.
Status serve(llvm::function_ref<Status(Runtime &)> Body);

/// Declares a function of libcudart.
#define CUDA_API extern "C" [[gnu::visibility("default")]]
/// Gives \p Function another name.
#define CUDA_ALIAS(Name, Function)                                             \
  extern "C" [[gnu::visibility("default"), gnu::alias(#Function)]]             \
  decltype(Function) Name

} // namespace offload::executor

#endif
