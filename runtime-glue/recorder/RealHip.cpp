#include "runtime-glue/recorder/RealHip.h"
#include "runtime-glue/recorder/Recorder.h"
#include <cstdlib>
#include <dlfcn.h>

namespace offload {

// NOLINTBEGIN(concurrency-mt-unsafe)
static void *openRealHip() {
  const char *Path = std::getenv("OFFLOAD_RECORDER_REAL_HIP");
  if (!Path || !*Path)
    return nullptr;
  void *Library = ::dlopen(Path, RTLD_LAZY | RTLD_LOCAL);
  if (!Library)
    refuse(::dlerror());
  return Library;
}

void *findInRealHip(const char *Function) {
  static void *const Library = openRealHip();
  if (!Library)
    return nullptr;
  void *Address = ::dlsym(Library, Function);
  if (!Address)
    refuse(::dlerror());
  return Address;
}
// NOLINTEND(concurrency-mt-unsafe)

} // namespace offload
