// Reads PTX, for the functions of the same names in TargetRules.

#ifndef OFFLOAD_BUNDLER_TARGETS_PTXTEXT_H
#define OFFLOAD_BUNDLER_TARGETS_PTXTEXT_H

#include "support/Attempt.h"

namespace offload {

Attempt<Strings> provePtxInert(StringRef Text);

/// PTX cannot include a file. But for debug information, ptxas records the size
/// and time of each source.
Attempt<Strings> sourcesNamedInPtx(StringRef Text);

} // namespace offload

#endif
