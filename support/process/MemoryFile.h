// Files that need no folder, and go when they are closed.

#ifndef OFFLOAD_SUPPORT_PROCESS_MEMORYFILE_H
#define OFFLOAD_SUPPORT_PROCESS_MEMORYFILE_H

#include "support/LLVM.h"
#include "support/process/Descriptor.h"

namespace offload {

/// A file that lives in memory, and a path that opens it from its start.
Descriptor memoryFile();
std::string pathOf(const Descriptor &File);
/// All that such a file holds.
std::string contentOf(int File);

} // namespace offload

#endif
