#include "driver/cache/FileWatch.h"
#include "driver/cache/Probes.h"
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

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

static void asksStatus(const char *Path, long) {
  ProbeLog::notice(Probe::Status, Path);
}
static void asksListing(const char *Path, long) {
  ProbeLog::notice(Probe::Listing, Path);
}
static void asksRealPath(const char *Path, long) {
  ProbeLog::notice(Probe::RealPath, Path);
}
static void changes(const char *Path, long) { ProbeLog::noticeChange(Path); }

static void opens(const char *Path, long Flags) {
  if (Flags & O_EXCL)
    ProbeLog::noticeCreation(Path);
  else if ((Flags & O_ACCMODE) == O_RDONLY)
    ProbeLog::notice(Probe::Content, Path);
  else
    changes(Path, Flags);
}

} // namespace offload

// Each takes at most four integers or pointers, which are passed on as words.
// A test holds this list against what LLVM's libraries import.
#define WATCH(Name, Log)                                                       \
  extern "C" long watched_##Name(const char *, long, long, long) asm(#Name);   \
  long watched_##Name(const char *Path, long B, long C, long D) {              \
    static const auto Real = reinterpret_cast<decltype(&watched_##Name)>(      \
        ::dlsym(RTLD_NEXT, #Name));                                            \
    offload::notice(Path);                                                     \
    offload::Log(Path, B);                                                     \
    return Real(Path, B, C, D);                                                \
  }

WATCH(access, asksStatus)
WATCH(chdir, changes)
WATCH(chmod, changes)
WATCH(fopen, changes)
WATCH(fopen64, changes)
WATCH(link, changes)
WATCH(lstat, asksStatus)
WATCH(lstat64, asksStatus)
WATCH(mkdir, changes)
WATCH(mknod, changes)
WATCH(open, opens)
WATCH(open64, opens)
WATCH(opendir, asksListing)
WATCH(readlink, asksStatus)
WATCH(realpath, asksRealPath)
WATCH(remove, changes)
WATCH(rename, changes)
WATCH(stat, asksStatus)
WATCH(stat64, asksStatus)
WATCH(statfs, asksStatus)
WATCH(symlink, changes)
WATCH(unlink, changes)

extern "C" char *watchedGetenv(const char *Name) asm("getenv");
char *watchedGetenv(const char *Name) {
  offload::ProbeLog::notice(offload::Probe::Variable, Name);
  size_t Size = std::strlen(Name);
  for (char **Each = ::environ; Each && *Each; ++Each)
    if (!std::strncmp(*Each, Name, Size) && (*Each)[Size] == '=')
      return *Each + Size + 1;
  return nullptr;
}
