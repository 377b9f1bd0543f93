// Recognizes the options of LLVM and of the vendors' tools whose whole effect
// is in the tool's output.

#ifndef OFFLOAD_DRIVER_TOOLCHAIN_TOOLOPTIONS_H
#define OFFLOAD_DRIVER_TOOLCHAIN_TOOLOPTIONS_H

#include "support/LLVM.h"

namespace offload {

/// Whether an -mllvm option only tunes the code, and touches no file.
bool isTuningOption(StringRef Option);

/// Whether an argument of ptxas or of a device linker neither names a file, nor
/// has the tool look for one or write one of its own.
bool touchesNoFile(StringRef Arg);

/// A variable that is set, and has ptxas or a device linker write a file of its
/// own, or empty.
StringRef variableThatWritesFile();

} // namespace offload

#endif
