// Notices when LLVM or Clang goes to the file system directly, past the
// recording file system, since no key would then cover that file. This program
// defines the C library's functions that take a path, so their calls land here.

#ifndef OFFLOAD_DRIVER_CACHE_FILEWATCH_H
#define OFFLOAD_DRIVER_CACHE_FILEWATCH_H

#include "driver/cache/DependencyManifest.h"

namespace offload {

/// While it is the thread's newest, each such call makes \p Into uncacheable.
/// With null, none does: that is for our own work in the middle of a compile.
class FileWatch {
public:
  explicit FileWatch(DependencyManifest *Into);
  FileWatch(const FileWatch &) = delete;
  ~FileWatch();

private:
  DependencyManifest *Outer;
};

} // namespace offload

#endif
