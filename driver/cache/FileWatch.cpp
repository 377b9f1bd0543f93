#include "driver/cache/FileWatch.h"
#include <dlfcn.h>

namespace offload {

/// The C library's functions have no argument that could carry it.
static thread_local DependencyManifest *Watching = nullptr;

FileWatch::FileWatch(DependencyManifest *Into)
    : Outer(std::exchange(Watching, Into)) {}
FileWatch::~FileWatch() { Watching = Outer; }

static void notice(const char *Path) {
  if (!Watching)
    return;
  ++Watching->Lookups;
  Watching->noteStray("it uses '" + std::string(Path) +
                      "' in a way that cannot be recorded");
}

} // namespace offload

// Each takes at most four integers or pointers, which are passed on as words.
// A test holds this list against what LLVM's libraries import.
#define WATCH(Name)                                                            \
  extern "C" long watched_##Name(const char *, long, long, long) asm(#Name);   \
  long watched_##Name(const char *Path, long B, long C, long D) {              \
    static const auto Real = reinterpret_cast<decltype(&watched_##Name)>(      \
        ::dlsym(RTLD_NEXT, #Name));                                            \
    offload::notice(Path);                                                     \
    return Real(Path, B, C, D);                                                \
  }

WATCH(access)
WATCH(chdir)
WATCH(chmod)
WATCH(fopen)
WATCH(fopen64)
WATCH(link)
WATCH(lstat)
WATCH(lstat64)
WATCH(mkdir)
WATCH(mknod)
WATCH(open)
WATCH(open64)
WATCH(opendir)
WATCH(readlink)
WATCH(realpath)
WATCH(remove)
WATCH(rename)
WATCH(stat)
WATCH(stat64)
WATCH(statfs)
WATCH(symlink)
WATCH(unlink)
