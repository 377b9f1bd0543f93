// Makes the debug information of a paused compile name the real source.

#ifndef OFFLOAD_DRIVER_FRONTEND_INTERNALS_DEBUGFILESWAP_H
#define OFFLOAD_DRIVER_FRONTEND_INTERNALS_DEBUGFILESWAP_H

#include "driver/frontend/Frontend.h"
#include "support/Attempt.h"

namespace clang {
class CodeGenerator;
} // namespace clang

namespace offload {

/// \p Compiler already has the source, which is in the placeholder's folder.
Attempt<> swapDebugFile(clang::CompilerInstance &Compiler,
                        clang::CodeGenerator &Generator);

} // namespace offload

#endif
