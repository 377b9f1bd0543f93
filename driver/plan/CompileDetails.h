// Sorts the arguments of a front-end pass by what can depend on them.

#ifndef OFFLOAD_DRIVER_PLAN_COMPILEDETAILS_H
#define OFFLOAD_DRIVER_PLAN_COMPILEDETAILS_H

#include "driver/toolchain/ClangDriver.h"

namespace offload {

/// Without its SourceOptions.
CompileDetails describeCompile(const ClangCommand &Pass, StringRef Workspace);

/// Two passes may share a parse only if these are equal.
Strings argumentsToShare(const ClangCommand &Pass);

} // namespace offload

#endif
