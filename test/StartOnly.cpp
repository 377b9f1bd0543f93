// Preloaded into a HIP program, this has it register with the real runtime and
// then exit, so that no GPU is needed. See real_hip.py.

#include <dlfcn.h>

using Main = int (*)(int, char **, char **);

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,misc-use-internal-linkage)
// The names are glibc's and AMD's.
extern "C" {

int __libc_start_main(Main, int Count, char **Args, void *Init, void *Fini,
                      void *LoaderFini, void *StackEnd) {
  auto *Real = reinterpret_cast<decltype(&__libc_start_main)>(
      ::dlsym(RTLD_NEXT, "__libc_start_main"));
  return Real([](int, char **, char **) { return 0; }, Count, Args, Init, Fini,
              LoaderFini, StackEnd);
}

/// The real one allocates the variable at once, and crashes without a GPU.
void __hipRegisterManagedVar(void *, void **Pointer, void *Initial) {
  *Pointer = Initial;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,misc-use-internal-linkage)
