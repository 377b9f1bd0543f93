// Merges what several passes over one source print, so that a diagnostic which
// they repeat appears once.

#ifndef OFFLOAD_DRIVER_EXEC_REPORT_DIAGNOSTICS_H
#define OFFLOAD_DRIVER_EXEC_REPORT_DIAGNOSTICS_H

#include "support/LLVM.h"

namespace offload {

struct PassOutput {
  /// The architecture, "host", or empty for a job that serves them all.
  StringRef Arch;
  StringRef Text;
};

/// Each diagnostic in the order of its first appearance, with a note that names
/// its architectures. Other text is kept as it is.
std::string mergeDiagnostics(ArrayRef<PassOutput> Passes);

bool containsError(StringRef Text);

} // namespace offload

#endif
