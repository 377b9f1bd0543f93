// Picks the header that --offload-include-first moves to the top of a source,
// so that sources which start in different ways can share a preamble.

#ifndef OFFLOAD_DRIVER_FRONTEND_PREAMBLE_FIRSTHEADER_H
#define OFFLOAD_DRIVER_FRONTEND_PREAMBLE_FIRSTHEADER_H

#include "support/LLVM.h"

namespace offload {

/// What -include takes for the largest header among the source's leading
/// includes, for a compile with \p Args, which follow -cc1. It is empty if that
/// header already comes first, or if it may use a macro that is defined before
/// it.
///
/// The answer depends on those files alone, and not on other sources.
std::string headerToIncludeFirst(ArrayRef<std::string> Args);

} // namespace offload

#endif
