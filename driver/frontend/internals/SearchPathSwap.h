// Lets a preamble go on with other include folders than it was built with, if
// each of its searches would have ended in the same way with those.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_SEARCHPATHSWAP_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_SEARCHPATHSWAP_H

#include "driver/frontend/preamble/PausedCompile.h"

namespace clang {
class HeaderSearchOptions;
} // namespace clang

namespace offload {

/// What the preprocessor of \p Compiler has searched for so far.
Searches searchesOf(const clang::CompilerInstance &Compiler);

/// Call it while only the main file is open.
Attempt<> swapSearchPath(clang::CompilerInstance &Compiler,
                         const clang::HeaderSearchOptions &New);

} // namespace offload

#endif
