// Finds and spells paths within other text.

#ifndef OFFLOAD_SUPPORT_FILES_PATHTEXT_H
#define OFFLOAD_SUPPORT_FILES_PATHTEXT_H

#include "support/LLVM.h"

namespace offload {

/// As Clang writes a name in a dependency file.
std::string quoteForMake(StringRef Path);

/// Whether \p Path is \p Folder, or is spelt as a path in it.
bool isInFolder(StringRef Folder, StringRef Path);

/// Where a path first starts with \p Root, and does not merely contain it.
size_t findRoot(StringRef Text, StringRef Root, size_t From = 0);
bool namesAny(StringRef Text, ArrayRef<std::string> Roots);

} // namespace offload

#endif
