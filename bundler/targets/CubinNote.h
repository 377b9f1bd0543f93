// ptxas records its options in a note of the cubin. This takes one out again,
// so that an option which leaves the code alone leaves all of the file alone.

#ifndef OFFLOAD_BUNDLER_TARGETS_CUBINNOTE_H
#define OFFLOAD_BUNDLER_TARGETS_CUBINNOTE_H

#include "support/Attempt.h"

namespace offload {

/// The cubin that ptxas writes if its note lacks \p Option, which is spelt as
/// it is there. It declines if the file is not laid out as expected.
Attempt<std::string> withoutOptionInNote(StringRef Cubin, StringRef Option);

} // namespace offload

#endif
