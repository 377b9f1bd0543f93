// Takes the code for other architectures out of an object or an archive.

#ifndef OFFLOAD_WRAPPER_INSPECT_PRUNE_H
#define OFFLOAD_WRAPPER_INSPECT_PRUNE_H

#include "support/LLVM.h"

namespace offload {

/// The file with only the images for \p Archs. Where a container has none for
/// one of those, it keeps what would run there instead.
Expected<std::string> prune(StringRef Path, StringRef Bytes,
                            ArrayRef<std::string> Archs);

} // namespace offload

#endif
