// OpenMP's device pass starts by loading the regions and variables that the
// host pass found in the source. A preamble starts with those of one source,
// and exchanges them for those of the next.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_HOSTENTRIES_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_HOSTENTRIES_H

#include "support/Attempt.h"

namespace clang {
class CodeGenerator;
class CompilerInstance;
} // namespace clang

namespace offload {

/// Loads those of \p HostCode, if that is not empty, in place of any others. It
/// refuses if the two differ in one that code generation may have asked for.
Attempt<> loadHostEntries(clang::CompilerInstance &Compiler,
                          clang::CodeGenerator &Generator, StringRef HostCode);

} // namespace offload

#endif
