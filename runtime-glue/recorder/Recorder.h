// The state of the recording runtime, which stands in for libcudart and
// libamdhip64 where there is no GPU. It logs each registration and launch to
// standard error, and ends the program at the first that a GPU would refuse.

#ifndef OFFLOAD_RUNTIME_GLUE_RECORDER_RECORDER_H
#define OFFLOAD_RUNTIME_GLUE_RECORDER_RECORDER_H

#include "runtime-glue/recorder/LoadedImage.h"
#include <list>
#include <map>
#include <mutex>
#include <set>

namespace offload {

/// Logs an error and ends the program. The C interface that we imitate has no
/// way to report it.
[[noreturn]] void refuse(const Twine &Why);

class Recorder {
public:
  /// It is never destroyed, since images unregister during exit.
  static Recorder &instance();

  /// Returns the handle that the other functions take.
  void *registerImage(const void *Descriptor);
  void finishImage(void *Handle);
  void unregisterImage(void *Handle);
  /// What the real HIP runtime calls the image, if it has been told of it.
  void *realHandle(void *Handle);

  /// Ties \p Host to the device symbol \p Name. \p What and \p Detail are for
  /// the log.
  void registerSymbol(void *Handle, StringRef What, const void *Host,
                      StringRef Name, std::optional<uint64_t> Size,
                      const Twine &Detail = "");

  /// As with CUDA, \p Pointer stays null until its image is loaded.
  void addManaged(void *Handle, void **Pointer, uint64_t Size);
  void loadImage(void *Handle);

  /// Logs that the kernel or variable registered for \p Host is being used.
  void use(StringRef How, const void *Host);

private:
  struct Module {
    LoadedImage Image;
    std::map<const void *, std::string> Names;
    std::set<const void *> Variables;
    bool Ready = false;
    void *RealHandle = nullptr;
    std::vector<std::pair<void **, uint64_t>> Managed;
  };

  std::list<Module>::iterator find(void *Handle);

  std::mutex Lock;
  std::list<Module> Modules;
};

} // namespace offload

#endif
