// Merges the Makefile rules that -MD writes for the passes over one source.

#ifndef OFFLOAD_DRIVER_STEPS_DEPENDENCYFILE_H
#define OFFLOAD_DRIVER_STEPS_DEPENDENCYFILE_H

#include "support/LLVM.h"

namespace offload {

/// One rule, with the first file's targets and everyone's prerequisites.
/// \p Phony adds an empty rule for each header, as -MP does.
std::string mergeDependencies(ArrayRef<StringRef> Files, bool Phony,
                              StringRef Omitted = "");

} // namespace offload

#endif
