// A command's temporary folders have new names each time, which must not reach
// keys, kept results or the user. \p Workspace is the graph's, and may be
// empty.

#ifndef OFFLOAD_DRIVER_GRAPH_TEMPORARYPATHS_H
#define OFFLOAD_DRIVER_GRAPH_TEMPORARYPATHS_H

#include "support/LLVM.h"

namespace offload {

bool isInWorkspace(StringRef Workspace, StringRef Path);

/// The name, with its slash, of the folders in which outputs are staged.
std::string stagingFolder(StringRef Workspace);
/// \p Text with each staged path made the output's own again.
std::string unstaged(StringRef Workspace, StringRef Text);

/// \p Text without the name of either kind of folder.
std::string portable(StringRef Workspace, StringRef Text);
/// Puts this command's workspace into such text.
std::string localized(StringRef Workspace, StringRef Portable);

} // namespace offload

#endif
