// Runs other programs, and knows where this one is.

#ifndef OFFLOAD_SUPPORT_PROCESS_PROGRAM_H
#define OFFLOAD_SUPPORT_PROCESS_PROGRAM_H

#include "support/process/Fork.h"

namespace offload {

const std::string &ownPath();

/// Whether \p Program, a path or a name on PATH, is there and executable.
bool canRun(StringRef Program);

/// Replaces this process, or returns why it could not.
Error execute(ArrayRef<std::string> Command);

/// The same, but it prints why, and returns a status. A command that is too
/// long goes into a response file, if the tool takes one.
int executeTool(ArrayRef<std::string> Command, bool TakesResponseFile = false);

/// Runs a command with nothing to read, and waits for it. All that it prints
/// counts as its standard error, unless \p KeepsOutputApart.
Captured runProgram(ArrayRef<std::string> Command,
                    bool KeepsOutputApart = false);

} // namespace offload

#endif
