// Notes which of the user's headers a compile reads, and how long that takes.

#ifndef OFFLOAD_DRIVER_FRONTEND_HEADERWATCH_H
#define OFFLOAD_DRIVER_FRONTEND_HEADERWATCH_H

#include "driver/frontend/Shortcuts.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace offload {

void watchHeaders(clang::Preprocessor &PP, Findings &Found);

} // namespace offload

#endif
