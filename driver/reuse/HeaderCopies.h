// Keeps the text of the user's headers in the local cache, to tell later what
// an edit has changed.

#ifndef OFFLOAD_DRIVER_REUSE_HEADERCOPIES_H
#define OFFLOAD_DRIVER_REUSE_HEADERCOPIES_H

#include "driver/cache/Store.h"
#include "driver/frontend/CommentEdit.h"
#include "driver/frontend/Shortcuts.h"

namespace offload {

void keepHeaders(const Store &Cache, const Findings &Found);

/// Updates the files of \p Found for each edit to a header that \p IsHarmless
/// accepts, and makes those headers its UserHeaders. Returns whether no other
/// change is left.
bool acceptEdits(const Store &Cache, Findings &Found,
                 llvm::function_ref<bool(const HeaderEdit &)> IsHarmless);

} // namespace offload

#endif
