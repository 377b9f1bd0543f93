// Clang names OpenMP's kernels after the device and inode of their file, so no
// two checkouts give the same bytes. With -ffile-prefix-map, this has those
// numbers follow from the file's mapped path.

#ifndef OFFLOAD_DRIVER_FRONTEND_REPAIRS_STABLEFILEIDS_H
#define OFFLOAD_DRIVER_FRONTEND_REPAIRS_STABLEFILEIDS_H

#include "driver/frontend/Frontend.h"

namespace clang {
class LangOptions;
} // namespace clang

namespace offload {

/// \p Language has the map, and must outlive the result.
FileSystem withStableFileIDs(FileSystem Base,
                             const clang::LangOptions &Language);

} // namespace offload

#endif
