// sccache never runs nvcc on a source. It runs the commands that "--dryrun
// --keep" prints, but only those of NVIDIA's tools and of a host compiler, and
// it skips all others in silence. So it gets one command that looks like a
// compile by Clang, which it can cache, and that has nvcc's options inside.

#ifndef OFFLOAD_DRIVER_DIALECTS_SCCACHE_H
#define OFFLOAD_DRIVER_DIALECTS_SCCACHE_H

#include "driver/dialects/NvccLine.h"
#include "driver/options/BuildRequest.h"

namespace offload {

/// That command, or empty unless \p Line may be sccache's question.
Strings wrapNvccCommand(const NvccLine &Line, const BuildRequest &Asked);

/// nvcc's command again, or empty unless \p Command is such a one. sccache may
/// have changed it into one that preprocesses.
Strings unwrapNvccCommand(ArrayRef<std::string> Command);

} // namespace offload

#endif
