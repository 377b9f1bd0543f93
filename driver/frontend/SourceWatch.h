// Notices what a source does that its files' content does not account for.

#ifndef OFFLOAD_DRIVER_FRONTEND_SOURCEWATCH_H
#define OFFLOAD_DRIVER_FRONTEND_SOURCEWATCH_H

#include "driver/frontend/Shortcuts.h"

namespace clang {
class Preprocessor;
class Token;
} // namespace clang

namespace offload {

/// For a person: the file and the line.
std::string placeOf(const clang::Preprocessor &PP, const clang::Token &Word);

void watchSource(clang::Preprocessor &PP, Findings &Found);

} // namespace offload

#endif
