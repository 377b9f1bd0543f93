// Proves that an edit to a header's comments leaves a compile's result as it
// is.

#ifndef OFFLOAD_DRIVER_FRONTEND_COMMENTEDIT_H
#define OFFLOAD_DRIVER_FRONTEND_COMMENTEDIT_H

#include "support/LLVM.h"

namespace offload {

struct HeaderEdit {
  StringRef Path;
  /// A null character follows each.
  StringRef Old, New;
};

/// For a compile with \p Args, which follow -cc1, that has printed \p Messages
/// and has not found that it ReadsComments.
bool changesOnlyComments(const HeaderEdit &Edit, ArrayRef<std::string> Args,
                         StringRef Messages);

} // namespace offload

#endif
