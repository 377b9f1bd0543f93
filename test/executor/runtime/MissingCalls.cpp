// Refuses the functions of libcudart that the executor lacks. A call to one
// goes to the real library, which then loads the driver, libcuda.so.1. That is
// this library's soname, so it is asked in the driver's place, and can tell
// from the stack which function the program called.

#include "test/executor/Report.h"
#include "test/executor/runtime/Runtime.h"
#include <dlfcn.h>
#include <execinfo.h>

using namespace offload;
using namespace offload::executor;

[[noreturn]] static void refuseCaller() {
  std::array<void *, 64> Frames;
  int Count = backtrace(Frames.data(), Frames.size());
  for (void *Each : ArrayRef(Frames).take_front(Count))
    if (Dl_info Place; dladdr(Each, &Place) && Place.dli_sname &&
                       StringRef(Place.dli_fname).contains("libcudart.so"))
      refuse(Twine("it lacks the function ") + Place.dli_sname);
  refuse(
      "the program or a library has its own copy of the runtime, or uses the "
      "driver API; link it with -cudart shared");
}

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage)
// The names are NVIDIA's.

CUDA_API int cuInit() { refuseCaller(); }

CUDA_ALIAS(cuDriverGetVersion, cuInit);
CUDA_ALIAS(cuGetProcAddress, cuInit);
CUDA_ALIAS(cuGetProcAddress_v2, cuInit);

// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)
