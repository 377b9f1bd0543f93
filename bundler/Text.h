// Makes names from files and command lines fit to be shown.

#ifndef OFFLOAD_BUNDLER_TEXT_H
#define OFFLOAD_BUNDLER_TEXT_H

#include "bundler/LLVM.h"

namespace offload {

/// For JSON.
std::string toUTF8(StringRef Text);

/// For a terminal, which a name must not steer.
std::string withoutControls(StringRef Text);

} // namespace offload

#endif
